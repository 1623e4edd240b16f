-- The report: one HTML page that needs no other file, no network and no script.
local Labels = require "quarry.report.labels"
local answer = require "quarry.report.answer"
local comparisons = require "quarry.report.comparisons"
local curves = require "quarry.report.curves"
local escape = require "quarry.escape"
local estimates = require "quarry.statistics.estimates"
local findings_of = require "quarry.report.findings"
local layouts = require "quarry.report.layouts"
local names = require "quarry.names"
local numbers = require "quarry.report.numbers"
local plots = require "quarry.report.plots"
local row_plots = require "quarry.report.row_plots"
local style = require "quarry.report.style"
local tables = require "quarry.report.tables"
local winner = require "quarry.tune.winner"

local html = escape.html

local MOST_ROWS, MOST_LISTED, MOST_OPEN = 200, 500, 10

local frame = [[
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%s</title>
<style>
%s</style>
</head>
<body>
%s</body>
</html>
]]

---@class quarry.Page
---@field analysis quarry.Analysis
---@field find fun(measure: quarry.Measure): quarry.Findings
---@field figures quarry.Figure[] in the order in which they stand
---@field shown table<string, boolean> their names
---@field parts string[]
---@field contents string[]
---@field by_id table<integer, quarry.Combination>
local Page = {}
Page.__index = Page

