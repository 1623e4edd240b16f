-- Runs a solver over published queries, and judges its answers.
local core = require "quarry.core"
local errors = require "quarry.errors"
local quarry = require "quarry"
local queries = require "quarry.search.queries"
local solvers = require "quarry.search.solvers"

local bench = {}

---@class quarry.BenchAnswer
---@field file string
---@field row quarry.Query
---@field seconds number
---@field expanded integer
---@field cost number
---@field outcome string
---@field fault? string

---@class quarry.Trial what one solver did with one set of queries, or with several
---@field solver string
---@field seconds number[] for each query
---@field answers quarry.BenchAnswer[] the same, if they were asked for
---@field skipped integer
---@field faults string[] a message for each mismatch
---@field ratio_sum number of cost over published length
---@field ratios integer
---@field expanded integer
---@field prepare_seconds number

---@param solver string
---@return quarry.Trial
function bench.new_trial(solver)
  return {
    solver = solver,
    seconds = {},
    answers = {},
    skipped = 0,
    faults = {},
    ratio_sum = 0,
    ratios = 0,
    expanded = 0,
    prepare_seconds = 0,
  }
end

---@param total quarry.Trial
---@param trial quarry.Trial
function bench.add(total, trial)
  for key, value in next, trial do
    if type(value) == "number" then total[key] = total[key] + value end
    if type(value) == "table" then table.move(value, 1, #value, #total[key] + 1, total[key]) end
  end
end

---The figures that `quarry bench` prints. A mean of nothing is NaN.
---@param trial quarry.Trial
---@return table
function bench.summarise(trial)
  local count, sum = #trial.seconds, 0
  local sorted = table.move(trial.seconds, 1, count, 1, {})
  table.sort(sorted)
  for _, seconds in ipairs(sorted) do
    sum = sum + seconds
  end
  return {
    solver = trial.solver,
    queries = count,
    skipped = trial.skipped,
    mismatches = #trial.faults,
    cost_ratio = trial.ratio_sum / trial.ratios,
    mean_us = sum / count * 1e6,
    p95_us = (sorted[math.ceil(count * 0.95)] or (0 / 0)) * 1e6,
    mean_expanded = trial.expanded / count,
    prepare_ms = trial.prepare_seconds * 1e3,
  }
end

---The middle item of each of `limit` equal parts of a list.
---@generic T
---@param list T[]
---@param limit? integer
---@return T[]
function bench.sample(list, limit)
  if not limit or limit >= #list then return list end
  local sample = {}
  for part = 1, limit do
    sample[part] = list[(2 * part - 1) * #list // (2 * limit) + 1]
  end
  return sample
end

local needs_a_mesh = { funnel = true, polyanya = true, steiner = true }

---@param spec string
---@param map quarry.Space
---@param static boolean
---@return quarry.Solver
local function new_solver(spec, map, static)
  local name = spec:match("^[^:]*")
  local space = needs_a_mesh[name] and map.kind == "grid" and quarry.navmesh(map) or map
  -- Many queries on a map that stays as it is: `auto` should prepare before the clock starts, as the others do.
  local use = name == "auto" and not spec:find(":eager=") and { eager = static } or nil
  return core.new_solver(solvers.config(spec, use), space)
end

---Whether a row starts or ends on a blocked cell.
---@param map quarry.Space
---@param row quarry.Query
---@return boolean
local function is_off_the_ground(map, row)
  if map.kind ~= "grid" then return false end
  ---@cast map quarry.Grid
  for _, point in ipairs { row.from, row.to } do
    local inside = point.x >= -0.5
      and point.x < map.width - 0.5
      and point.y >= -0.5
      and point.y < map.height - 0.5
    if inside and not map:is_open(point) then return true end
  end
  return false
end

---@param solver quarry.Solver
---@param map quarry.Space
---@param length number as published
---@param cost number
---@param outcome string
---@return string? fault
local function judge(solver, map, length, cost, outcome)
  if outcome == "limit" then return "the search reached its limit" end
  if cost == math.huge then
    return length < math.huge and ("%s, but a path of %.6g is published"):format(outcome, length) or nil
  end
  if length == math.huge then return ("a path of %.6g, where none is published"):format(cost) end
  -- A mesh's lengths are of the shortest lines, and a search of its polygons does not promise those.
  if solver.bound > 1 or map.kind == "navmesh" and not solver.any_angle then return nil end
  local tolerance = 0.0051 + 1e-5 * length -- some files have two decimals, others six digits
  local may_be_shorter = solver.any_angle and map.kind == "grid"
  if cost <= length + tolerance and (may_be_shorter or cost >= length - tolerance) then return nil end
  return ("a path of %.6g, but %.6g is published"):format(cost, length)
end

---@class quarry.BenchOptions
---@field limit? integer run an even sample of so many rows
---@field keep_answers? boolean
---@field progress? fun(done: integer, total: integer)

---@param set quarry.Queries
---@param map quarry.Space a dynamic set edits it
---@param spec string the solver's name, perhaps with options
---@param settings quarry.BenchOptions
---@return quarry.Trial
function bench.run(set, map, spec, settings)
  local trial, sample = bench.new_trial(spec), bench.sample(set.rows, settings.limit)
  collectgarbage() -- or the solver may be charged for what reading the files left behind
  local began = core.clock()
  local solver = errors.as_refusal(new_solver, spec, map, not set.dynamic)
  trial.prepare_seconds = core.clock() - began

  ---@param row quarry.Query
  local function ask(row)
    local seconds, expanded, cost, outcome, fault = core.time_query(solver, row.from, row.to)
    table.insert(trial.seconds, seconds)
    trial.expanded = trial.expanded + expanded
    if cost < math.huge and row.length > 0 and row.length < math.huge then
      trial.ratio_sum, trial.ratios = trial.ratio_sum + cost / row.length, trial.ratios + 1
    end
    fault = fault or judge(solver, map, row.length, cost, outcome)
    if fault then table.insert(trial.faults, ("%s:%d: %s: %s"):format(set.file, row.line, spec, fault)) end
    if not settings.keep_answers then return end
    local answer = { file = set.file, row = row, seconds = seconds, expanded = expanded, cost = cost }
    answer.outcome, answer.fault = outcome, fault
    table.insert(trial.answers, answer)
  end

  local done = 0
  for _, row in ipairs(set.rows) do
    queries.apply_patches(row, map --[[@as quarry.Grid]])
    if row == sample[done + 1] then
      if not set.dynamic and is_off_the_ground(map, row) then
        trial.skipped = trial.skipped + 1
      else
        ask(row)
      end
      done = done + 1
      if settings.progress then settings.progress(done, #sample) end
    end
  end
  return trial
end

return bench
