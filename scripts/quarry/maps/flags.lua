-- The options of `quarry.load`, as flags that every command which opens a map shares.
local compat = require "quarry.compat"
local errors = require "quarry.errors"
local maps = require "quarry.maps"
local options = require "quarry.options"
local terrain_words = require "quarry.maps.terrain_words"
local text = require "quarry.text"

local map_flags = {}

---@param flag string
---@param word string
---@return string key
---@return string value
local function split(flag, word)
  local key, value = word:match("^(..-)=(.*)$")
  if not key then errors.refuse("--%s takes KEY=VALUE, not %s", flag, text.show(word)) end
  return key, value
end

---@param settings table
---@param key string
---@return table
local function section(settings, key)
  if type(settings[key]) ~= "table" then settings[key] = {} end
  return settings[key]
end

---@param settings table
---@param word string
---@param flag string
local function add_selection(settings, word, flag)
  local chosen = section(settings, flag)
  if word == "none" then return end
  local key, value = split(flag, word)
  if key == "tiles" then
    for tile in value:gmatch("[^,]+") do
      table.insert(section(chosen, key), options.from_text(tile))
    end
  elseif key == "shapes" then
    chosen[key] = options.from_text(value)
  else
    table.insert(section(chosen, key), value)
  end
end

---@param settings table
---@param word string
local function add_cost(settings, word)
  local key, value = split("cost", word)
  local costs, group, member = section(settings, "costs"), key:match("^(%a%a+)%.(.+)$")
  if group then
    costs, key = section(costs, group), member
  end
  costs[key] = value == "wall" and math.huge or key == "property" and value or options.from_text(value)
end

---@param settings table
---@param word string
---@param flag string
local function add_plain(settings, word, flag) settings[flag] = options.from_text(word) end

---@param settings table
---@param word string
local function add_marker(settings, word)
  local key, name = split("marker", word)
  section(settings, "markers")[key] = name
end

---@param settings table
---@param word string
local function add_terrain(settings, word)
  if word == "own" then
    settings.terrain = true
    return
  end
  local key, words = split("terrain", word)
  local kind, _, fault = terrain_words.read(words)
  if fault then errors.refuse("--terrain %s: %s", text.show(word), fault) end
  section(settings, "terrain")[key] = key == "property" and words or kind
end

---@param settings table
---@param word string
local function add_other(settings, word)
  local key, value = split("map-option", word)
  add_plain(settings, value, key)
end

---@param settings table
---@param word string
local function add_level(settings, word)
  local earlier = type(settings.level) == "string" and { settings.level } or settings.level
  if earlier then table.insert(earlier, word) end
  settings.level = earlier or word
end

local flags = {
  { "moves", "4|8", add_plain, "Moves from a cell (8)." },
  { "corners", "RULE", add_plain, "What a diagonal may pass: strict, cut or squeeze (strict)." },
  {
    "cost",
    "KEY=COST",
    add_cost,
    "The cost of a letter, a CSV value or a colour, or 'wall'."
      .. " For Tiled and LDtk: property=NAME, classes.NAME=COST, layers.NAME=COST or tiles.ID=COST.",
  },
  { "marker", "KEY=NAME", add_marker, "Name the places that a letter, a value or a colour marks." },
  {
    "terrain",
    "KEY=KIND",
    add_terrain,
    "The kind of terrain of a letter, a value, a colour, or a name in Tiled or LDtk, as in"
      .. " '~=water: blocked, clear'. Or 'own', for the kinds that a Moving AI, Tiled or LDtk map names.",
  },
  {
    "blocked",
    "WHAT",
    add_selection,
    "What blocks in a Tiled or LDtk map: layer=NAME, property=NAME, class=NAME, "
      .. "tiles=2,3, shapes=true or none.",
  },
  { "open", "WHAT", add_selection, "The only ground in a Tiled or LDtk map, chosen as for --blocked." },
  {
    "level",
    "NAME",
    add_level,
    "A level of an LDtk project or a Tiled world. Several, or 'all', are joined.",
  },
  {
    "map-option",
    "KEY=VALUE",
    add_other,
    "Any other option of quarry.load, such as threshold=0.8 or format=csv.",
  },
}

---Adds the flags to an argparse parser.
---@param parser table
function map_flags.define(parser)
  local added = {}
  for index, flag in ipairs(flags) do
    local option = parser:option("--" .. flag[1], flag[4]):argname(flag[2]):target("map " .. flag[1])
    -- A plain flag holds one value, so a second replaces the first. The others add up.
    added[index] = option:action("append"):count(flag[3] == add_plain and "0-1" or "*")
  end
  parser:group("Map options", compat.unpack(added))
end

---The options for `maps.load`, or nil when no flag was given.
---@param arguments table
---@return table?
function map_flags.options(arguments)
  local settings = {}
  for _, flag in ipairs(flags) do
    for _, word in ipairs(arguments["map " .. flag[1]] or {}) do
      flag[3](settings, word, flag[1])
    end
  end
  return next(settings) and settings or nil
end

---Opens a map that the command line names. A fault in the flags is bad usage.
---@param file string
---@param arguments table
---@return quarry.Space
function map_flags.load(file, arguments)
  return errors.as_refusal(maps.load, file, map_flags.options(arguments))
end

return map_flags
