-- A results file as combinations, each with a sample of every metric. It only reads, and runs nothing.
local Horizons = require "quarry.results.horizons"
local Labels = require "quarry.report.labels"
local choices = require "quarry.report.choices"
local errors = require "quarry.errors"
local estimates = require "quarry.statistics.estimates"
local json = require "quarry.json"
local measures = require "quarry.report.measures"
local names = require "quarry.names"
local results = require "quarry.results"
local vectors = require "quarry.statistics.vectors"

---@class quarry.Combination
---@field id integer
---@field values table<string, quarry.Value> of every parameter
---@field params table<string, string> each varied parameter's value, as it is shown
---@field runs integer
---@field failed integer
---@field horizon number the seconds that a chase counts for if it is never caught

---@class quarry.Factor a parameter that varies
---@field name string
---@field label string
---@field unit? string
---@field levels string[] as they are shown: numbers in order, then anything else as it came
---@field rank table<string, integer> by level
---@field values table<string, quarry.Value> by level
---@field numbers? table<string, number> the same, when all are finite numbers

---@class quarry.Digest one measure of one combination, over its runs that succeeded
---@field point quarry.Combination
---@field count integer values; a chase that was never caught has the horizon
---@field absent integer runs with no finite value, or with no capture by the horizon
---@field mean? quarry.Interval
---@field texts table<string, integer> how often each came, when the measure is text

---@class quarry.MetricSample : quarry.Digest
---@field values any[] in order of seed
---@field sorted number[] there, a chase that was never caught is infinite
---@field seeds integer[]
---@field runs integer[]
---@field captures number[] for a measure of captures, their times: infinite for none
---@field median? quarry.Interval

---@class quarry.Analysis
---@field store quarry.Results
---@field settings table<string, any>
---@field choices quarry.Choices
---@field labels quarry.Labels
---@field horizons quarry.Horizons
---@field factors quarry.Factor[]
---@field points quarry.Combination[] those that have runs, in order of their values
---@field omitted integer combinations beyond `most_points`
---@field headlines quarry.Measure[]
---@field others quarry.Measure[]
---@field compare? quarry.Factor
---@field escapes table<string, boolean> by metric: whether any run of the sweep lacks that capture
---@field succeeded table<quarry.Combination, table> what `runs_of` has given
local Analysis = {}
Analysis.__index = Analysis

---@return fun(values: table<string, quarry.Value>): boolean
function Analysis:filter()
  local wanted, known = {}, self.store:param_names()
  for name, text in choices.each_setting(self.choices.where, "where") do
    if not self.store.db:first("SELECT 1 FROM params WHERE name = ?", name) then
      errors.refuse("%s", names.unknown("parameter", name, known))
    end
    wanted[name] = wanted[name] or {}
    table.insert(wanted[name], text)
  end
  return function(values)
    for name, texts in next, wanted do
      local named = false
      for _, text in ipairs(texts) do
        named = named or choices.is_named(values[name], text)
      end
      if not named then return false end
    end
    return true
  end
end

function Analysis:load_points()
  local keeps, most, seen = self:filter(), self.choices.most_points or math.maxinteger, false
  local query = [[SELECT point, count(*), count(*) FILTER (WHERE status <> 'ok')
    FROM plan JOIN runs USING (run) GROUP BY point ORDER BY point]]
  for id, runs, failed in self.store.db:rows(query) do
    local values = #self.points < most and self.store:params(id)
    if not values then
      self.omitted = self.omitted + 1
    elseif keeps(values) then
      self.points[#self.points + 1] = {
        id = id,
        values = values,
        params = {},
        runs = runs,
        failed = failed,
        horizon = self.horizons:of(id),
      }
    end
    seen = true
  end
  if seen and not self.points[1] then
    errors.refuse("no combination in %s has %s", self.store.file, table.concat(self.choices.where, " and "))
  end
end

---@param value quarry.Value
---@return string
local function level_of(value)
  if type(value) ~= "number" then return tostring(value) end
  return value == value and json.number(value) or "nan"
end

