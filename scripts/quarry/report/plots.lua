-- The means of one measure against the parameters. A caption is made by the code that draws, from what it drew.
local Axes = require "quarry.report.axes"
local Drawing = require "quarry.report.drawing"
local Labels = require "quarry.report.labels"
local effects = require "quarry.report.effects"
local figure = require "quarry.report.figure"
local measures = require "quarry.report.measures"
local numbers = require "quarry.report.numbers"
local scales = require "quarry.report.scales"
local tables = require "quarry.report.tables"

local plots = { MOST_PANELS = 12 }

local MOST_MARKS, MOST_WHISKERS, MOST_SHIFTED_LEVELS = 1000, 60, 12

---The factor that colours tell apart, if it has few enough levels.
---@param analysis quarry.Analysis
---@return quarry.Factor?
function plots.colouring(analysis)
  return analysis.compare and #analysis.compare.levels <= #Drawing.STYLES and analysis.compare or nil
end

---@param analysis quarry.Analysis
---@param point quarry.Combination
---@return integer rank of its style
function plots.rank_of(analysis, point)
  local factor = plots.colouring(analysis)
  return factor and factor.rank[point.params[factor.name]] or 1
end

---@param factor quarry.Factor?
---@param keys? "marks"|"lines"
---@return quarry.FigureLegend?
function plots.legend(factor, keys)
  return factor and { label = Labels.axis(factor), levels = factor.levels, keys = keys }
end

---@param measure quarry.Measure
---@return string
function plots.mean_label(measure)
  if measure.kind == "caught" then return "Share of runs with a capture" end
  return Labels.axis(measure, measure.kind == "share" and "share of runs with " or "mean ")
end

