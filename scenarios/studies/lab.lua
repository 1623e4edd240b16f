-- What the studies share: trials, timing, tables and verdicts. The statistics are those of a sweep's report.
local argparse = require "argparse"
local columns = require "quarry.columns"
local estimates = require "quarry.statistics.estimates"
local host = require "host"
local json = require "quarry.json"
local numbers = require "quarry.report.numbers"
local paired = require "quarry.statistics.paired"
local platform = require "quarry.view.platform"
local quarry = require "quarry"

local lab = { mean = estimates.mean, share = estimates.share, show = numbers.interval }

local SEEDS_OF_A_BLOCK = 100000

local parser = argparse("quarry lua " .. arg[0])
parser:flag("--quick", "Fewer and smaller trials: enough to check a study, and not to draw conclusions.")
parser:option("--block", "Which block of seeds to use.", "0"):argname("N"):convert(math.tointeger)
parser:option("--verdicts", "Add each verdict to this file, as a line of JSON."):argname("FILE")
local parsed, arguments = parser:pparse(arg)
if not parsed then
  io.stderr:write(arguments, "\n\n", parser:get_usage(), "\n")
  os.exit(2)
end

lab.block = arguments.block

---The seed of a trial. No two blocks share one.
---@param number integer
---@return integer
function lab.seed(number) return lab.block * SEEDS_OF_A_BLOCK + number end

math.randomseed(lab.seed(0))

---The first for a full study, and the second under --quick.
---@generic T
---@param full T
---@param quick T
---@return T
function lab.size(full, quick) return arguments.quick and quick or full end

---Adds each named figure of one trial to the list of that name.
---@param samples table<string, number[]>
---@param figures table<string, number>
---@return table<string, number[]> samples
function lab.gather(samples, figures)
  for name, value in pairs(figures) do
    samples[name] = samples[name] or {}
    table.insert(samples[name], value)
  end
  return samples
end

---Calls `trial` with `count` seeds, and gathers each named figure that it returns into a list.
---@param count integer
---@param trial fun(seed: integer): table<string, number>
---@return table<string, number[]>
function lab.trials(count, trial)
  local samples = {}
  for number = 1, count do
    lab.gather(samples, trial(lab.seed(number)))
  end
  return samples
end

---The processor time of one call, in microseconds. A short call is timed in batches that are long enough for the
---clock, and the quickest of three is taken, since an interruption can only add to it.
---@param action function
---@return number
function lab.microseconds(action)
  local least, first = math.huge, os.clock()
  for _ = 1, lab.size(3, 1) do
    local began, calls = os.clock(), 0
    repeat
      for _ = 0, calls do
        action()
      end
      calls = 2 * calls + 1
    until os.clock() - began >= lab.size(0.001, 0.0002)
    least = math.min(least, 1e6 * (os.clock() - began) / calls)
    if os.clock() - first > 0.02 then break end
  end
  return least
end

---The same from ten batches, with its interval.
---@param action function
---@param parts? number gives the time of one of so many parts of the call
---@return quarry.Interval
function lab.time(action, parts)
  return lab.mean(
    lab.trials(lab.size(10, 2), function() return { time = lab.microseconds(action) / (parts or 1) } end).time
  )
end

---How many times as large the first values are as the second: the geometric mean over the pairs.
---@param above number[]
---@param below number[]
---@return quarry.Interval
function lab.ratio(above, below)
  local logarithms = {}
  for index, value in ipairs(above) do
    logarithms[index] = math.log(value / below[index])
  end
  local mean = paired.means(logarithms, estimates.ALPHA)
  return { value = math.exp(mean.value), low = math.exp(mean.low), high = math.exp(mean.high) }
end

---An estimate and its interval, to three figures, for a sentence.
---@param estimate quarry.Interval
---@return string
function lab.brief(estimate)
  local decimals = math.max(0, math.min(4, 2 - math.floor(math.log(math.abs(estimate.value) + 1e-9, 10))))
  return (("# [#, #]"):gsub("#", "%%." .. decimals .. "f")):format(
    estimate.value,
    estimate.low,
    estimate.high
  )
