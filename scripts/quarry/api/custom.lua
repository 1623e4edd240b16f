-- Users' own heuristics, solvers and methods.
local core = require "quarry.core"
local errors = require "quarry.errors"
local methods = require "quarry.world.methods"
local modules = require "quarry.modules"
local names = require "quarry.names"
local options = require "quarry.options"
local solvers = require "quarry.search.solvers"

local search_driver = modules.lazy "quarry.search.driver" ---@module "quarry.search.driver"

---@class quarry
local quarry = require "quarry.namespace"

local LONGEST_NAME, MOST_OPTIONS = 40, 8

---A name must survive being written inside "astar:heuristic=NAME" and "--solver A,B".
---@param name any
---@param what string
local function check_name(name, what)
  if
    type(name) == "string"
    and #name <= LONGEST_NAME
    and name:find("^%a[%w_-]*$")
    and options.from_text(name) == name
  then
    return
  end
  errors.raise(
    "%s must be up to %d letters, digits, '-' and '_', starting with a letter, not %s",
    what,
    LONGEST_NAME,
    errors.show(name)
  )
end

---@alias quarry.Estimate fun(from: quarry.Point, to: quarry.Point, space: quarry.SpaceView): number

---@class quarry.HeuristicDefinition
---@field estimate quarry.Estimate
---@field admissible? boolean it never exceeds the true cost; without this a solver promises nothing
---@field consistent? boolean nor does it change along an edge by more than the edge costs

local heuristic_rules = {
  estimate = { type = "function", required = true },
  admissible = { type = "boolean", default = false },
  consistent = { type = "boolean", default = false },
}

---Adds a value for every solver's `heuristic` option. Registering a name again replaces it.
---@param name string
---@param definition quarry.HeuristicDefinition|quarry.Estimate
function quarry.register_heuristic(name, definition)
  check_name(name, "a heuristic's name")
  local given = type(definition) == "function" and { estimate = definition } or definition
  local checked = options.check(given, heuristic_rules, "a heuristic")
  local function estimate(from, to, space)
    local cost = search_driver.call(checked.estimate, from, to, space)
    if type(cost) == "number" and cost >= 0 then return cost end
    local message = "%s: the heuristic '%s' must return a number, 0 or more, not %s"
    error(message:format(search_driver.origin_of(checked.estimate), name, errors.show(cost)), 0)
  end
  solvers.add_heuristic(
    name,
    core.new_heuristic(estimate, checked.admissible or checked.consistent, checked.consistent, name)
  )
end

---@class quarry.OptionDefinition
---@field default number|boolean|string its type is the option's
---@field summary? string
---@field least? number
---@field most? number
---@field choices? string[] needed where the default is a string

local option_rules = {
  default = { type = "number|boolean|string", required = true },
  summary = { type = "string", default = "" },
  least = { type = "number" },
  most = { type = "number" },
  choices = { type = "table", default = {} },
}

---@param name string
---@param definition any
---@return quarry.SolverOption
local function make_option(name, definition)
  check_name(name, "an option's name")
  if name == "radius" then errors.raise("every solver has the option 'radius' already") end
  local option = options.check(definition, option_rules, "the option " .. name)
  option.name, option.type = name, type(option.default) == "string" and "choice" or type(option.default)
  if (option.type == "choice") ~= (#option.choices > 0) then
    errors.raise("the option %s must have both `choices` and a string as its default, or neither", name)
  end
  option.initial = solvers.encode(option, options.value(option.default, option, name))
  return option
end

---@class quarry.SolverDefinition
---@field search fun(search: quarry.Search): integer[]? gives the nodes from start to goal, or nil if there is no way
---@field prepare? fun(search: quarry.Search) runs before the first query and after edits; an error refuses the space
---@field bound? number paths cost at most this many times the least; 1 is exact, and math.huge the default
---@field any_angle? boolean the path's nodes are joined by clear lines, not edges
---@field incremental? boolean it keeps state for one traveller, so each agent needs its own
---@field real_time? boolean `search` gives only the next moves, and is called again from where they end
---@field options? table<string, quarry.OptionDefinition>
---@field summary? string
---@field spaces? string

local solver_rules = {
  search = { type = "function", required = true },
  prepare = { type = "function" },
  bound = { type = "number", least = 1, infinite = true, default = math.huge },
  any_angle = { type = "boolean", default = false },
  incremental = { type = "boolean", default = false },
  real_time = { type = "boolean", default = false },
  options = { type = "table", default = {} },
  summary = { type = "string", default = "written in Lua" },
  spaces = { type = "string", default = "any" },
}

---@param bound number
---@return string
local function guarantee_of(bound)
  return bound == 1 and "exact" or bound == math.huge and "some path" or ("within %g times"):format(bound)
end

---Adds a solver, which then works wherever one is named. Registering a name again replaces it.
---@param name string
---@param definition quarry.SolverDefinition
function quarry.register_solver(name, definition)
  check_name(name, "a solver's name")
  local checked, list = options.check(definition, solver_rules, "a solver"), {}
  for index, key in ipairs(names.sorted(checked.options)) do
    list[index] = make_option(key, checked.options[key])
  end
  if #list > MOST_OPTIONS then errors.raise("a solver may have %d options, not %d", MOST_OPTIONS, #list) end
  if checked.real_time and checked.any_angle then
    errors.raise("a real-time solver moves along edges, so it cannot be any_angle")
  end
  local function make_driver(space, values, radius, recall)
    local settings = { radius = radius }
    for index, option in ipairs(list) do
      settings[option.name] = solvers.decode(option, values[index])
    end
    return search_driver.new(checked, space, settings, recall)
  end
  local origin = search_driver.origin_of(checked.search)
  solvers.add {
    name = name,
    summary = checked.summary,
    guarantee = checked.real_time and "real time" or guarantee_of(checked.bound),
    spaces = checked.spaces,
    options = list,
    custom = core.new_solver_kind(
      make_driver,
      name,
      origin,
      checked.incremental,
      checked.any_angle,
      checked.real_time
    ),
  }
end

local function_rule = { type = "function" }

---Adds a `method` for `chase` and `attack`. The function gives the place to head for, or nil to stand. It is
---called as often as the agent thinks, or in steps before each move. Registering a name again replaces it.
---@param name string
---@param choose fun(me: quarry.Agent, target: quarry.Agent): quarry.Place?
function quarry.register_pursuit(name, choose)
  check_name(name, "a method's name")
  methods.register("pursuit", name, options.value(choose, function_rule, "a method of pursuit"))
end

---The same for `flee`. The function gets the nearest 32 threats, nearest first, and is not called while there
---are none.
---@param name string
---@param choose fun(me: quarry.Agent, threats: quarry.Agent[]): quarry.Place?
function quarry.register_evasion(name, choose)
  check_name(name, "a method's name")
  methods.register("evasion", name, options.value(choose, function_rule, "a method of evasion"))
end
