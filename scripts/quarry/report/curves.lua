-- Plots over simulated time: Kaplan-Meier curves of the chases, and the mean of each time series.
local Axes = require "quarry.report.axes"
local Drawing = require "quarry.report.drawing"
local Labels = require "quarry.report.labels"
local estimates = require "quarry.statistics.estimates"
local figure = require "quarry.report.figure"
local plots = require "quarry.report.plots"
local scales = require "quarry.report.scales"
local survival = require "quarry.statistics.survival"

local curves = {}

local MOST_STEPS, BINS, FEWEST_FOR_A_BAND = 400, 60, 4

---@class quarry.Curve
---@field rank integer of its style
---@field members integer[] indices of the combinations whose runs it gathers
---@field [integer] quarry.SurvivalStep

---@class quarry.CurvePanels
---@field pooled boolean some curve gathers several combinations
---@field [integer] { title: string, [integer]: quarry.Curve }

---A panel for each setting of the other parameters, and in it a curve for each colour. When the settings are too
---many they are pooled. Pooled runs share seeds, so they are not independent, and their curves get no band.
---@param analysis quarry.Analysis
---@return quarry.CurvePanels
local function lay_out(analysis)
  local groups = analysis:grouped_by(analysis:factors_but(plots.colouring(analysis)))
  local panels = { pooled = #groups > plots.MOST_PANELS }
  for number, group in ipairs(panels.pooled and analysis:grouped_by {} or groups) do
    local panel, by_rank = { title = group.label }, {}
    for _, index in ipairs(group) do
      local rank = plots.rank_of(analysis, analysis.points[index])
      if not by_rank[rank] then
        by_rank[rank] = { rank = rank, members = {} }
        panel[#panel + 1] = by_rank[rank]
      end
      table.insert(by_rank[rank].members, index)
    end
    panels[number] = panel
  end
  return panels
end

---@param chart quarry.Axes
---@param curve quarry.Curve
---@param has_band boolean
local function draw_curve(chart, curve, has_band)
  local style, line, band = Drawing.STYLES[curve.rank], {}, {}
  for index, point in ipairs(curve) do
    line[index] = chart:place(point.time, point.value)
    if point.low and has_band then
      table.insert(band, chart:place(point.time, point.high))
      table.insert(band, 1, chart:place(point.time, point.low))
    end
  end
  chart:line(band, ('fill="%s" fill-opacity=".12"'):format(style.colour))
  chart:line(line, Drawing.dashed(style))
  if line[1] then chart:mark(line[#line][1], line[#line][2], style, ("%.4g"):format(curve[#curve].value)) end
end

---@param analysis quarry.Analysis
---@param panels quarry.CurvePanels
---@param last_time number
---@param label string
---@param extent number[] values that the axis must cover
---@return quarry.Drawing
local function draw(analysis, panels, last_time, label, extent)
  local charts, x, y, width =
    {}, scales.linear { 0, last_time }, scales.linear(extent), figure.panel_width(#panels)
  for index, panel in ipairs(panels) do
    charts[index] = Axes.new {
      x = x,
      y = y,
      x_label = "Simulated time (s)",
      y_label = label,
      title = panel.title,
      width = width,
    }
    for _, curve in ipairs(panel) do
      draw_curve(charts[index], curve, not panels.pooled)
    end
  end
  return figure.arrange(charts, plots.legend(plots.colouring(analysis)))
end

---@param panels quarry.CurvePanels
---@return string
local function band_note(panels)
  return panels.pooled
      and "Each curve pools many combinations, which share their seeds, so it has no interval."
    or "Bands are 95% intervals, each for its own moment."
end

---A chase that the script ended is known to have had no capture up to the horizon, so it is not censored sooner.
---@param curve quarry.Curve
---@param samples quarry.MetricSample[]
---@param last_time number
local function fill_survival(curve, samples, last_time)
  local chases = {}
  for _, index in ipairs(curve.members) do
    for at, capture in ipairs(samples[index].captures) do
      chases[#chases + 1] = { time = samples[index].values[at], caught = capture < math.huge }
    end
  end
  local steps = chases[1] and survival.kaplan_meier(chases) or {}
  for index, step in ipairs(steps) do
    local before = curve[#curve]
    -- Steps too close to be told apart are drawn as one.
    local later = steps[index + 1]
    if not (before and later) or later.time - before.time > last_time / MOST_STEPS then
      curve[#curve + 1] = before
        and { time = step.time, value = before.value, low = before.low, high = before.high }
      curve[#curve + 1] = step
    end
  end
end

---@param analysis quarry.Analysis
---@param findings quarry.Findings of the time of capture
---@return quarry.Figure
function curves.survival(analysis, findings)
  local panels, last_time = lay_out(analysis), 0
  for _, sample in ipairs(findings.samples) do
    last_time = math.max(last_time, math.min(sample.sorted[#sample.sorted] or 0, sample.point.horizon))
  end
  for _, panel in ipairs(panels) do
    for _, curve in ipairs(panel) do
      fill_survival(curve, findings.samples, last_time)
    end
  end
  return {
    name = findings.measure.name .. "-survival",
    title = "Kaplan-Meier curves of " .. findings.measure.label,
    caption = "A curve falls at each capture, so a lower one means sooner captures. A run that ended with none stays "
      .. "uncaught up to its horizon. "
      .. band_note(panels),
    drawing = draw(analysis, panels, last_time, "Share not yet caught", { 0, 1 }),
  }
end

---Each run counts once in a slice of time, by the mean of its samples there.
---@param analysis quarry.Analysis
---@param curve quarry.Curve
---@param name string
---@param support quarry.Support
local function fill_series(analysis, curve, name, support)
  local slices, width = {}, math.max(analysis.horizons.longest, 1e-9) / BINS
  local query = [[SELECT CAST(min(max(time / ?3, 0), ?4) AS INTEGER) AS slice, avg(time), avg(value)
    FROM plan CROSS JOIN samples USING (run) WHERE point = ?1 AND name = ?2 AND abs(value + 0.0) < 1e300
    GROUP BY seed, slice]]
  for _, index in ipairs(curve.members) do
    for bin, time, value in analysis.store.db:rows(query, analysis.points[index].id, name, width, BINS) do
      slices[bin] = slices[bin] or { sums = estimates.sums(), time = 0.0 }
      slices[bin].time = slices[bin].time + time
      estimates.add(slices[bin].sums, value)
    end
  end
  for bin = 0, BINS do
    local sums = slices[bin] and slices[bin].sums
    if sums then
      local mean = estimates.mean_of(sums, support)
      -- The interval of two or three runs is so wide that it would flatten the plot.
      local step = sums.count >= FEWEST_FOR_A_BAND and mean or { value = mean.value } --[[@as table]]
      step.time = slices[bin].time / sums.count
      curve[#curve + 1] = step
    end
  end
end

---@param analysis quarry.Analysis
---@param name string
---@return quarry.Figure
function curves.series(analysis, name)
  local panels, extent, label, unit = lay_out(analysis), {}, analysis.labels:of_parameter(name)
  local signed = analysis.store.db:first("SELECT 1 FROM samples WHERE name = ? AND value < 0 LIMIT 1", name)
    ~= nil
  local has_bands, last_time = false, 0
  for _, panel in ipairs(panels) do
    for _, curve in ipairs(panel) do
      fill_series(analysis, curve, name, { signed = signed })
      for _, step in ipairs(curve) do
        local has_band = step.low and not panels.pooled
        table.move(has_band and { step.low, step.high } or { step.value }, 1, 2, #extent + 1, extent)
        has_bands, last_time = has_bands or step.low ~= nil, math.max(last_time, step.time)
      end
    end
  end
  return {
    name = name .. "-over-time",
    title = Labels.capital(label) .. " over time",
    caption = "The mean of the runs that took a sample at each time, which leaves out those that had ended. "
      .. (has_bands and band_note(panels) or ""),
    drawing = draw(analysis, panels, last_time, Labels.axis({ label = label, unit = unit }, "mean "), extent),
  }
end

return curves
