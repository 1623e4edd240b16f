-- The globals that a scenario gets, and a game's `quarry.dofile`.
-- Lua orders `pairs` and `next` differently in each process, randomises
-- `table.sort`'s pivot and prints addresses; here none of them can make two runs differ.
local compat = require "quarry.compat"
local core = require "quarry.core"
local errors = require "quarry.errors"
local files = require "quarry.files"
local script = require "quarry.script"

local repeatable = {}

local ranks = { number = 1, string = 2, boolean = 3, ["quarry.Agent"] = 4 }

---@param key any
---@return integer
local function rank_of(key)
  return ranks[core.type_name(key) or type(key)]
    or errors.raise(
      "a key that is %s has no order that repeats from run to run: use numbers, strings, booleans or agents",
      errors.show(key)
    )
end

---@param a any
---@param b any
---@return boolean
local function precedes(a, b)
  local kind = type(a)
  if kind == type(b) and (kind == "string" or kind == "number") then return a < b end
  local rank, other = rank_of(a), rank_of(b)
  if rank ~= other then return rank < other end
  if kind == "boolean" then return b and not a end
  return a.id < b.id
end

---@param map table
---@return any[]
local function ordered_keys(map)
  local keys, sorted = {}, true
  for key in next, map do
    keys[#keys + 1] = key
    sorted = sorted and (#keys == 1 and rank_of(key) > 0 or precedes(keys[#keys - 1], key))
  end
  if not sorted then table.sort(keys, precedes) end
  return keys
end

---@param map any
---@return function, any, any
local function ordered_pairs(map)
  local meta = debug.getmetatable(map)
  if meta and meta.__pairs then return meta.__pairs(map) end
  if type(map) ~= "table" then
    errors.raise("bad argument #1 to 'pairs' (table expected, got %s)", type(map))
  end
  local keys, index = ordered_keys(map), 0
  return function()
    repeat
      index = index + 1
    until keys[index] == nil or rawget(map, keys[index]) ~= nil
    if keys[index] ~= nil then return keys[index], rawget(map, keys[index]) end
  end,
    map,
    nil
end

-- For each table that `next` is walking, its keys in order and where the walk has got to.
local walks = setmetatable({}, { __mode = "k" })

---@param map table
---@param previous any
---@return any key
---@return any value
local function ordered_next(map, previous)
  if type(map) ~= "table" then
    errors.raise("bad argument #1 to 'next' (table expected, got %s)", type(map))
  end
  local found
  if previous == nil then
    walks[map] = nil
    for key in next, map do
      if rank_of(key) and (found == nil or precedes(key, found)) then found = key end
    end
  else
    local walk = walks[map]
    if not walk or walk[walk.at] ~= previous then walk = ordered_keys(map) end
    local at = walk.at or 1
    while walk[at] ~= nil and (not precedes(previous, walk[at]) or rawget(map, walk[at]) == nil) do
      at = at + 1
    end
    walk.at, found = at, walk[at]
    walks[map] = found ~= nil and walk or nil
  end
  if found == nil then return nil end
  return found, rawget(map, found)
end

---@param a any
---@param b any
---@return boolean
local function less(a, b) return a < b end

---A merge sort, which keeps equal items in their order.
---@param list any[]
---@param before? fun(a: any, b: any): boolean
local function stable_sort(list, before)
  if type(list) ~= "table" then
    errors.raise("bad argument #1 to 'sort' (table expected, got %s)", type(list))
  end
  before = before or less
  local count, width = #list, 1
  local from, to = table.move(list, 1, count, 1, {}), {}
  while width < count do
    for low = 1, count, 2 * width do
      local middle, high = math.min(low + width, count + 1), math.min(low + 2 * width, count + 1)
      local left, right = low, middle
      for at = low, high - 1 do
        if left < middle and (right == high or not before(from[right], from[left])) then
          to[at], left = from[left], left + 1
        else
          to[at], right = from[right], right + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  table.move(from, 1, count, 1, list)
end

---@return fun(value: any): string
local function numbered_tostring()
  local numbers, count = setmetatable({}, { __mode = "k" }), 0
  return function(value)
    local shown = tostring(value)
    if type(value) == "string" or not shown:find(": 0x%x+$") then return shown end
    if not numbers[value] then
      count = count + 1
      numbers[value] = count
    end
    return (shown:gsub("0x%x+$", ("%d"):format(numbers[value])))
  end
end

---@param original table
---@return table
local function copy(original)
  local copied = {}
  for key, value in next, original do
    copied[key] = value
  end
  return copied
end

---Modules beside the scenario run under its globals, and are read through `files` like the scenario itself.
---@param globals table
---@param folder string
---@return fun(name: string): any
local function local_require(globals, folder)
  local fallback, loaded = globals.require, {}
  return function(name)
    if loaded[name] ~= nil then return loaded[name] end
    if type(name) ~= "string" or name == "quarry" or name:find("^quarry%.") then return (fallback(name)) end
    if name == "math" or name == "table" then return globals[name] end
    for _, ending in ipairs { ".lua", "/init.lua" } do
      local file = files.join(folder, name:gsub("%.", "/") .. ending)
      if files.source(file) then
        local module = script.compile(file, globals)(name, file)
        loaded[name] = module == nil or module
        return loaded[name]
      end
    end
    local found, module = pcall(fallback, name)
    if found then return module end
    local missing = ("module '%s' not found"):format(name)
    if type(module) ~= "string" or module:sub(1, #missing) ~= missing then error(module, 0) end
    errors.raise("%s beside the scenario, nor on Lua's paths%s", missing, module:sub(#missing + 1))
  end
end

---@param base table the globals to start from, which are left as they are
---@param seed integer
---@param folder string the scenario's
---@return table
function repeatable.globals(base, seed, folder)
  local globals = copy(base)
  globals._G, globals.math, globals.table = globals, copy(base.math), copy(base.table)
  globals.pairs, globals.next = core.keep_caller(ordered_pairs), core.keep_caller(ordered_next)
  globals.table.sort, globals.tostring = core.keep_caller(stable_sort), numbered_tostring()
  globals.require = local_require(globals, folder)
  globals.table.pack, globals.table.unpack = compat.pack, compat.unpack -- which LuaJIT lacks

  local draw = core.random_stream(seed, "math.random")
  function globals.math.random(...) return draw(...) end
  function globals.math.randomseed(chosen)
    draw = core.random_stream(compat.to_integer(chosen and math.floor(chosen)) or seed, "math.random")
  end
  if base.load then
    function globals.load(chunk, name, mode, ...)
      return base.load(chunk, name, mode, select("#", ...) > 0 and ... or globals)
    end
  end
  function globals.loadfile(file) return script.compile(files.beside_script(file), globals) end
  function globals.dofile(file) return script.compile(files.beside_script(file), globals)() end
  return globals
end

return repeatable
