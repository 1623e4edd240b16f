-- Runs jobs in worker processes. Each job gets a fork of its own, so it starts from the parent's Lua state and
-- leaves no trace in it, and whatever it does, the parent gets an answer.
local cli = require "quarry.cli"
local core = require "quarry.core"
local errors = require "quarry.errors"
local modules = require "quarry.modules"
local wire = require "quarry.sweep.wire"

---@class quarry.Limits
---@field timeout number seconds
---@field memory number MiB

---A job gives plain data. What it tells on the way reaches the parent even if it then crashes or hangs.
---@alias quarry.Work fun(job: any, tell: fun(note: table)): table

---The answer for a job that failed is `{ status = "error" or "timeout", message = ... }`.
---@alias quarry.Deliver fun(job: any, answer: table, notes: table[], bytes: integer)

---@class quarry.Pool
---@field workers quarry.Workers
---@field size integer
---@field limits quarry.Limits
---@field work quarry.Work
---@field slots { job: any, deadline: number, news: string[], again: boolean }[]
---@field busy integer
---@field time number seconds for which this process has been awake, by which deadlines go
---@field read number when `time` was last brought up to date
---@field signal? integer set once Ctrl-C or the like has asked this process to stop
local Pool = {}
Pool.__index = Pool

local FULL_PIPE, FREE_KILOBYTES = 32768, 2048
local LONGEST_WAIT, LONGEST_GAP = 0.1, 0.25

-- SIGHUP, SIGINT, SIGKILL and SIGTERM usually come from outside, and then say nothing about the job.
local outside_signals = { [1] = true, [2] = true, [9] = true, [15] = true }

---@param size integer
---@param limits? quarry.Limits
---@param work? quarry.Work
---@return quarry.Pool
function Pool.new(size, limits, work)
  local pool =
    { workers = core.new_workers(size), size = size, limits = limits, work = work, slots = {}, busy = 0 }
  pool.time, pool.read = 0, core.clock()
  return setmetatable(pool, Pool)
end

---While workers run, the clock is read many times a second. So a long gap means that the job was suspended,
---or the machine asleep, and that is not held against them.
---@return number
function Pool:now()
  local clock = core.clock()
  self.time, self.read = self.time + math.min(clock - self.read, LONGEST_GAP), clock
  return self.time
end

function Pool:__close() self.workers:close() end

---@param pool quarry.Pool
---@param job any
local function answer(pool, job)
  -- A collection would write to every inherited page, and so copy them all. A short job ends before the first.
  collectgarbage("step", -FREE_KILOBYTES)
  local function tell(note) pool.workers:send(wire.encode(note)) end
  local required = {} -- the parent loads these too, so that later workers need not compile them
  table.insert(package.searchers, 1, function(name) required[#required + 1] = name end)
  local done, result = xpcall(
    function() tell { answer = pool.work(job, tell), required = required } end,
    cli.explain
  )
  if done then return end
  ---@cast result string
  collectgarbage()
  -- Where memory runs out differs from one process to the next, and a row must not.
  if result:find("not enough memory$") or result:find("out of memory$") then
    result = ("out of memory: the limit is %.14g MiB"):format(pool.limits.memory)
  end
  tell { answer = { status = "error", message = result, refusal = errors.is_refusal(result) } }
end

---Needs `busy` to be below `size`.
---@param job any
---@param again? boolean
function Pool:start(job, again)
  local slot = 1
  while self.slots[slot] do
    slot = slot + 1
  end
  self.workers:start(slot, self.limits.memory, answer, self, job)
  self.slots[slot] =
    { job = job, deadline = self:now() + self.limits.timeout, news = {}, again = again or false }
  self.busy = self.busy + 1
end

---@param slot integer
---@param overdue boolean
---@param deliver? quarry.Deliver
function Pool:finish(slot, overdue, deliver)
  local worker = self.slots[slot]
  local code, signal = self.workers:finish(slot)
  local bytes, notes = table.concat(worker.news), {}
  local note, at = wire.decode(bytes)
  while note and not note.answer do
    notes[#notes + 1] = note
    note, at = wire.decode(bytes, at)
  end
  local result = note and note.answer
  for _, name in ipairs(note and note.required or {}) do
    if modules.is_own(name) then pcall(require, name) end
  end
  self.slots[slot], self.busy = nil, self.busy - 1
  if not result and overdue then
    result = { status = "timeout", message = ("timed out after %.14g s"):format(self.limits.timeout) }
  elseif not result and signal and outside_signals[code] and not worker.again then
    self:start(worker.job, true)
    return
  elseif not result then
    local cause = signal and ("crashed: %s (signal %d)"):format(signal, code) or "exited with status " .. code
    result = { status = "error", message = "the worker " .. cause }
  end
  if deliver then deliver(worker.job, result, notes, #bytes) end
end

---Waits up to `seconds` for news, and delivers the answers that are complete.
---@param seconds number
---@param deliver? quarry.Deliver
function Pool:collect(seconds, deliver)
  local now = self:now()
  for _, worker in next, self.slots do
    seconds = math.min(seconds, worker.deadline - now, LONGEST_WAIT)
  end
  self.signal = self.workers:wait(seconds)
  if self.signal then return end
  for slot = 1, self.size do
    local worker = self.slots[slot]
    local news = worker and self.workers:read(slot)
    if news and news ~= "" then
      worker.news[#worker.news + 1] = news
      -- Behind a full pipe it was waiting for this process, which is no fault of its own.
      if #news >= FULL_PIPE then worker.deadline = math.max(worker.deadline, self:now() + 1) end
    elseif news or worker and now >= worker.deadline then
      self:finish(slot, not news, deliver)
    end
  end
end

---Runs one job, and waits for it.
---@param limits quarry.Limits
---@param work fun(): table
---@return table answer
function Pool.once(limits, work)
  local pool <close>, result = Pool.new(1, limits, work), nil
  pool:start()
  while not result do
    pool:collect(math.huge, function(_, delivered) result = delivered end)
    if pool.signal then error("interrupted by Ctrl-C", 0) end
  end
  return result
end

return Pool
