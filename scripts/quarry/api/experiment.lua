local modules = require "quarry.modules"

local design = modules.lazy "quarry.sweep.design" ---@module "quarry.sweep.design"

---@class quarry
local quarry = require "quarry.namespace"

---@class quarry.Range
---@field [1] number the lowest value
---@field [2] number the highest
---@field integer? boolean only whole numbers
---@field log? boolean spread evenly over the logarithm

---@class quarry.Experiment
---@field scenario string its file, relative to the experiment's
---@field vary? table<string, quarry.Value[]> every combination of these values is run
---@field points? table<string, quarry.Value>[] a list of combinations, each crossed with `vary`
---@field ranges? table<string, quarry.Range> sampled by a Latin hypercube and crossed with the rest, or tuned
---@field samples? integer how many points to take from `ranges`
---@field params? table<string, quarry.Value> set for every run
---@field filter? fun(params: table): boolean keeps the combinations for which it is true
---@field seeds? integer|integer[] seeds 1 to n, or a list; the same for every combination (10)
---@field timeout? number wall-clock seconds for one run (600)
---@field memory? number MiB for one run (2048)
---@field metrics? string[] those that the summary shows and the report leads with
---@field compare? string the parameter whose values are compared with one another
---@field baseline? quarry.Value the value of that parameter against which the others are set
---@field contrasts? string[] which values to compare: "a vs b", "a,b vs c", "successive" or "all"
---@field horizon? number the seconds that a chase counts for if it is never caught (the scenario's duration)
---@field labels? table<string, string> what the report calls a parameter or a metric
---@field units? table<string, string> the unit of a parameter or a metric, such as "cells/s"
---@field title? string the report's

---Describes a sweep. An experiment's file returns this, and `quarry sweep` runs it.
---@param settings quarry.Experiment
---@return quarry.Experiment
function quarry.experiment(settings) return design.check(settings) end
