-- Plots with a row for each thing: distributions, paired differences, and the effects of the parameters.
local Axes = require "quarry.report.axes"
local Drawing = require "quarry.report.drawing"
local Labels = require "quarry.report.labels"
local estimates = require "quarry.statistics.estimates"
local figure = require "quarry.report.figure"
local numbers = require "quarry.report.numbers"
local paired = require "quarry.statistics.paired"
local plots = require "quarry.report.plots"
local scales = require "quarry.report.scales"
local tables = require "quarry.report.tables"

local row_plots = {}

local MOST_BOXES, MOST_DOTS = 40, 12

---@param chart quarry.Axes
---@param row integer
---@param sorted number[]
---@param style quarry.MarkStyle
---@return integer outliers the most on one side
local function draw_box(chart, row, sorted, style)
  local low_fence, high_fence = estimates.fences(sorted)
  local first, last, solid = 1, #sorted, Drawing.solid(style)
  while sorted[first] < low_fence do
    first = first + 1
  end
  while sorted[last] > high_fence do
    last = last - 1
  end
  local function quantile(share) return chart:place(estimates.quantile(sorted, share), row) end
  local left, middle, right = quantile(0.25), quantile(0.5), quantile(0.75)
  chart:line({ chart:place(sorted[first], row), left }, solid)
  chart:line({ right, chart:place(sorted[last], row) }, solid)
  local box = '<rect x="%.1f" y="%.1f" width="%.1f" height="12" fill="%s" fill-opacity=".25" stroke="%s"/>'
  chart:add(box, left[1], left[2] - 6, right[1] - left[1], style.colour, style.colour)
  chart:add(
    '<path d="M%.1f %.1fv14" stroke="%s" stroke-width="2.5"/>',
    middle[1],
    middle[2] - 7,
    style.colour
  )
  for index, value in ipairs(sorted) do
    if index < first and index <= MOST_DOTS or index > last and index > #sorted - MOST_DOTS then
      chart:add('<circle cx="%.1f" cy="%.1f" r="2.5" %s/>', chart:place(value, row)[1], middle[2], solid)
    end
  end
  return math.max(first - 1, #sorted - last)
end

---Box plots: one for each combination, or for each colour when those are too many.
---@param analysis quarry.Analysis
---@param findings quarry.Findings
---@return quarry.Figure?
function row_plots.boxes(analysis, findings)
  local samples, measure = findings.samples, findings.measure
  local groups =
    analysis:grouped_by(#samples > MOST_BOXES and { plots.colouring(analysis) } or analysis.factors)
  local labels, lists, extent, outliers = {}, {}, {}, 0
  for row, group in ipairs(groups) do
    local list = {}
    for _, index in ipairs(group) do
      table.move(samples[index].sorted, 1, #samples[index].sorted, #list + 1, list)
    end
    if group[2] then table.sort(list) end
    labels[row], lists[row] = group.label == "" and "all runs" or group.label, list
    table.move({ list[1], list[#list] }, 1, 2, #extent + 1, extent)
  end
  if not extent[1] then return nil end
  local chart = Axes.of_rows(labels, scales.fitting(extent), Labels.axis(measure))
  for row, list in ipairs(lists) do
    local style = Drawing.STYLES[plots.rank_of(analysis, analysis.points[groups[row][1]])]
    if list[1] then outliers = math.max(outliers, draw_box(chart, row, list, style)) end
  end
  local caption = "A box spans the middle half of the runs, with a bar at the median. "
    .. "Its lines reach the furthest runs within 1.5 box lengths."
    .. (outliers > 0 and " Circles are the runs beyond." or "")
    .. (outliers > MOST_DOTS and (" Only the furthest %d on each side are drawn."):format(MOST_DOTS) or "")
    .. (#groups < #samples and " A row pools several combinations." or "")
  return {
    name = measure.name .. "-distribution",
    title = "Distribution of " .. measure.label,
    caption = caption,
    drawing = chart,
  }
end

---@param analysis quarry.Analysis
---@param measure quarry.Measure
---@param differences quarry.Difference[]
---@return quarry.Figure
function row_plots.differences(analysis, measure, differences)
  local labels, extent, style = {}, { 0 }, Drawing.STYLES[1]
  for row, difference in ipairs(differences) do
    local comparison, estimate = difference.comparison, difference.estimate
    local context = comparison.context == "" and "" or (" (%s)"):format(comparison.context)
    labels[row] = ("%s − %s%s"):format(comparison.left, comparison.right, context)
    table.move({ estimate.low or estimate.value, estimate.high }, 1, 2, #extent + 1, extent)
  end
  local chart = Axes.of_rows(labels, scales.linear(extent), Labels.axis(measure, "difference in "))
  chart:add(
    '<path d="M%.1f %.1fv%.1f" stroke="#555" stroke-dasharray="3 3"/>',
    chart:place(0, 1)[1],
    chart.top,
    chart.down
  )
  for row, difference in ipairs(differences) do
    local estimate = difference.estimate
    local x, y = table.unpack(chart:place(estimate.value, row))
    if estimate.low then
      chart:whisker(chart:place(estimate.low, row), chart:place(estimate.high, row), style)
    end
    chart:mark(x, y, style, labels[row] .. ": " .. numbers.interval(estimate), not paired.is_clear(estimate))
  end
  local caption = "Mean differences, paired by seed, with 95% intervals. "
    .. "A mark is filled when the difference is clear: p is below 0.05, and the interval leaves out zero. "
    .. tables.correction_note(analysis, differences)
  return {
    name = measure.name .. "-differences",
    title = "Differences in " .. measure.label,
    caption = caption,
    drawing = chart,
  }
end

---@param chart quarry.Axes
---@param row integer
---@param effect quarry.Effect
local function draw_indices(chart, row, effect)
  for rank, index in ipairs { effect.share, effect.total } do
    local function place(share)
      local point = chart:place(100 * share, row)
      return { point[1], point[2] + (rank - 1.5) * 9 }
    end
    chart:whisker(place(index.low), place(index.high), Drawing.STYLES[rank])
    chart:mark(
      place(index.value)[1],
      place(index.value)[2],
      Drawing.STYLES[rank],
      numbers.percent(index.value)
    )
  end
end

---@param measure quarry.Measure
---@param found quarry.Effects
---@return quarry.Figure
function row_plots.effects(measure, found)
  local labels, extent, is_grid = {}, { 0 }, found.design == "grid"
  for row, effect in ipairs(found) do
    labels[row], extent[row + 1] =
      effect.label, 100 * (effect.total and effect.total.high or effect.share.value)
  end
  local frame =
    { x = scales.linear(extent), y = scales.rows(labels), rows = true, series = not is_grid and 4 or nil }
  frame.x_label = ("Share of the variance in %s (%%)"):format(measure.label)
  local chart = Axes.new(frame)
  for row, effect in ipairs(found) do
    if is_grid then
      chart:bar(row, { value = 100 * effect.share.value }, Drawing.STYLES[#effect.factors])
    else
      draw_indices(chart, row, effect)
    end
  end
  local legend =
    { label = "", levels = { "alone (first order)", "with its interactions (total)" }, keys = "marks" }
  local form = is_grid
      and "Main effects, and interactions (×). Differences between seeds make up another %s."
    or "Sobol's indices, with 95%% intervals. Noise, and whatever the fit missed, make up another %s."
  return {
    name = measure.name .. "-effects",
    title = "Which parameter matters for " .. measure.label,
    caption = form:format(numbers.percent(found.rest)),
    drawing = figure.arrange({ chart }, not is_grid and legend or nil),
  }
end

return row_plots
