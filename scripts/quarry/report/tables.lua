-- The summary tables.
local measures = require "quarry.report.measures"
local names = require "quarry.names"
local numbers = require "quarry.report.numbers"
local paired = require "quarry.statistics.paired"

local tables =
  { UNSEEN_ESCAPES = "Where every chase was caught, the interval still allows for a rare escape. " }

tables.interval = numbers.interval -- for studies that carry a copy of the first release's lab.lua

---The commonest of some values, each with its count.
---@param counts table<string, integer>
---@return string
function tables.tally(counts)
  local values, parts = names.sorted(counts), {}
  table.sort(values, function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end)
  for index = 1, math.min(#values, 4) do
    parts[index] = ("%s (%d)"):format(values[index], counts[values[index]])
  end
  parts[#parts + 1] = #values > 4 and ("%d more"):format(#values - 4) or nil
  return parts[1] and table.concat(parts, ", ") or "-"
end

---@param measure quarry.Measure
---@param digest quarry.Digest
---@return string
local function mean_cell(measure, digest)
  return measure.kind == "text" and tables.tally(digest.texts) or numbers.interval(digest.mean)
end

---A table whose rows are the first combinations, each with its parameters, its runs and its failures.
---@param analysis quarry.Analysis
---@param most? integer
---@return quarry.Table
function tables.of_points(analysis, most)
  local made = { header = {}, rows = {}, labels = #analysis.factors, note = "" }
  for index, factor in ipairs(analysis.factors) do
    made.header[index] = factor.name
  end
  table.move({ "runs", "failed" }, 1, 2, made.labels + 1, made.header)
  for index = 1, math.min(#analysis.points, most or math.maxinteger) do
    local point, row = analysis.points[index], {}
    for column, factor in ipairs(analysis.factors) do
      row[column] = point.params[factor.name]
    end
    made.rows[index] = table.move({ point.runs, point.failed }, 1, 2, made.labels + 1, row)
  end
  local omitted = #analysis.points + analysis.omitted - #made.rows
  if omitted > 0 then
    made.note = ("%d more combinations are left out; quarry export --format text has all. "):format(omitted)
  end
  return made
end

---@param made quarry.Table
---@param title string
---@param cell fun(index: integer): string|number
function tables.add_column(made, title, cell)
  made.header[#made.header + 1] = title
  for index, row in ipairs(made.rows) do
    row[#row + 1] = cell(index)
  end
end

---Says what a chase counts for if it is never caught, and why that is so.
---@param analysis quarry.Analysis
---@return string
function tables.horizon_note(analysis)
  local horizons = analysis.horizons
  local why = horizons.guessed
      and " That is the longest run, as the scenario's duration is not known: --horizon sets it."
    or horizons.shortened and " It can be no later than the time at which runs timed out."
    or ""
  local form = "A chase that was never caught counts as the horizon, %s (restricted mean time).%s "
  return form:format(numbers.seconds(analysis:horizon_range()), why)
end

---@param analysis quarry.Analysis
---@param made quarry.Table
local function explain_horizon(analysis, made)
  local least, most = analysis:horizon_range()
  if most > least then
    tables.add_column(made, "horizon", function(index) return analysis.points[index].horizon end)
  end
  made.note = made.note .. tables.horizon_note(analysis)
end

---The mean of each leading metric.
---@param analysis quarry.Analysis
---@param most? integer rows
---@param leading? quarry.Findings[] of those metrics, if they have been worked out already
---@return quarry.Table
function tables.summary(analysis, most, leading)
  local made, escaped = tables.of_points(analysis, most), false
  for number, measure in ipairs(analysis.headlines) do
    local absent = {}
    if measure.kind ~= "caught" then
      tables.add_column(made, measure.name, function(index)
        local digest = leading and leading[number].samples[index]
          or analysis:digest(measure, analysis.points[index])
        local partial = digest.absent > 0 and digest.count > 0 and measure.kind ~= "capture"
        absent[index], escaped = digest.absent, escaped or measure.kind == "capture" and digest.absent > 0
        return mean_cell(measure, digest) .. (partial and (" (n=%d)"):format(digest.count) or "")
      end)
    end
    if measure.kind == "capture" then
      tables.add_column(made, "never caught", function(index) return absent[index] end)
    end
  end
  made.note = "Means with 95% intervals, over the runs that did not fail. " .. made.note
  if escaped then
    explain_horizon(analysis, made)
    made.note = made.note .. tables.UNSEEN_ESCAPES
  end
  return made
end

---@param analysis quarry.Analysis
---@param findings quarry.Findings
---@param most integer rows
---@return quarry.Table
function tables.of_measure(analysis, findings, most)
  local made, measure, samples = tables.of_points(analysis, most), findings.measure, findings.samples
  local kind = measure.kind
  if kind ~= "caught" then
    local title = kind == "capture" and "never caught" or "no value"
    tables.add_column(made, title, function(index) return samples[index].absent end)
  end
  local title = kind == "text" and "values" or measures.is_share(measure) and "share [95%]" or "mean [95%]"
  tables.add_column(made, title, function(index) return mean_cell(measure, samples[index]) end)
  if title == "mean [95%]" then
    tables.add_column(
      made,
      "median [95%]",
      function(index) return numbers.interval(samples[index].median) end
    )
  end
  if measure.unit then made.note = ("The unit is %s. %s"):format(measure.unit, made.note) end
  if kind == "capture" then explain_horizon(analysis, made) end
  return made
end

---@param analysis quarry.Analysis
---@param differences quarry.Difference[]
---@return string
function tables.correction_note(analysis, differences)
  if #differences == 1 then return "" end
  if analysis.choices.correction == "none" then
    return "Nothing is corrected for the number of comparisons. "
  end
  local families = differences[#differences].comparison.overall and ""
    or ": the means of all as one family, and the rest as another"
  return ("Intervals and p-values are corrected for being many by Bonferroni's method%s. "):format(families)
end

---@param analysis quarry.Analysis
---@param findings quarry.Findings
---@param differences quarry.Difference[] those to show
---@return quarry.Table
function tables.differences(analysis, findings, differences)
  local header = { "A", "B", "where", "pairs", findings.measure.name .. ", A - B", "p", "A is" }
  local made, unclear = { header = header, rows = {}, labels = 3 }, false
  for index, difference in ipairs(differences) do
    local comparison, estimate = difference.comparison, difference.estimate
    made.rows[index] = {
      comparison.left,
      comparison.right,
      comparison.context == "" and "-" or comparison.context,
      difference.pairs,
      numbers.interval(estimate),
      numbers.p(estimate.p),
      not paired.is_clear(estimate) and "-" or estimate.value > 0 and "higher" or "lower",
    }
    unclear = unclear or estimate.more_seeds ~= nil
  end
  made.note = "Mean differences, paired by seed, with 95% intervals. "
    .. tables.correction_note(analysis, differences)
  if findings.measure.kind == "capture" then
    tables.add_column(
      made,
      "capped at",
      function(index) return numbers.seconds(table.unpack(differences[index].horizons)) end
    )
    made.note = made.note
      .. "Times are capped at the horizon, which is what a chase that was never caught counts as. "
  end
  if unclear then
    tables.add_column(
      made,
      "more seeds",
      function(index) return numbers.seeds(differences[index].estimate.more_seeds) end
    )
    made.note = made.note
      .. "More seeds: enough to make a difference clear four times in five, if it is as large as it seems. "
  end
  if #differences < #findings.differences then
    local form =
      "%d comparisons within single settings are left out: --where picks some, and --format json has all."
    made.note = made.note .. form:format(#findings.differences - #differences)
  end
  return made
end

---@param share quarry.Interval
---@return string
local function share_cell(share)
  local shown = numbers.percent(share.value)
  return share.low and ("%s [%.0f, %.0f]"):format(shown, 100 * share.low, 100 * share.high) or shown
end

---@param measure quarry.Measure
---@param found quarry.Effects
---@return quarry.Table
function tables.effects(measure, found)
  local made, is_grid = { rows = {}, labels = 1 }, found.design == "grid"
  made.header =
    { "effect on " .. measure.name, is_grid and "share of variance" or "alone", is_grid and "p" or "in all" }
  for index, effect in ipairs(found) do
    made.rows[index] =
      { effect.name, share_cell(effect.share), is_grid and numbers.p(effect.p) or share_cell(effect.total) }
  end
  if found.higher then
    table.insert(made.rows, { "three or more together", numbers.percent(found.higher), "-" })
  end
  table.insert(made.rows, { is_grid and "seeds" or "unexplained", numbers.percent(found.rest), "-" })
  made.note = is_grid
      and ("Analysis of variance, paired by seed, over the %d seeds that every combination has. "):format(
        found.seeds
      ) .. "'a x b' is an interaction: the effect of one depends on the other."
    or "Sobol's first-order and total indices, as shares of the variance between the combinations' means, "
      .. "with 95% intervals. They assume that the parameters were sampled independently."
  return made
end

return tables
