-- Which metrics an analysis shows, and what kind of thing each is.
local choices = require "quarry.report.choices"
local errors = require "quarry.errors"
local escape = require "quarry.escape"
local is_built_in = require("quarry.world.metrics").is_built_in
local names = require "quarry.names"

local measures = {}

---@class quarry.Measure
---@field name string
---@field metric string the metric that it is made from
---@field kind "number"|"share"|"text"|"capture"|"caught" the last two are the time and the fact of a capture
---@field label string
---@field unit? string
---@field support quarry.Support
---@field count? integer the runs that have a value
---@field constant? number|string that value as it is stored, if it is the same in all of them

local CAPTURE, MOST_OWN_HEADLINES = "capture_time", 6

---@param analysis quarry.Analysis
---@param metric string
---@return quarry.Measure
function measures.of(analysis, metric)
  local query = [[SELECT min(value), max(value), count(value), min(boolean), min(typeof(value) = 'integer')
    FROM metrics WHERE name = ?]]
  local least, most, count, all_boolean, all_whole = analysis.store.db:first(query, metric)
  local has_text = type(most) == "string" -- which SQLite sorts above every number
  local signed = type(least) == "number" and least < 0
  local kind = has_text and "text"
    or all_boolean == 1 and "share"
    or metric:match("[^.]*$") == CAPTURE and not signed and "capture"
    or "number"
  local label, unit = analysis.labels:of_metric(metric)
  local support = { signed = signed, counts = all_whole == 1 and most > 0 }
  return {
    name = metric,
    metric = metric,
    kind = kind,
    label = label,
    unit = unit,
    support = support,
    count = count,
    constant = least == most and least or nil,
  }
end

---@param analysis quarry.Analysis
---@param list quarry.Measure[]
---@param metric string
local function add(analysis, list, metric)
  list[#list + 1] = measures.of(analysis, metric)
  if metric == CAPTURE and list[#list].kind == "capture" then
    local name = "share caught"
    list[#list + 1] = { name = name, metric = metric, kind = "caught", label = name, support = {} }
  end
end

---@param measure quarry.Measure
---@return boolean
function measures.is_share(measure) return measure.kind == "share" or measure.kind == "caught" end

---@param measure quarry.Measure
---@return boolean
function measures.has_horizon(measure) return measure.kind == "capture" or measure.kind == "caught" end

---What a capture counts for.
---@param measure quarry.Measure of the time or the fact of a capture
---@param time number infinite for none
---@param horizon number
---@return number
function measures.restrict(measure, time, horizon)
  if measure.kind == "caught" then return time <= horizon and 1 or 0 end
  return time < horizon and time or horizon
end

---The time of capture, and the scenario's own metrics or, if it has none, a few of the engine's.
---@param metrics string[]
---@param present table<string, boolean>
---@return string[]
local function usual_headlines(metrics, present)
  local own = {}
  for _, name in ipairs(metrics) do
    if #own < MOST_OWN_HEADLINES and not name:find("^wall_") and not is_built_in(name) then
      own[#own + 1] = name
    end
  end
  for _, name in
    ipairs(own[1] and {} or { present[CAPTURE] and "replans" or "catches", "expansions", "distance" })
  do
    own[#own + 1] = present[name] and name or nil
  end
  if present[CAPTURE] then table.insert(own, 1, CAPTURE) end
  return own
end

---@param name string
---@param metrics string[] those that there are
---@param is_series boolean
---@return string
function measures.why_missing(name, metrics, is_series)
  if not is_series then return names.unknown("metric", name, metrics) end
  return ("'%s' is a time series, which the report plots anyway; world:record makes a metric"):format(name)
end

---@param analysis quarry.Analysis
---@param asked string[]
---@return quarry.Measure[] headlines
---@return quarry.Measure[] others
function measures.choose(analysis, asked)
  local metrics, left, headlines, others = analysis.store:metric_names(), {}, {}, {}
  for _, name in ipairs(metrics) do
    left[name] = true
  end
  local chosen = choices.listed(asked, analysis.settings.metrics)
  for _, name in ipairs(chosen[1] and chosen or usual_headlines(metrics, left)) do
    if left[name] or name == CAPTURE and left[name] == nil then
      add(analysis, headlines, name)
    elseif left[name] == nil and metrics[1] then
      local is_series = analysis.store.db:first("SELECT 1 FROM samples WHERE name = ? LIMIT 1", name) ~= nil
      local cause = measures.why_missing(name, metrics, is_series)
      if asked[1] then errors.refuse("%s", cause) end
      io.stderr:write("quarry: left out of the summary: ", escape.line(cause), "\n")
    end
    left[name] = false
  end
  for _, name in ipairs(metrics) do
    if left[name] then add(analysis, others, name) end
  end
  return headlines, others
end

return measures
