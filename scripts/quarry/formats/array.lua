-- A JSON array of rows. A row is an array of values, read as a CSV's are, or a string, read as a text map's.
local errors = require "quarry.errors"
local letter_grid = require "quarry.maps.letter_grid"
local limits = require "quarry.limits"
local modules = require "quarry.modules"
local options = require "quarry.options"
local text = require "quarry.text"

local value_grid = modules.lazy "quarry.maps.value_grid" ---@module "quarry.maps.value_grid"

local truths = { ["true"] = "1", ["false"] = "0" }

---@param content string
---@param file string
---@param line integer
---@param cause string
local function refuse(content, file, line, cause)
  require("quarry.tiled.json")(content, file) -- it names any fault that makes this no JSON at all
  errors.refuse_line(file, line, "%s", cause)
end

---@param content string
---@param at integer
---@return integer? last the bracket that closes a row, unless it holds arrays or objects
local function end_of_values(content, at)
  repeat
    at = content:match('^[^][{"]*()', at + 1)
    if content:byte(at) == 93 then return at end
    at = content:match('^"[^"\\\n]*()"', at)
  until not at
end

---@param row string between its brackets
---@return string row as a line of CSV
local function as_csv(row)
  row = row:find("[\r\n]") and row:gsub("[\r\n]%s*", "") or row
  if not row:find("false", 1, true) and not row:find("true", 1, true) then return row end
  return (
    (row .. ","):gsub("%f[%a](%a+)%s*,", function(word) return truths[word] and truths[word] .. "," end)
  )
end

---@param content string
---@param file string
---@return quarry.Row[]
local function read_values(content, file)
  local rows, at = {}, content:match("^%s*%[%s*()")
  local line = 1 + text.count_lines(content:sub(1, at - 1))
  while content:byte(at) == 91 do
    local last = end_of_values(content, at)
    if not last then
      refuse(content, file, line, "a row may hold only numbers, true, false and plain text")
    end
    local row, gap, after = content:sub(at + 1, last - 1), content:match("^(%s*,?%s*)()", last + 1)
    if not row:find("%S") then errors.refuse_line(file, line, "this row is empty") end
    rows[#rows + 1] = { line = line, letters = as_csv(row) }
    limits.check_grid(1, #rows, file)
    line, at = line + text.count_lines(row) + text.count_lines(gap), after
    if not gap:find(",") then break end
  end
  if not content:find("^%]%s*$", at) then
    refuse(content, file, line, "expected a row, as an array of values")
  end
  return rows
end

---@param content string
---@param file string
---@return quarry.Row[]
local function read_strings(content, file)
  local rows, line, at = {}, 1, 1
  for index, letters in ipairs(require("quarry.tiled.json")(content, file)) do
    if type(letters) ~= "string" then
      errors.refuse_line(file, line, "row %d is not text, as the first is", index)
    end
    local opening = content:find('"', at, true) --[[@as integer]]
    line = line + text.count_lines(content:sub(at, opening))
    at = opening + 1
    while content:byte(at) ~= 34 do
      at = content:find('["\\]', content:byte(at) == 92 and at + 2 or at + 1) --[[@as integer]]
    end
    rows[index], at = { line = line, letters = letters }, at + 1
  end
  return rows
end

---@type quarry.Format
return {
  name = "JSON grid",
  recognises = function(content) return text.head(content):find('^%s*%[%s*[["]') ~= nil end,
  read = function(content, file, given)
    content = text.decode(content)
    if content:find('^%s*%[%s*"') then
      local legend = { ["."] = 1, ["#"] = false, ["0"] = 1, ["1"] = false }
      return letter_grid.build(
        read_strings(content, file),
        legend,
        options.check(given, letter_grid.rules, "load"),
        file
      )
    end
    if not content:find("^%s*%[%s*%[") then errors.refuse("%s: expected a JSON array of rows", file) end
    local settings = options.check(given, value_grid.rules {}, "load")
    return value_grid.read({ file = file, rows = read_values(content, file), separator = "," }, settings)
  end,
}