---An axis for some estimates and their intervals.
---@param measure quarry.Measure
---@param means quarry.Interval[]
---@return quarry.Scale
function plots.value_scale(measure, means)
  local extent, values = measures.is_share(measure) and { 0, 1 } or {}, {}
  for index, mean in ipairs(means) do
    table.move({ mean.low or mean.value, mean.high }, 1, 2, #extent + 1, extent)
    values[index] = mean.value
  end
  return scales.fitting(values).logarithmic and scales.fitting(extent) or scales.linear(extent)
end

---@class quarry.Panel
---@field axis quarry.Factor
---@field members { label: string?, [integer]: integer }

---A panel for each setting of the parameters that are neither the axis nor the colour. When those settings are
---too many, as in a sample of ranges, each parameter instead gets a panel that scatters every combination.
---@param analysis quarry.Analysis
---@return quarry.Panel[]
---@return boolean is_scatter
local function panels_of(analysis)
  local colour, panels = plots.colouring(analysis), {}
  local others = analysis:factors_but(colour)
  local axis = others[1] or colour
  for _, factor in ipairs(others) do
    if factor.numbers and (not axis.numbers or #factor.levels > #axis.levels) then axis = factor end
  end
  local groups = axis and analysis:grouped_by(analysis:factors_but(colour, axis)) or {}
  local is_few = #groups <= 1 or #groups <= plots.MOST_PANELS and #groups < #analysis:grouped_by(others)
  if is_few and not (analysis.settings.tuning and others[1]) then
    for index, group in ipairs(groups) do
      panels[index] = { axis = axis, members = group }
    end
    return panels, false
  end
  for index, factor in ipairs(others) do
    panels[index] = { axis = factor, members = effects.some_of(#analysis.points, MOST_MARKS) }
  end
  return panels, true
end

---@class quarry.Plotted
---@field level string
---@field mean quarry.Interval
---@field hint string

---@param chart quarry.Axes
---@param marks quarry.Plotted[] in order along the axis
---@param style quarry.MarkStyle
---@param look { shift: number?, joined: boolean, whiskers: boolean }
function plots.draw_means(chart, marks, style, look)
  local corners = {}
  for index, mark in ipairs(marks) do
    local level, mean = mark.level, mark.mean
    corners[index] = chart:place(level, mean.value, look.shift)
    if look.whiskers and mean.low and mean.low < mean.high then
      chart:whisker(
        chart:place(level, mean.low, look.shift),
        chart:place(level, mean.high, look.shift),
        style
      )
    end
  end
  if look.joined then chart:line(corners, Drawing.dashed(style)) end
  for index, mark in ipairs(marks) do
    chart:mark(corners[index][1], corners[index][2], style, mark.hint .. ": " .. numbers.interval(mark.mean))
  end
end

---@param analysis quarry.Analysis
---@param panel quarry.Panel
---@param samples quarry.MetricSample[]
---@return table<integer, quarry.Plotted[]> by the rank of their style
local function marks_of(analysis, panel, samples)
  local by_rank = {}
  for _, index in ipairs(panel.members) do
    local point, mean = samples[index].point, samples[index].mean
    local rank, hint = plots.rank_of(analysis, point), analysis.label(point, analysis.factors)
    by_rank[rank] = by_rank[rank] or {}
    if mean then
      table.insert(by_rank[rank], { level = point.params[panel.axis.name], mean = mean, hint = hint })
    end
  end
  return by_rank
end

---@param analysis quarry.Analysis
---@param measure quarry.Measure
---@param panel quarry.Panel the first
---@param is_scatter boolean
---@param has_whiskers boolean
---@return string
local function caption_of(analysis, measure, panel, is_scatter, has_whiskers)
  local what = measures.is_share(measure) and "share" or "mean"
  local parts = {
    ("Each mark is the %s of one combination%s."):format(
      what,
      has_whiskers and ", with its 95% interval" or ""
    ),
  }
  if is_scatter then
    local shown = #panel.members < #analysis.points and ("the same %d of the"):format(#panel.members) or "all"
    local form = "Each panel shows %s %d combinations, so the other parameters vary from mark to mark."
    parts[2] = form:format(shown, #analysis.points)
  end
  if measure.kind == "capture" then
    local has_allowance = has_whiskers and analysis.escapes[measure.metric]
    parts[#parts + 1] = tables.horizon_note(analysis) .. (has_allowance and tables.UNSEEN_ESCAPES or "")
  end
  return table.concat(parts, " ")
end

---@param analysis quarry.Analysis
---@param findings quarry.Findings
---@return quarry.Figure? figure nil if no parameter varies, or no run has a value
function plots.means(analysis, findings)
  local measure, colour, panels, is_scatter = findings.measure, plots.colouring(analysis), panels_of(analysis)
  if not panels[1] then return nil end
  local means, charts, has_intervals = {}, {}, false
  local whiskers = #panels[1].members <= MOST_WHISKERS and not is_scatter
  for _, sample in ipairs(findings.samples) do
    local mean = sample.mean
    means[#means + 1] = mean and (whiskers and mean or { value = mean.value })
    has_intervals = has_intervals or mean ~= nil and mean.low ~= nil and mean.low < mean.high
  end
  if not means[1] then return nil end
  local y, joined = plots.value_scale(measure, means), not is_scatter and panels[1].axis.numbers ~= nil
  local is_keyed = colour and colour ~= panels[1].axis
  for index, panel in ipairs(panels) do
    local series = colour and is_keyed and #panel.axis.levels <= MOST_SHIFTED_LEVELS and #colour.levels or nil
    local frame =
      { x = scales.of_factor(panel.axis), y = y, x_label = Labels.axis(panel.axis), series = series }
    frame.y_label, frame.title, frame.width =
      plots.mean_label(measure), panel.members.label, figure.panel_width(#panels)
    local by_rank = marks_of(analysis, panel, findings.samples)
    charts[index] = Axes.new(frame)
    for rank, style in ipairs(Drawing.STYLES) do
      local shift = series and (rank - (series + 1) / 2) * Axes.SERIES_GAP
      plots.draw_means(
        charts[index],
        by_rank[rank] or {},
        style,
        { shift = shift, joined = joined, whiskers = whiskers }
      )
    end
  end
  return {
    name = measure.name .. "-means",
    title = plots.mean_label(measure):gsub(" %b()$", "") .. " in each combination",
    caption = caption_of(analysis, measure, panels[1], is_scatter, whiskers and has_intervals),
    drawing = figure.arrange(charts, is_keyed and plots.legend(colour, not joined and "marks" or nil) or nil),
  }
end

---In a full grid, the mean at each value of each parameter, over all the settings of the others.
---@param analysis quarry.Analysis
---@param findings quarry.Findings
---@return quarry.Figure?
function plots.main_effects(analysis, findings)
  local measure, rows, all, charts = findings.measure, {}, {}, {}
  for index, factor in ipairs(analysis.factors) do
    local means = effects.marginal_means(analysis, factor, measure, findings.samples)
    if not means then return nil end
    rows[index] = {}
    for rank, level in ipairs(factor.levels) do
      rows[index][rank], all[#all + 1] = { level = level, mean = means[level], hint = level }, means[level]
    end
  end
  local y, width = plots.value_scale(measure, all), figure.panel_width(#rows)
  for index, factor in ipairs(analysis.factors) do
    local x, label = scales.of_factor(factor), plots.mean_label(measure)
    charts[index] = Axes.new { x = x, y = y, x_label = Labels.axis(factor), y_label = label, width = width }
    plots.draw_means(
      charts[index],
      rows[index],
      Drawing.STYLES[1],
      { joined = factor.numbers ~= nil, whiskers = true }
    )
  end
  local caption = "Each mark is the mean over every setting of the other parameters"
    .. (all[1].low and ", with its 95% interval over the seeds. " or ". ")
  local horizon = measure.kind == "capture"
    and ("Times are capped at %s s."):format(numbers.number((analysis:horizon_range())))
  return {
    name = measure.name .. "-main-effects",
    title = "Main effects on " .. measure.label,
    caption = caption .. (horizon or ""),
    drawing = figure.arrange(charts),
  }
end

return plots
