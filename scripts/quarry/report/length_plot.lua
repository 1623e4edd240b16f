-- The figure of `quarry bench --plot`: what a query costs each solver, by the length of its path.
local Axes = require "quarry.report.axes"
local Drawing = require "quarry.report.drawing"
local estimates = require "quarry.statistics.estimates"
local figure = require "quarry.report.figure"
local scales = require "quarry.report.scales"

local MOST_BINS, FEWEST_IN_A_BIN, LOGARITHMIC_RATIO = 16, 5, 30

local QUANTITIES = {
  { label = "Time of a query (µs)", of = function(answer) return answer.seconds * 1e6 end },
  { label = "Nodes expanded", of = function(answer) return answer.expanded end },
}

---Queries that have a path, in order of length, in bins of equal count.
---@param trial quarry.Trial
---@return quarry.BenchAnswer[][]
local function bins_of(trial)
  local answers, bins = {}, {}
  for _, answer in ipairs(trial.answers) do
    answers[#answers + 1] = answer.row.length < math.huge and answer or nil
  end
  table.sort(answers, function(a, b) return a.row.length < b.row.length end)
  local count = math.max(math.min(#answers, 2), math.min(MOST_BINS, #answers // FEWEST_IN_A_BIN))
  for bin = 1, count do
    bins[bin] = table.move(answers, (bin - 1) * #answers // count + 1, bin * #answers // count, 1, {})
  end
  return bins
end

---@param bin quarry.BenchAnswer[]
---@param quantity fun(answer: quarry.BenchAnswer): number
---@return { length: number, low: number, median: number, high: number }
local function quartiles_of(bin, quantity)
  local values = {}
  for index, answer in ipairs(bin) do
    values[index] = quantity(answer)
  end
  table.sort(values)
  local low, median, high =
    estimates.quantile(values, 0.25), estimates.quantile(values, 0.5), estimates.quantile(values, 0.75)
  return { length = bin[(#bin + 1) // 2].row.length, low = low, median = median, high = high }
end

---@param binned quarry.BenchAnswer[][][] for each solver
---@param quantity { label: string, of: function }
---@return quarry.Axes
local function chart_of(binned, quantity)
  local curves, lengths, extent = {}, { 0 }, {}
  for rank, bins in ipairs(binned) do
    curves[rank] = {}
    for index, bin in ipairs(bins) do
      local point = quartiles_of(bin, quantity.of)
      curves[rank][index], lengths[#lengths + 1] = point, point.length
      table.move({ point.low, point.high }, 1, 2, #extent + 1, extent)
    end
  end
  local frame =
    { x = scales.linear(lengths), y = scales.fitting(extent, LOGARITHMIC_RATIO), y_label = quantity.label }
  frame.x_label, frame.width = "Published path length (cells)", figure.panel_width(#QUANTITIES)
  local chart = Axes.new(frame)
  for rank, curve in ipairs(curves) do
    local style, line, band = Drawing.STYLES[rank], {}, {}
    for index, point in ipairs(curve) do
      line[index] = chart:place(point.length, point.median)
      band[index], band[2 * #curve + 1 - index] =
        chart:place(point.length, point.high), chart:place(point.length, point.low)
      chart:mark(line[index][1], line[index][2], style, ("%.4g"):format(point.median))
    end
    chart:line(band, ('fill="%s" fill-opacity=".12"'):format(style.colour))
    chart:line(line, Drawing.dashed(style))
  end
  return chart
end

---Each row of charts has as many solvers as there are styles.
---@param trials quarry.Trial[] one for each solver, with its answers
---@return string svg
return function(trials)
  local whole = Drawing.new(0, 0)
  for first = 1, math.max(#trials, 1), #Drawing.STYLES do
    local binned, legend, charts = {}, { label = "Median and middle half", levels = {} }, {}
    for rank, trial in ipairs { table.unpack(trials, first, first + #Drawing.STYLES - 1) } do
      binned[rank], legend.levels[rank] = bins_of(trial), trial.solver
    end
    for index, quantity in ipairs(QUANTITIES) do
      charts[index] = chart_of(binned, quantity)
    end
    whole:include(figure.arrange(charts, legend), 0, whole.height)
  end
  return whole:standalone("The cost of a query, by the length of its path")
end
