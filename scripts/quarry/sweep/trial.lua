-- One run of a sweep, as a worker plays it.
local core = require "quarry.core"
local inputs = require "quarry.run.inputs"
local runner = require "quarry.run.runner"

local trial = {}

---@param scenario string
---@param seed integer
---@param overrides table<string, quarry.Value>
---@param environment? table
---@return quarry.Run
function trial.start(scenario, seed, overrides, environment)
  local loaded = runner.load(scenario, { seed = seed, environment = environment })
  return runner.start(loaded, { params = overrides, threads = 1, folder = "." })
end

---The result's metrics and its timings, under the names of their columns.
---@param result table
---@return table<string, quarry.Value>
local function columns_of(result)
  local columns = {}
  for name, seconds in next, result.timing do
    if type(seconds) == "number" then columns["wall_" .. name] = seconds end
  end
  for name, value in next, result.metrics do
    columns[name] = value
  end
  return columns
end

---Plays a run in the experiment's folder.
---@param folder string
---@param scenario string
---@param known quarry.Inputs
---@param job { seed: integer, overrides: table }
---@param tell fun(note: table) hears of each file that is read from the disk
---@return quarry.Outcome
function trial.play(folder, scenario, known, job, tell)
  assert(core.enter_folder(folder .. "/"))
  local _, absent = inputs.record(known, function(name, content) tell { name = name, content = content } end)
  local run = trial.start(scenario, job.seed, job.overrides)
  run:play()
  local result = run:result()
  return {
    status = "ok",
    hash = result.hash,
    stopped = result.stopped,
    ticks = result.ticks,
    time = result.time,
    duration = run.last_tick / run.world.rate,
    metrics = columns_of(result),
    series = run:series(),
    warnings = run:warnings(),
    -- Only a run that succeeds gives these, so that one which failed for want of a file can be retried with it.
    absent = absent,
  }
end

return trial