---@param name string
---@return quarry.Factor
function Analysis:load_factor(name)
  local levels, rank, values, all_finite = {}, {}, {}, true
  for _, point in ipairs(self.points) do
    local value = point.values[name]
    local level = level_of(value)
    point.params[name] = level
    if not rank[level] then
      levels[#levels + 1] = level
      rank[level], values[level] = #levels, value
    end
    all_finite = all_finite and type(value) == "number" and value - value == 0
  end
  local function number_of(level)
    local value = values[level]
    return value == false and 0 or value == true and 1 or value and value == value and tonumber(value) or nil
  end
  table.sort(levels, function(a, b)
    local first, second = number_of(a), number_of(b)
    if first == second then return rank[a] < rank[b] end
    return first ~= nil and (second == nil or first < second)
  end)
  for place, level in ipairs(levels) do
    rank[level] = place
  end
  local label, unit = self.labels:of_parameter(name)
  local numbers = all_finite and values or nil
  return {
    name = name,
    label = label,
    unit = unit,
    levels = levels,
    rank = rank,
    values = values,
    numbers = numbers,
  }
end

function Analysis:load_factors()
  local query = "SELECT name FROM params GROUP BY name HAVING min(value) <> max(value) ORDER BY name"
  local is_filtered = (self.choices.where or {})[1] ~= nil
  for _, name in ipairs(self.store.db:list(query)) do
    local factor = self:load_factor(tostring(name))
    if factor.levels[2] or not is_filtered then self.factors[#self.factors + 1] = factor end
  end
  table.sort(self.points, function(a, b)
    for _, factor in ipairs(self.factors) do
      local first, second = factor.rank[a.params[factor.name]], factor.rank[b.params[factor.name]]
      if first ~= second then return first < second end
    end
    return a.id < b.id
  end)
end

---Unless one is named, it is the first parameter that is not a number, or else the one with the fewest values.
function Analysis:choose_compared()
  local asked, varied, least = self.choices.compare, {}, math.huge
  for index, factor in ipairs(self.factors) do
    varied[index] = factor.name
    local score = factor.name == (asked or self.settings.compare) and -1
      or factor.numbers and #factor.levels
      or 0
    if score < least then
      self.compare, least = factor, score
    end
  end
  if asked and least >= 0 then errors.refuse("%s", names.unknown("varied parameter", asked, varied)) end
end

---@param store quarry.Results
---@param chosen quarry.Choices
---@return quarry.Analysis
function Analysis.new(store, chosen)
  local self = setmetatable({ store = store, choices = chosen, settings = store:settings() }, Analysis)
  self.factors, self.points, self.omitted, self.escapes, self.succeeded = {}, {}, 0, {}, {}
  self.labels = Labels.new(self.settings, chosen)
  self.horizons = Horizons.new(store, chosen.horizon or tonumber(self.settings.horizon))
  self:load_points()
  self:load_factors()
  self.headlines, self.others = measures.choose(self, chosen.metric or {})
  self:choose_compared()
  return self
end

---In a sweep where some chase was never caught, or caught too late, one might also have been where none was.
---@param measure quarry.Measure
---@param horizon number
---@return quarry.Support
function Analysis:support(measure, horizon)
  if measure.kind ~= "capture" then return measure.support end
  if self.escapes[measure.metric] == nil then
    local query = [[SELECT 1 FROM runs LEFT JOIN metrics ON name = ? AND metrics.run = runs.run
      WHERE status = 'ok' AND (value <= ?) IS NOT TRUE LIMIT 1]]
    self.escapes[measure.metric] = self.store.db:first(query, measure.metric, self.horizons.asked or 1e308)
      ~= nil
  end
  return { horizon = self.escapes[measure.metric] and horizon or nil }
end

---@alias quarry.Visitor fun(value: any, seed: integer, run: integer, capture: number?)

---@param measure quarry.Measure
---@param point quarry.Combination
---@param rows fun(): integer?, integer, any, integer gives a run, its seed, and its value as that is stored
---@param visit? quarry.Visitor
---@return quarry.Digest
function Analysis:digest_rows(measure, point, rows, visit)
  local sums, texts, count, absent, kind = estimates.sums(), {}, 0, 0, measure.kind
  local has_horizon = measures.has_horizon(measure)
  for run, seed, value, boolean in rows do
    if kind == "text" then
      value = value and level_of(results.decode(value, boolean))
    elseif value then
      value = value - value == 0 and value + 0.0 or nil
    end
    local time = value --[[@as number?]]
    local capture = has_horizon and (time and time <= point.horizon and time or math.huge) or nil
    if not value or capture == math.huge then absent = absent + 1 end
    if capture then value = measures.restrict(measure, capture, point.horizon) end
    if value then
      count = count + 1
      if kind == "text" then
        texts[value] = (texts[value] or 0) + 1
      else
        estimates.add(sums, value --[[@as number]])
      end
      if visit then visit(value, seed, run, capture) end
    end
  end
  local mean = sums.count > 0 and estimates.mean_of(sums, self:support(measure, point.horizon)) or nil
  if mean and measures.is_share(measure) then
    mean = estimates.share(math.floor(mean.value * count + 0.5), count)
  end
  return { point = point, count = count, absent = absent, mean = mean, texts = texts }
end

---It keeps no values, so its memory does not grow with the runs.
---@param measure quarry.Measure
---@param point quarry.Combination
---@param visit? quarry.Visitor in order of seed
---@param first_seed? integer leaves out the runs with lower ones
---@return quarry.Digest
function Analysis:digest(measure, point, visit, first_seed)
  local query = [[SELECT plan.run, seed, value, boolean FROM plan CROSS JOIN runs USING (run)
    LEFT JOIN metrics ON name = ? AND metrics.run = plan.run
    WHERE point = ? AND seed >= ? AND status = 'ok' ORDER BY seed]]
  local rows = self.store.db:rows(query, measure.metric, point.id, first_seed or math.mininteger)
  return self:digest_rows(measure, point, rows, visit)
end

---@param point quarry.Combination
---@return { runs: integer[], seeds: integer[] } succeeded in order of seed
function Analysis:runs_of(point)
  if self.succeeded[point] then return self.succeeded[point] end
  local runs, seeds = {}, {}
  local query =
    "SELECT run, seed FROM plan CROSS JOIN runs USING (run) WHERE point = ? AND status = 'ok' ORDER BY seed"
  for run, seed in self.store.db:rows(query, point.id) do
    runs[#runs + 1], seeds[#seeds + 1] = run, seed
  end
  self.succeeded[point] = { runs = runs, seeds = seeds }
  return self.succeeded[point]
end

---@param measure quarry.Measure
---@param point quarry.Combination
---@param stored table<integer, any> the metric, by run
---@param booleans table<integer, integer> the same
---@return quarry.MetricSample
function Analysis:sample(measure, point, stored, booleans)
  local values, sorted, seeds, runs, captures, own, place = {}, {}, {}, {}, {}, self:runs_of(point), 0
  local function rows()
    place = place + 1
    local run = own.runs[place]
    return run, own.seeds[place], stored[run], booleans[run]
  end
  local sample = self:digest_rows(measure, point, rows, function(value, seed, run, capture)
    local at = #values + 1
    values[at], sorted[at], seeds[at], runs[at], captures[at] = value, capture or value, seed, run, capture
  end) --[[@as quarry.MetricSample]]
  sample.values, sample.sorted, sample.seeds, sample.runs, sample.captures =
    values, sorted, seeds, runs, captures
  if sample.mean and not measures.is_share(measure) then
    table.sort(sorted)
    sample.median = estimates.median(sorted)
  end
  return sample
end

---Reading the metric in one pass is much quicker than looking up each run's value.
---@param measure quarry.Measure
---@return quarry.MetricSample[] one for each of `points`
function Analysis:samples(measure)
  local stored, booleans = {}, {}
  for run, value, boolean in
    self.store.db:rows("SELECT run, value, boolean FROM metrics WHERE name = ?", measure.metric)
  do
    stored[run], booleans[run] = value, boolean == 1 and 1 or nil
  end
  return vectors.of(
    #self.points,
    function(index) return self:sample(measure, self.points[index], stored, booleans) end
  )
end

---The shortest and the longest horizon among some combinations.
---@param members? integer[] indices into `points`; all by default
---@return number
---@return number
function Analysis:horizon_range(members)
  local least, most = math.huge, 0
  for at = 1, #(members or self.points) do
    local horizon = self.points[members and members[at] or at].horizon
    least, most = math.min(least, horizon), math.max(most, horizon)
  end
  return least, most
end

---The factors but for some.
---@param first? quarry.Factor
---@param second? quarry.Factor
---@return quarry.Factor[]
function Analysis:factors_but(first, second)
  local kept = {}
  for _, factor in ipairs(self.factors) do
    if factor ~= first and factor ~= second then kept[#kept + 1] = factor end
  end
  return kept
end

---@param point quarry.Combination
---@param factors quarry.Factor[]
---@return string such as "guards=5, solver=astar"
function Analysis.label(point, factors)
  local parts = {}
  for index, factor in ipairs(factors) do
    parts[index] = factor.name .. "=" .. point.params[factor.name]
  end
  return table.concat(parts, ", ")
end

---Gathers the combinations that agree on some factors, in the order in which they come.
---@param factors quarry.Factor[]
---@return { label: string, [integer]: integer }[] groups of indices into `points`
function Analysis:grouped_by(factors)
  local groups, by_key = {}, {}
  for index, point in ipairs(self.points) do
    local key = ""
    for _, factor in ipairs(factors) do
      key = key .. factor.rank[point.params[factor.name]] .. " "
    end
    if not by_key[key] then
      by_key[key] = { label = Analysis.label(point, factors) }
      groups[#groups + 1] = by_key[key]
    end
    table.insert(by_key[key], index)
  end
  return groups
end

return Analysis
