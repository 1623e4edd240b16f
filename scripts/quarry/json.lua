-- JSON that is the same in every process: keys are sorted, and numbers read back exactly.
local compat = require "quarry.compat"
local modules = require "quarry.modules"
local names = require "quarry.names"

-- A game has no dkjson, so the build for LuaJIT puts a copy among the library's files; a rock does not.
local has_copy = compat.is_luajit and pcall(require, "quarry.dkjson")
local dkjson = modules.lazy(has_copy and "quarry.dkjson" or "dkjson")

local json = {}

---@param ... any as for dkjson's own
---@return any ...
function json.decode(...) return dkjson.decode(...) end

local object_mark = {}

---Marks a table as an object, which matters only while it is empty.
---@param map table
---@return table
function json.object(map) return setmetatable(map, object_mark) end

---The shortest text that reads back as the same finite number.
---@param value number
---@return string
function json.number(value)
  if compat.is_integer(value) then return ("%d"):format(value) end
  for digits = 15, 16 do
    local text = ("%." .. digits .. "g"):format(value)
    if tonumber(text) == value then return text end
  end
  return ("%.17g"):format(value)
end

---@param text string
---@return string
local function quote(text)
  while true do
    local valid, position = compat.utf8.len(text)
    if valid then return dkjson.quotestring(text) end
    text = text:sub(1, position - 1) .. "\u{FFFD}" .. text:sub(position + 1)
  end
end

---Infinities and NaN, which JSON lacks, become null.
---@param value any
---@return string
function json.encode(value)
  if type(value) == "number" then return math.abs(value) < math.huge and json.number(value) or "null" end
  if type(value) == "boolean" then return tostring(value) end
  if value == nil then return "null" end
  if type(value) ~= "table" then return quote(tostring(value)) end
  local parts, keys = {}, 0
  for _ in next, value do
    keys = keys + 1
  end
  if keys == #value and getmetatable(value) ~= object_mark then
    for index, item in ipairs(value) do
      parts[index] = json.encode(item)
    end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for index, key in ipairs(names.sorted(value)) do
    parts[index] = quote(tostring(key)) .. ":" .. json.encode(value[key])
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

return json
