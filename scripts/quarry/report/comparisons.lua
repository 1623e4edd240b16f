-- Which combinations are set against which, and their differences, paired by seed.
local contrasts = require "quarry.report.contrasts"
local measures = require "quarry.report.measures"
local paired = require "quarry.statistics.paired"
local pairing = require "quarry.report.pairing"

local comparisons = {}

local MOST_SHOWN, MOST_UNRELATED = 60, 12

---@class quarry.Comparison
---@field left string the difference is `left` less `right`
---@field right string
---@field contrast? quarry.Contrast absent when the two differ in more than the compared parameter
---@field context string what the other parameters are
---@field overall boolean it is the mean over every setting of the other parameters, of which there may be one
---@field couples { left: integer[], right: integer[] }[] indices into the analysis's points, for each setting

---@class quarry.Difference
---@field comparison quarry.Comparison
---@field pairs integer seeds for which both sides have a value
---@field estimate quarry.Interval
---@field horizons number[] for captures, the least and the greatest among its couples

---@param levels string[]
---@param index_of table<string, integer>
---@return integer[]? indices nil unless each level is there
local function indices_of(levels, index_of)
  local indices = {}
  for at, level in ipairs(levels) do
    if not index_of[level] then return nil end
    indices[at] = index_of[level]
  end
  return indices
end

---Combinations that differ only in the compared parameter: averaged over the settings of the others, then in each.
---@param analysis quarry.Analysis
---@param factor quarry.Factor
---@param chosen quarry.Contrast[]
---@return quarry.Comparison[]
local function along(analysis, factor, chosen)
  local contexts, overall, apart = analysis:grouped_by(analysis:factors_but(factor)), {}, {}
  for _, contrast in ipairs(chosen) do
    local couples, own = {}, {}
    local function comparison(context, members, is_overall)
      local left, right = table.concat(contrast.left, ", "), table.concat(contrast.right, ", ")
      return {
        left = left,
        right = right,
        contrast = contrast,
        context = context,
        couples = members,
        overall = is_overall,
      }
    end
    for _, context in ipairs(contexts) do
      local index_of = {}
      for _, index in ipairs(context) do
        index_of[analysis.points[index].params[factor.name]] = index
      end
      local couple =
        { left = indices_of(contrast.left, index_of), right = indices_of(contrast.right, index_of) }
      if couple.left and couple.right then
        couples[#couples + 1], own[#own + 1] = couple, comparison(context.label, { couple }, false)
      end
    end
    if couples[1] then
      overall[#overall + 1] =
        comparison(own[2] and ("mean of all %d"):format(#own) or own[1].context, couples, true)
    end
    table.move(own, 1, own[2] and #own or 0, #apart + 1, apart)
  end
  return table.move(apart, 1, #apart, #overall + 1, overall)
end

---@param analysis quarry.Analysis
---@return quarry.Comparison[]
function comparisons.plan(analysis)
  local chosen, points = contrasts.choose(analysis), analysis.points
  -- A tuner's settings were chosen by their results, and were not run on the same seeds.
  if analysis.settings.tuning then return {} end
  local list = analysis.compare and along(analysis, analysis.compare, chosen) or {}
  if list[1] or #points > MOST_UNRELATED then return list end
  -- No two differ in that parameter alone, so each is set against the first.
  for index = 2, #points do
    list[index - 1] = {
      left = analysis.label(points[index], analysis.factors),
      right = analysis.label(points[1], analysis.factors),
      context = "",
      overall = true,
      couples = { { left = { index }, right = { 1 } } },
    }
  end
  return list
end

---Both sides of a couple count to the shorter of their horizons. Otherwise the side that was given less time would
---seem the quicker.
---@param analysis quarry.Analysis
---@param comparison quarry.Comparison
---@param measure quarry.Measure
---@param samples quarry.MetricSample[]
---@return number[] differences one for each seed that every couple has
---@return number[] horizons
local function differences_of(analysis, comparison, measure, samples)
  local parts, least, most = {}, math.huge, 0
  for _, couple in ipairs(comparison.couples) do
    local horizon = math.min(analysis:horizon_range(couple.left), (analysis:horizon_range(couple.right)))
    least, most = math.min(least, horizon), math.max(most, horizon)
    for sign, side in ipairs { couple.left, couple.right } do
      for _, index in ipairs(side) do
        parts[#parts + 1] = { sample = samples[index], weight = (3 - 2 * sign) / #side, horizon = horizon }
      end
    end
  end
  local differences = pairing.combine(measure, parts)
  for at, sum in ipairs(differences) do
    differences[at] = sum / #comparison.couples
  end
  return differences, measures.has_horizon(measure) and { least, most } or {}
end

---@param found quarry.Difference[]
---@param lists number[][]
---@param measure quarry.Measure
---@param is_corrected boolean
local function estimate_family(found, lists, measure, is_corrected)
  local method = measures.is_share(measure) and paired.shares or paired.means
  for index, estimate in ipairs(paired.family(lists, method, not is_corrected and 1 or nil)) do
    local limit = measures.is_share(measure) and 1 or found[index].horizons[2] or math.huge
    if estimate.low then
      estimate.low, estimate.high = math.max(estimate.low, -limit), math.min(estimate.high, limit)
    end
    found[index].estimate = estimate
  end
end

---A measure's overall comparisons are one family, corrected together, and those in each setting are another.
---@param analysis quarry.Analysis
---@param planned quarry.Comparison[]
---@param measure quarry.Measure
---@param samples quarry.MetricSample[]
---@return quarry.Difference[] the overall ones first
function comparisons.measure(analysis, planned, measure, samples)
  local all = {}
  for _, overall in ipairs(measure.kind == "text" and {} or { true, false }) do
    local found, lists = {}, {}
    for _, comparison in ipairs(planned) do
      if comparison.overall == overall then
        local differences, horizons = differences_of(analysis, comparison, measure, samples)
        if differences[1] then
          found[#found + 1] = { comparison = comparison, pairs = #differences, horizons = horizons }
          lists[#lists + 1] = differences
        end
      end
    end
    estimate_family(found, lists, measure, analysis.choices.correction ~= "none")
    table.move(found, 1, #found, #all + 1, all)
  end
  return all
end

---Those that a table or a figure has room for: all, or else the overall ones.
---@param differences quarry.Difference[]
---@return quarry.Difference[]
function comparisons.shown(differences)
  local kept = {}
  for _, difference in ipairs(differences) do
    if difference.comparison.overall or #differences <= MOST_SHOWN then kept[#kept + 1] = difference end
  end
  return kept
end

return comparisons
