-- Runs the queue on this machine. Outcomes are written a batch at a time, since each commit waits for the
-- disk, and a run is reported as finished only once its batch is in the file. While another program keeps
-- the file locked, the runs go on and the batch grows.
local Pool = require "quarry.sweep.pool"
local Progress = require "quarry.sweep.progress"
local Slips = require "quarry.sweep.slips"
local core = require "quarry.core"
local errors = require "quarry.errors"
local queue = require "quarry.sweep.queue"
local trial = require "quarry.sweep.trial"

local BATCH_SECONDS, BATCH_BYTES, MOST_HELD_BYTES, READ_AHEAD = 0.25, 1 << 20, 64 << 20, 64

---@class quarry.Execution
---@field store quarry.Results
---@field folder string the experiment's
---@field jobs integer
---@field settings table<string, any>
---@field known quarry.Inputs which each new worker inherits
---@field progress quarry.Progress
---@field slips quarry.Slips
---@field place integer in the queue
---@field ahead table[] the jobs up to there
---@field finished integer
---@field failed integer
---@field batch { run: integer, outcome: quarry.Outcome }[]
---@field bytes integer
---@field saved number when
---@field blocked? boolean the last attempt to save found the file locked
---@field changed? string an input that two runs saw differently
local Execution = {}
Execution.__index = Execution

---The queue is read some way ahead, because each read locks the file.
---@return { run: integer, seed: integer, overrides: table }?
function Execution:next_job()
  local store, ahead = self.store, self.ahead
  if not ahead[1] then
    local query =
      "SELECT place, run, point, seed FROM queue JOIN plan USING (run) WHERE place > ? ORDER BY place LIMIT ?"
    for place, run, point, seed in store.db:rows(query, self.place, READ_AHEAD) do
      self.place, ahead[#ahead + 1] =
        place, { run = run, seed = seed, overrides = select(2, store:params(point)) }
    end
  end
  return table.remove(ahead, 1)
end

---@param job table
---@param outcome quarry.Outcome
---@param reads { name: string, content: string }[]
---@param bytes integer
function Execution:accept(job, outcome, reads, bytes)
  outcome.inputs = {}
  local function note(name, content)
    if self.known[name] == nil then
      self.known[name], outcome.inputs[name] = content, content
    elseif self.known[name] ~= content then
      self.changed = name
    end
  end
  for _, read in ipairs(reads) do
    note(read.name, read.content)
  end
  for name in next, outcome.absent or {} do
    note(name, false)
  end
  if self.changed then return end
  self.slips:notice(job.run, outcome, self.known)
  self.batch[#self.batch + 1], self.bytes = { run = job.run, outcome = outcome }, self.bytes + bytes
end

---@return boolean saved
function Execution:save()
  local batch = self.batch
  if not batch[1] then return true end
  self.saved = core.clock()
  local saved = self.store.db:try_transaction(function()
    for _, each in ipairs(batch) do
      self.store:store(each.run, each.outcome)
    end
  end)
  if not saved then return false end
  for _, each in ipairs(batch) do
    if each.outcome.status ~= "ok" then
      self.failed = self.failed + 1
      self.progress:failure(each.run, each.outcome.message)
    end
  end
  self.finished, self.batch, self.bytes, self.saved = self.finished + #batch, {}, 0, core.clock()
  return true
end

---Saves the batch however long that takes, unless a signal comes.
---@param pool quarry.Pool
---@param accept quarry.Deliver
function Execution:insist(pool, accept)
  local began, said = core.clock(), false
  while not self:save() and not pool.signal do
    if not said and core.clock() - began > 2 then
      said = true
      self.store.db:say_waiting()
    end
    pool:collect(BATCH_SECONDS, accept)
  end
end

---@param pool quarry.Pool
function Execution:drive(pool)
  local function accept(...) self:accept(...) end
  local job = self:next_job()
  while (job or pool.busy > 0) and not pool.signal and not self.changed do
    -- Workers are started first, so that they have work while this process waits for the disk.
    while job and pool.busy < pool.size do
      pool:start(job)
      job = self:next_job()
    end
    local due = core.clock() - self.saved >= BATCH_SECONDS
    if due or self.bytes > BATCH_BYTES and not self.blocked then self.blocked = not self:save() end
    if self.bytes > MOST_HELD_BYTES then self:insist(pool, accept) end
    self.progress:show(self.finished, self.failed)
    pool:collect(BATCH_SECONDS, accept)
  end
  self:insist(pool, accept)
end

---Until the value is closed, the first worker that needs a map's index builds it, and the others read it.
---@return table
function Execution.share_indexes()
  local began = core.share_indexes(true)
  return setmetatable({}, { __close = function() return began and core.share_indexes(false) end })
end

---Runs what is now in the queue.
---@return integer? signal that stopped it early
function Execution:run()
  local settings, waiting = self.settings, self.store.db:first("SELECT count(*) FROM queue")
  local function work(job, tell) return trial.play(self.folder, settings.scenario, self.known, job, tell) end
  self.place, self.ahead = 0, {}
  collectgarbage()
  local _ <close> = Execution.share_indexes()
  local pool <close> = Pool.new(math.min(self.jobs, waiting), settings, work)
  self:drive(pool)
  if self.changed then errors.refuse("%s changed during the sweep. %s", self.changed, queue.MIXING) end
  return pool.signal
end

function Execution:show_end() self.progress:show(self.finished, self.failed, true) end

---@param store quarry.Results
---@param queued quarry.Queue
---@param folder string the experiment's
---@param jobs integer
---@return quarry.Execution
function Execution.new(store, queued, folder, jobs)
  local settings, before = store:settings(), queued.wanted - queued.waiting
  local progress = Progress.new(queued.wanted, before)
  return setmetatable({
    store = store,
    folder = folder,
    jobs = jobs,
    settings = settings,
    known = store:inputs(),
    progress = progress,
    slips = Slips.new(progress, settings.metrics),
    finished = before,
    failed = queued.failed,
    batch = {},
    bytes = 0,
    saved = 0,
  }, Execution)
end

return Execution
