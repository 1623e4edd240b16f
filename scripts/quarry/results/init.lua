-- A results file: its format, and how runs get in and out. docs/results.md describes the tables.
local Database = require "quarry.results.database"
local core = require "quarry.core"
local errors = require "quarry.errors"

local results = {}

local APPLICATION, FORMAT = 0x51727279, 2 -- "Qrry"

local schema = [[
  CREATE TABLE sweep (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
  CREATE TABLE inputs (name TEXT PRIMARY KEY NOT NULL, content BLOB);
  CREATE TABLE points (point INTEGER PRIMARY KEY, key TEXT UNIQUE NOT NULL);
  CREATE TABLE params (point INTEGER, name TEXT, value, boolean INTEGER NOT NULL, overridden INTEGER NOT NULL,
    PRIMARY KEY (point, name)) WITHOUT ROWID;
  CREATE TABLE plan (run INTEGER PRIMARY KEY, point INTEGER NOT NULL, seed INTEGER NOT NULL,
    UNIQUE (point, seed));
  CREATE TABLE runs (run INTEGER PRIMARY KEY, status TEXT NOT NULL, hash TEXT, message TEXT, stopped TEXT,
    ticks INTEGER, time REAL, duration REAL);
  CREATE TABLE metrics (name TEXT, run INTEGER, value, boolean INTEGER NOT NULL,
    PRIMARY KEY (name, run)) WITHOUT ROWID;
  CREATE TABLE samples (run INTEGER, name TEXT, position INTEGER, time REAL NOT NULL, value,
    PRIMARY KEY (run, name, position)) WITHOUT ROWID;
]] .. ("PRAGMA application_id = %d; PRAGMA user_version = %d"):format(APPLICATION, FORMAT)

---@alias quarry.Value string|number|boolean

---@class quarry.Outcome what became of one run
---@field status "ok"|"error"|"timeout"
---@field hash? string
---@field message? string
---@field stopped? string
---@field ticks? integer
---@field time? number
---@field duration? number how long the scenario would have let it run
---@field metrics? table<string, quarry.Value> with the wall-clock ones
---@field series? table<string, { times: number[], values: number[] }>
---@field inputs? quarry.Inputs files that it read or missed, and that were not stored yet
---@field absent? table<string, true> those that it missed
---@field warnings? string[] which are not stored

---@class quarry.Results
---@field file string
---@field db quarry.Database
---@field format integer
local Results = {}
Results.__index = Results

---@param file string
---@return boolean
function results.is_database(file)
  local handle <close> = core.file_kind(file) == "file" and io.open(file, "rb") or nil
  return handle ~= nil and handle:read(16) == "SQLite format 3\0"
end

---SQLite has no booleans, and stores NaN as NULL.
---@param value any
---@param boolean integer
---@return quarry.Value
function results.decode(value, boolean)
  if boolean == 1 then return value == 1 end
  return value or (0 / 0)
end

---@param db quarry.Database
---@param file string
---@return integer format
local function check_format(db, file)
  if db:first("PRAGMA application_id") ~= APPLICATION then
    errors.refuse("%s: this database does not hold Quarry's results", file)
  end
  local format = db:first("PRAGMA user_version")
  if format < 1 or format > FORMAT then
    errors.refuse(
      "%s: its format is version %d, and this Quarry reads up to version %d",
      file,
      format,
      FORMAT
    )
  end
  for name in schema:gmatch("CREATE TABLE (%w+)") do
    if
      not db:first("SELECT 1 FROM sqlite_master WHERE type = 'table' AND rootpage > 0 AND name = ?", name)
    then
      errors.refuse("%s: its table '%s' is missing", file, name)
    end
  end
  return format
end

---Results that hold nothing, and are not kept.
---@param file? string
---@return quarry.Results
function results.empty(file)
  local db = Database.open()
  db:execute(schema)
  return setmetatable({ file = file, db = db, format = FORMAT }, Results)
end

---Opens results. A writer creates the file if need be, and is the only one until it closes.
---@param file string
---@param writer? boolean
---@return quarry.Results
function results.open(file, writer)
  local kind, size = core.file_kind(file)
  if not kind and not writer then errors.refuse("%s: cannot be read: No such file or directory", file) end
  -- A crash can leave a first page unwritten, which the journal beside the file then undoes.
  local unwritten = kind == "file" and (size == 0 or core.file_kind(file .. "-journal"))
  if kind and not unwritten and not results.is_database(file) then
    errors.refuse("%s: this is not a results file", file)
  end
  local db = Database.open(file, writer)
  if db:first("SELECT count(*) FROM sqlite_master") == 0 then
    if not writer then
      db:close()
      return results.empty(file)
    end
    db:transaction(function() db:execute(schema) end)
  end
  return setmetatable({ file = file, db = db, format = check_format(db, file) }, Results)
end

function Results:__close() self.db:close() end

---Call it in a transaction, before adding runs. Those of format 1 did not keep their duration, which stays NULL.
function Results:upgrade()
  if self.db:first("PRAGMA user_version") == FORMAT then return end
  self.db:execute("ALTER TABLE runs ADD COLUMN duration REAL; PRAGMA user_version = " .. FORMAT)
  self.format = FORMAT
end

---@return string SQL for the duration of a row of `runs`
function Results:duration_column() return self.format > 1 and "duration" or "NULL" end

---@return table<string, any> settings the engine's version, the scenario's name, the limits...
function Results:settings()
  local settings = {}
  for name, value in self.db:rows("SELECT name, value FROM sweep") do
    settings[name] = value
  end
  return settings
end

---@return quarry.Inputs contents by name, relative to the experiment
function Results:inputs()
  local contents = {}
  for name, content in self.db:rows("SELECT name, content FROM inputs") do
    contents[tostring(name)] = content ~= nil and tostring(content)
  end
  return contents
end

---@param name string
---@param content string|false
function Results:store_input(name, content)
  self.db:run("INSERT OR IGNORE INTO inputs VALUES (?, CAST(? AS BLOB))", name, content or nil)
end

---@param point integer
---@return table<string, quarry.Value> params all of them
---@return table<string, quarry.Value> overrides those that the experiment set
function Results:params(point)
  local params, overrides = {}, {}
  local query = "SELECT name, value, boolean, overridden FROM params WHERE point = ?"
  for name, value, boolean, overridden in self.db:rows(query, point) do
    params[name] = results.decode(value, boolean)
    if overridden == 1 then overrides[name] = params[name] end
  end
  return params, overrides
end

---@return string[] sorted
function Results:param_names() return self.db:list("SELECT DISTINCT name FROM params ORDER BY name") end

---@return string[] names in order, with the wall-clock ones last
function Results:metric_names()
  local found, wall = {}, {}
  -- DISTINCT would read every row; this leaps from each name to the next.
  local query = [[WITH RECURSIVE names (name) AS (SELECT min(name) FROM metrics UNION ALL
    SELECT (SELECT min(name) FROM metrics WHERE name > names.name) FROM names WHERE name NOT NULL)
    SELECT name FROM names WHERE name NOT NULL]]
  for name in self.db:rows(query) do
    table.insert(tostring(name):find("^wall_") and wall or found, tostring(name))
  end
  return table.move(wall, 1, #wall, #found + 1, found)
end

---Call it in a transaction. It replaces a failed run, which has no metrics.
---@param run integer
---@param outcome quarry.Outcome
function Results:store(run, outcome)
  local db, sql = self.db, "INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
  db:run(
    sql,
    run,
    outcome.status,
    outcome.hash,
    outcome.message,
    outcome.stopped,
    outcome.ticks,
    outcome.time,
    outcome.duration
  )
  for name, value in next, outcome.metrics or {} do
    db:run("INSERT INTO metrics VALUES (?, ?, ?, ?)", name, run, value, type(value) == "boolean")
  end
  for name, series in next, outcome.series or {} do
    for position, time in ipairs(series.times) do
      db:run("INSERT INTO samples VALUES (?, ?, ?, ?, ?)", run, name, position, time, series.values[position])
    end
  end
  for name, content in next, outcome.inputs or {} do
    self:store_input(name, content)
  end
end

---@return integer finished
---@return integer planned
function Results:counts()
  return self.db:first("SELECT (SELECT count(*) FROM runs), (SELECT count(*) FROM plan)")
end

function Results:note_if_unfinished()
  local finished, planned = self:counts()
  if finished == planned and planned > 0 then return end
  io.stderr:write(("quarry: %s is unfinished: it has %d of %d runs\n"):format(self.file, finished, planned))
end

---@return table<string, any> settings that say which engine this is
function results.versions() return { engine = core.version, simulation = core.simulation_version } end

---Why runs made under `theirs` may not join runs made under `ours`.
---@param ours table<string, any>
---@param theirs table<string, any>
---@return string? difference
function results.clash(ours, theirs)
  for _, name in ipairs { "scenario", "engine", "simulation" } do
    if ours[name] and theirs[name] and ours[name] ~= theirs[name] then
      local what = name == "scenario" and "the scenario" or name .. " version"
      return ("%s %s, not %s"):format(what, ours[name], theirs[name])
    end
  end
  if ours.scenario and theirs.scenario and ours.tuning ~= theirs.tuning then
    if ours.tuning and theirs.tuning then return "other ranges, values or seeds for quarry tune" end
    return ours.tuning and "quarry tune" or "quarry sweep"
  end
end

return results