end

---A random open cell from which `hub` can be reached.
---@param grid quarry.Grid
---@param hub quarry.Place
---@return quarry.Place
function lab.random_cell(grid, hub)
  while true do
    local cell = { math.random(0, grid.width - 1), math.random(0, grid.height - 1) }
    if grid:is_open(cell) and grid:connected(cell, hub) then return cell end
  end
end

---Prints a table, whose first row is its header. A cell may be an estimate, shown with its 95% interval.
---@param title string
---@param rows any[][]
function lab.table(title, rows)
  local shown = {}
  for number, row in ipairs(rows) do
    shown[number] = {}
    for index, cell in ipairs(row) do
      shown[number][index] = type(cell) == "table" and lab.show(cell) or cell
    end
  end
  io.write("\n## ", title, "\n\n", columns.format(shown))
end

---@alias study.Outcome "Agrees"|"Disagrees"|"Unclear"|"Not tested"

---For a claim that a single exact result settles.
---@param holds boolean
---@return study.Outcome
function lab.whether(holds) return holds and "Agrees" or "Disagrees" end

---For a claim that something is above a threshold. It takes the whole interval to agree or to disagree.
---@param estimate quarry.Interval
---@param threshold number
---@return study.Outcome
function lab.above(estimate, threshold)
  return estimate.low > threshold and "Agrees" or estimate.high <= threshold and "Disagrees" or "Unclear"
end

---For a claimed speed-up. Timings differ between engines and machines, so 70% of it will do.
---@param measured quarry.Interval
---@param claimed number
---@return study.Outcome
---@overload fun(measured: number, claimed: number): boolean
function lab.bears_out(measured, claimed)
  local enough = 0.7 * claimed
  if type(measured) == "number" then return measured >= enough end
  return lab.above(measured, enough)
end

---For a claim that needs all of its parts.
---@param ... study.Outcome
---@return study.Outcome
function lab.all(...)
  local outcomes = table.concat({ ... }, " ")
  return outcomes:match("Disagrees") or outcomes:match("Unclear") or "Agrees"
end

---@class study.Verdict
---@field claim string the same in every block of seeds
---@field outcome string
---@field measured string
---@field supports? string[] the outcomes that these seeds bear out, if that is more than their own

---Keeps a verdict for replicate.lua.
---@param verdict study.Verdict
function lab.record(verdict)
  local file <close> = arguments.verdicts and assert(io.open(arguments.verdicts, "a")) or nil
  if file then file:write(json.encode(verdict), "\n") end
end

---Sets a measurement beside the paper's claim.
---@param claim string
---@param outcome study.Outcome|boolean or just whether the claim holds
---@param measured string a format for the rest, of which an estimate is shown with its interval
---@param ... any
function lab.verdict(claim, outcome, measured, ...)
  if type(outcome) ~= "string" then outcome = lab.whether(outcome) end
  local values = { ... }
  for index, value in ipairs(values) do
    values[index] = type(value) == "table" and lab.brief(value) or value
  end
  measured = measured:format(table.unpack(values))
  io.write("\nPaper:  ", claim, "\nQuarry: ", measured, " ", outcome, ".\n")
  lab.record { claim = claim, outcome = outcome, measured = measured }
end

---Announces a picture, and gives its path in the working directory: a bare name would mean the script's folder.
---@param name string
---@return string
function lab.picture(name)
  io.write("\nPicture: ", name, "\n")
  return host.absolute(".") .. "/" .. name
end

---Saves a screenshot. A build without the viewer leaves it out, and still gives the study's tables.
---@param subject quarry.World|quarry.SearchSubject
---@param name string
---@param settings quarry.PictureOptions
function lab.screenshot(subject, name, settings)
  if platform.find() then
    quarry.screenshot(subject, lab.picture(name), settings)
  else
    io.stderr:write(("%s is left out: this build has no viewer\n"):format(name))
  end
end

return lab
