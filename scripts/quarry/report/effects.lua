-- Which parameter matters: an analysis of variance for a full grid, and sensitivity indices for sampled ranges.
local estimates = require "quarry.statistics.estimates"
local factorial = require "quarry.statistics.factorial"
local measures = require "quarry.report.measures"
local pairing = require "quarry.report.pairing"
local sensitivity = require "quarry.statistics.sensitivity"
local vectors = require "quarry.statistics.vectors"

local effects = {}

local MOST_GRID_LEVELS, FEWEST_SAMPLED_LEVELS, MOST_NAMED_LEVELS, MOST_FITTED = 12, 8, 30, 1000

---@class quarry.Effect
---@field factors quarry.Factor[] one, or two for an interaction in a grid
---@field name string
---@field label string
---@field share quarry.Interval of the variance; for sampled ranges, the first-order index
---@field total? quarry.Interval for sampled ranges, the total index
---@field p? number in a grid, corrected for the number of effects

---@class quarry.Effects
---@field design "grid"|"ranges"
---@field higher? number in a grid, the share of interactions among three parameters or more
---@field rest number the share of the seeds in a grid, and of what the fit leaves in ranges
---@field seeds? integer in a grid, those that every combination has
---@field [integer] quarry.Effect the largest first

---@param analysis quarry.Analysis
---@return boolean
function effects.is_full_grid(analysis)
  local cells = 1.0
  for _, factor in ipairs(analysis.factors) do
    cells = cells * #factor.levels
  end
  return cells == #analysis.points
end

---@param analysis quarry.Analysis
---@return "grid"|"ranges"|nil
local function design_of(analysis)
  local most_numbers, most_names = 0, 0
  for _, factor in ipairs(analysis.factors) do
    if #factor.levels < 2 or analysis.settings.tuning then return nil end
    most_numbers = math.max(most_numbers, factor.numbers and #factor.levels or 0)
    most_names = math.max(most_names, factor.numbers and 0 or #factor.levels)
  end
  local is_full = effects.is_full_grid(analysis)
  if is_full and most_numbers <= MOST_GRID_LEVELS then return analysis.factors[2] and "grid" or nil end
  if most_numbers >= FEWEST_SAMPLED_LEVELS and most_names <= MOST_NAMED_LEVELS then return "ranges" end
end

---@param factors quarry.Factor[]
---@param share quarry.Interval
---@return quarry.Effect
local function effect_of(factors, share)
  local first, second = factors[1], factors[2]
  local name = second and first.name .. " x " .. second.name or first.name
  return {
    factors = factors,
    name = name,
    label = second and first.label .. " × " .. second.label or first.label,
    share = share,
  }
end

---@param analysis quarry.Analysis
---@param measure quarry.Measure
---@param samples quarry.MetricSample[]
---@return quarry.Effects?
local function of_grid(analysis, measure, samples)
  local factors, horizon, cells, parts = analysis.factors, analysis:horizon_range(), {}, {}
  for cell, sample in ipairs(samples) do
    parts[cell] = { sample = sample, horizon = horizon }
    cells[cell] = vectors.of(
      #factors,
      function(at) return factors[at].rank[sample.point.params[factors[at].name]] end
    )
  end
  local sizes = vectors.of(#factors, function(at) return #factors[at].levels end)
  local grid = { sizes = sizes, cells = cells, values = pairing.align(measure, parts) }
  if not grid.values[1][1] then return nil end
  local terms, higher, rest = factorial.analyse(grid)
  if not terms then return nil end
  local found =
    { design = "grid", higher = factors[3] and higher or nil, rest = rest, seeds = #grid.values[1] }
  local family = analysis.choices.correction == "none" and 1 or #terms
  for index, term in ipairs(terms) do
    found[index] = effect_of({ factors[term.factors[1]], factors[term.factors[2]] }, { value = term.share })
    found[index].p = term.p and math.min(1, term.p * family)
  end
  return found
end

---@param analysis quarry.Analysis
---@param measure quarry.Measure
---@param samples quarry.MetricSample[]
---@return quarry.Effects?
local function of_ranges(analysis, measure, samples)
  local horizon, means, sampled = analysis:horizon_range(), {}, {}
  for at, factor in ipairs(analysis.factors) do
    sampled[at] = { ranks = {}, size = #factor.levels, ordered = factor.numbers ~= nil }
  end
  for _, index in ipairs(effects.some_of(#samples, MOST_FITTED)) do
    local sample = samples[index]
    if sample.mean then
      means[#means + 1] = estimates.mean(pairing.restricted(measure, sample, horizon)).value
      for at, factor in ipairs(analysis.factors) do
        sampled[at].ranks[#means] = factor.rank[sample.point.params[factor.name]]
      end
    end
  end
  local indices, unexplained = sensitivity.indices(sampled, means)
  if not indices then return nil end
  local found = { design = "ranges", rest = unexplained }
  for at, factor in ipairs(analysis.factors) do
    found[at] = effect_of({ factor }, indices[at].alone)
    found[at].total = indices[at].total
  end
  return found
end

---The numbers up to `count`, or `most` of them. A prime stride does not fall into step with the design.
---@param count integer
---@param most integer
---@return integer[]
function effects.some_of(count, most)
  return vectors.of(
    math.min(count, most),
    function(at) return count > most and at * 2147483647 % count + 1 or at end
  )
end

---@param analysis quarry.Analysis
---@param measure quarry.Measure
---@param samples quarry.MetricSample[]
---@return quarry.Effects? effects nil if the design does not allow them, or the measure does not vary
function effects.of(analysis, measure, samples)
  local design = measure.kind ~= "text" and design_of(analysis)
  local found = design and (design == "grid" and of_grid or of_ranges)(analysis, measure, samples)
  if not found then return nil end
  table.sort(found, function(a, b)
    local first, second = (a.total or a.share).value, (b.total or b.share).value
    return first > second or first == second and a.name < b.name
  end)
  return found
end

---One escape moves a mean of many runs little, so this needs no allowance for escapes that were not seen.
---@param measure quarry.Measure
---@param values number[]
---@param horizon number
---@return quarry.Interval
local function mean_of_means(measure, values, horizon)
  local mean = estimates.mean(values, measures.is_share(measure) and { horizon = 1 } or measure.support)
  if mean.high and measure.kind == "capture" then mean.high = math.min(mean.high, horizon) end
  return mean
end

---The mean at each level of a factor, over all the settings of the others.
---@param analysis quarry.Analysis
---@param factor quarry.Factor
---@param measure quarry.Measure
---@param samples quarry.MetricSample[]
---@return table<string, quarry.Interval>? by level; nil unless every level has the same settings
function effects.marginal_means(analysis, factor, measure, samples)
  local settings, horizon, means =
    #analysis:grouped_by(analysis:factors_but(factor)), analysis:horizon_range(), {}
  if settings * #factor.levels ~= #samples then return nil end
  for _, group in ipairs(analysis:grouped_by { factor }) do
    local parts = vectors.of(
      #group,
      function(at) return { sample = samples[group[at]], horizon = horizon } end
    )
    local sums, sample = pairing.combine(measure, parts), samples[group[1]]
    if not sums[1] then return nil end
    local values = vectors.of(#sums, function(at) return sums[at] / #group end)
    local is_own = #group == 1 and (sample.point.horizon == horizon or not sample.captures[1])
    means[sample.point.params[factor.name]] = is_own and sample.mean
      or mean_of_means(measure, values, horizon)
  end
  return means
end

return effects