---@param markup string
function Page:add(markup) self.parts[#self.parts + 1] = markup end

---@param tag string with any attributes
---@param text string
function Page:write(tag, text) self:add(("<%s>%s</%s>\n"):format(tag, html(text), tag:match("%w+"))) end

---@param title string
function Page:section(title)
  local id = "section-" .. #self.contents + 1
  self.contents[#self.contents + 1] = ('<a href="#%s">%s</a>'):format(id, html(title))
  self:write(('h2 id="%s"'):format(id), title)
end

---A figure that the page has already is not repeated.
---@param made quarry.Figure?
function Page:figure(made)
  if not made or self.shown[made.name] then return end
  self.figures[#self.figures + 1], self.shown[made.name] = made, true
  local form = "<figure>%s<figcaption><strong>Figure %d. %s.</strong> %s</figcaption></figure>\n"
  self:add(form:format(made.drawing:inline(made.title), #self.figures, html(made.title), html(made.caption)))
end

---@param made quarry.Table
function Page:table(made) self:add(layouts.html(made)) end

---Lists runs, each with the command that replays it.
---@param title string
---@param column string
---@param runs { run: integer, point: quarry.Combination, seed: integer, shown: string }[]
---@param count integer of which `runs` are the first
function Page:list_runs(title, column, runs, count)
  if count == 0 then return end
  local analysis = self.analysis
  local made = { header = { "combination", "seed", column, "replay" }, rows = {}, labels = 3, note = "" }
  local file = escape.shell((analysis.store.file:gsub("^%-", "./-")))
  for index = 1, math.min(#runs, MOST_LISTED) do
    local each = runs[index]
    local command = ("quarry replay %s --run %s"):format(file, each.run)
    made.rows[index] = { analysis.label(each.point, analysis.factors), each.seed, each.shown, command }
  end
  if count > #made.rows then
    made.note = ("And %d more, which quarry export lists."):format(count - #made.rows)
  end
  self:add(
    ("<details%s><summary>%s: %d</summary>\n"):format(count <= MOST_OPEN and " open" or "", title, count)
  )
  self:table(made)
  self:add("</details>\n")
end

---@param title string
---@param column string
---@param query string gives each run, its point, its seed and what to show
---@param ... any the query's values
function Page:list_query(title, column, query, ...)
  local runs, count = {}, 0
  for run, point, seed, shown in self.analysis.store.db:rows(query, ...) do
    count = count + (self.by_id[point] and 1 or 0)
    if self.by_id[point] and count <= MOST_LISTED then
      runs[count] = { run = run, point = self.by_id[point], seed = seed, shown = shown or "" }
    end
  end
  self:list_runs(title, column, runs, count)
end

---The furthest out come first. Chases that were never caught have a list of their own.
---@param measure quarry.Measure
---@param samples quarry.MetricSample[]
function Page:outliers(measure, samples)
  local found = {}
  for _, sample in ipairs(samples) do
    local low, high, sorted = -math.huge, math.huge, sample.sorted
    if measure.kind == "capture" then sorted = table.move(sorted, 1, #sorted - sample.absent, 1, {}) end
    if #sorted >= 4 then
      low, high = estimates.fences(sorted)
    end
    for index, value in ipairs(sample.values) do
      if (value < low or value > high) and sample.captures[index] ~= math.huge then
        local excess = math.max(low - value, value - high) / math.max(high - low, 1e-300)
        local run, seed, shown = sample.runs[index], sample.seeds[index], numbers.number(value)
        found[#found + 1] = { run = run, point = sample.point, seed = seed, shown = shown, excess = excess }
      end
    end
  end
  table.sort(found, function(a, b) return a.excess > b.excess or a.excess == b.excess and a.run < b.run end)
  self:list_runs("Outliers", measure.name, found, #found)
end

---@param findings quarry.Findings of the time of capture
function Page:never_caught(findings)
  local runs, count = {}, 0
  for _, sample in ipairs(findings.samples) do
    for at, capture in ipairs(sample.captures) do
      count = count + (capture == math.huge and 1 or 0)
      if capture == math.huge and count <= MOST_LISTED then
        local stopped =
          self.analysis.store.db:first("SELECT stopped FROM runs WHERE run = ?", sample.runs[at])
        runs[count] =
          { run = sample.runs[at], point = sample.point, seed = sample.seeds[at], shown = stopped or "" }
      end
    end
  end
  self:list_runs("Chases that were never caught", "stopped by", runs, count)
end

---@param findings quarry.Findings
---@return quarry.Figure?
function Page:spread_figure(findings)
  if findings.measure.kind == "capture" then return curves.survival(self.analysis, findings) end
  return findings.measure.kind == "number" and row_plots.boxes(self.analysis, findings) or nil
end

---@param findings quarry.Findings
function Page:measure(findings)
  local analysis, measure, found = self.analysis, findings.measure, findings.effects
  if measure.kind ~= "text" then self:figure(plots.means(analysis, findings)) end
  self:figure(self:spread_figure(findings))
  self:table(tables.of_measure(analysis, findings, MOST_ROWS))
  local differences = comparisons.shown(findings.differences)
  if differences[1] then
    self:write("h3", "Paired differences")
    self:figure(row_plots.differences(analysis, measure, differences))
    self:table(tables.differences(analysis, findings, differences))
  end
  if found then
    self:write("h3", "Which parameter matters")
    self:figure(row_plots.effects(measure, found))
    if found.design == "grid" then self:figure(plots.main_effects(analysis, findings)) end
    self:table(tables.effects(measure, found))
  end
  if measure.kind == "number" or measure.kind == "capture" then self:outliers(measure, findings.samples) end
  if measure.kind == "capture" then self:never_caught(findings) end
end

---@param sentences string[]
---@param as_list boolean
function Page:sentences(sentences, as_list)
  if not as_list then
    self:write("p", table.concat(sentences, " "))
    return
  end
  self:write('p class="answer"', sentences[1])
  self:add("<ul>\n")
  for index = 2, #sentences do
    self:write("li", sentences[index])
  end
  self:add("</ul>\n")
end

---The answer for the first leading metric, its figure, and then the answers for the others.
---@param leading quarry.Findings[]
function Page:answers(leading)
  local analysis, is_first = self.analysis, true
  local tuned = winner.sentence(analysis)
  if tuned then self:write('p class="answer"', tuned) end
  for _, findings in ipairs(leading) do
    if findings.measure.kind ~= "text" then
      if not tuned then self:sentences(answer.of(analysis, findings), is_first) end
      if is_first then self:figure(plots.means(analysis, findings) or self:spread_figure(findings)) end
      is_first = false
    end
  end
end

function Page:endings()
  local analysis, endings = self.analysis, {}
  local query =
    [[SELECT point, CASE status WHEN 'ok' THEN coalesce(stopped, '') ELSE status END AS ending, count(*)
    FROM plan JOIN runs USING (run) GROUP BY point, ending]]
  for point, ending, count in analysis.store.db:rows(query) do
    endings[point] = endings[point] or {}
    endings[point][tostring(ending)] = count
  end
  local made = tables.of_points(analysis, MOST_ROWS)
  tables.add_column(
    made,
    "ended by",
    function(index) return tables.tally(endings[analysis.points[index].id]) end
  )
  self:section("How the runs ended")
  self:table(made)
  self:list_query(
    "Failed runs",
    "message",
    [[SELECT run, point, seed, status || ': ' || message
    FROM runs JOIN plan USING (run) WHERE status <> 'ok' ORDER BY run]]
  )
end

---The leading metrics get a section each. The rest are folded away, or share a table if they never differ.
---@param leading quarry.Findings[]
function Page:measures(leading)
  local analysis = self.analysis
  local constant = { header = { "metric", "value" }, rows = {}, labels = 2, note = "" }
  local succeeded = analysis.store.db:first("SELECT count(*) FROM runs WHERE status = 'ok'")
  for _, findings in ipairs(leading) do
    self:section(Labels.capital(findings.measure.label))
    self:measure(findings)
  end
  for _, name in ipairs(analysis.store.db:list("SELECT DISTINCT name FROM samples ORDER BY name")) do
    local made = curves.series(analysis, tostring(name))
    self:section(made.title)
    self:figure(made)
  end
  if analysis.others[1] then self:section("Other metrics") end
  for _, measure in ipairs(analysis.others) do
    if not measure.constant or measure.count < succeeded then
      self:add(("<details><summary>%s</summary>\n"):format(html(measure.name)))
      self:measure(self.find(measure))
      self:add("</details>\n")
    else
      constant.rows[#constant.rows + 1] =
        { measure.name, measure.kind == "share" and tostring(measure.constant == 1) or measure.constant }
    end
  end
  if not constant.rows[1] then return end
  self:write("h3", "The same in every run")
  self:table(constant)
end

function Page:provenance()
  local analysis = self.analysis
  local store, settings, point = analysis.store, analysis.settings, analysis.points[1]
  local made = { header = { "what", "value" }, rows = {}, labels = 2, note = "" }
  local function row(what, value) made.rows[#made.rows + 1] = { what, tostring(value) } end
  row("engine", ("Quarry %s, simulation version %s"):format(settings.engine, settings.simulation))
  row("limits on a run", ("%s s, %s MiB"):format(settings.timeout, settings.memory))
  local params = point and store:params(point.id) or {}
  local is_varied = {}
  for _, factor in ipairs(analysis.factors) do
    is_varied[factor.name] = true
  end
  for _, name in ipairs(names.sorted(params)) do
    if not is_varied[name] then row("parameter " .. name, params[name]) end
  end
  for name, bytes in
    store.db:rows("SELECT name, length(content) FROM inputs WHERE content NOT NULL ORDER BY name")
  do
    row("stored file", ("%s (%s bytes)"):format(name, bytes))
  end
  self:section("What was run")
  self:table(made)
  self:write("h3", settings.experiment)
  self:write("pre", settings.source)
end

---@param title string
function Page:opening(title)
  local analysis, runs, failed = self.analysis, 0, 0
  for _, point in ipairs(analysis.points) do
    runs, failed = runs + point.runs, failed + point.failed
  end
  local finished, planned = analysis.store:counts()
  local where = runs < finished and " with " .. table.concat(analysis.choices.where, " and ") or ""
  local form = "%d runs of %s, in %d combinations%s. Brackets hold 95%% intervals."
  self:write("h1", title)
  self:write(
    'p class="note"',
    form:format(runs, analysis.settings.scenario or "nothing", #analysis.points, where)
  )
  if finished < planned then
    self:write(
      'p class="warning"',
      ("Unfinished: %d of %d runs are missing."):format(planned - finished, planned)
    )
  end
  if failed > 0 then
    form = "%d of the runs failed. They are counted and listed below, and are in no estimate."
    self:write('p class="warning"', form:format(failed))
  end
end

---@param analysis quarry.Analysis
---@return string html
---@return quarry.Figure[] figures those in it, in order
function Page.render(analysis)
  local self = setmetatable({ analysis = analysis, find = findings_of(analysis) }, Page)
  self.parts, self.contents, self.by_id, self.figures, self.shown = {}, {}, {}, {}, {}
  for _, point in ipairs(analysis.points) do
    self.by_id[point.id] = point
  end
  local settings, leading = analysis.settings, {}
  local title = settings.title or settings.experiment or analysis.store.file
  for index, measure in ipairs(analysis.points[1] and analysis.headlines or {}) do
    leading[index] = self.find(measure)
  end
  self:opening(title)
  self:answers(leading)
  local place_of_contents = #self.parts + 1
  if analysis.points[1] then
    self:section("Summary")
    self:table(tables.summary(analysis, MOST_ROWS, leading))
    self:measures(leading)
    self:endings()
  end
  if settings.scenario then self:provenance() end
  table.insert(self.parts, place_of_contents, ("<nav>%s</nav>\n"):format(table.concat(self.contents, "\n")))
  return frame:format(html(title), style, table.concat(self.parts)), self.figures
end

return Page
