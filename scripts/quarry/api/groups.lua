local modules = require "quarry.modules"

local groups = modules.lazy "quarry.search.groups" ---@module "quarry.search.groups"

---@class quarry
local quarry = require "quarry.namespace"

---@class quarry.GroupProgress
---@field seconds number since the call began
---@field cost? integer of the best plan so far
---@field lower_bound? integer

---@class quarry.GroupOptions
---@field solver? "lacam"|"cbs" quick, or of the least cost; "lacam"
---@field improve? number seconds to spend on lowering the first plan's cost
---@field rounds? integer of improvement: unlike `improve`, it gives the same plan on every machine
---@field timeout? number seconds allowed for the first plan; 30, or none with a `limit`
---@field limit? integer steps of the solver allowed for the first plan
---@field memory? number the most that the search may take, in MiB; 4096
---@field movement? quarry.Movement which terrain the agents can enter
---@field seed? integer 1
---@field progress? fun(progress: quarry.GroupProgress) called about ten times a second

---@class quarry.GroupPlan
---@field paths quarry.Path[] each has a point for every turn from 0 to its last arrival, which is its `cost`
---@field cost integer the sum of the paths' costs
---@field lower_bound integer what that would be if each agent were alone
---@field makespan integer the turn of the last arrival of all
---@field optimal boolean it is known that no plan costs less

---Plans moves in turns that take each agent from its start to its goal, so that no two ever share a node or swap.
---@param space quarry.Space squares, hexagons or a graph
---@param starts quarry.Place[]
---@param goals quarry.Place[]
---@param settings? quarry.GroupOptions
---@return quarry.GroupPlan?
---@return string? reason such as "unsolvable" or "timeout"
---@return integer? culprit the number of the agent at fault, where there is one
function quarry.plan_group(space, starts, goals, settings) return groups.plan(space, starts, goals, settings) end
