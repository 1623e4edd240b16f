-- The occupancy maps of ROS: a YAML file that names an image, read as Nav2's map server reads it.
local core = require "quarry.core"
local errors = require "quarry.errors"
local files = require "quarry.files"
local foreign = require "quarry.maps.foreign"
local images = require "quarry.maps.images"
local letter_grid = require "quarry.maps.letter_grid"
local notes = require "quarry.maps.notes"
local options = require "quarry.options"
local png = require "quarry.formats.png"
local read_yaml = require "quarry.maps.yaml"
local ros_facts = require "quarry.maps.ros_facts"
local terrain = require "quarry.maps.terrain"
local text = require "quarry.text"

local rules = terrain.rules {
  unknown = { type = "any", default = "wall" },
  dearest = { type = "number", least = 1, most = 255, default = 10 },
}

local UNKNOWN_GREY = 0xFFCDCDCD -- what ROS saves for a cell that the robot has not seen
local MODES = text.word_set("trinary scale raw")
local FLAGS = { ["0"] = false, ["1"] = true, ["false"] = false, ["true"] = true, no = false, yes = true }

---@class quarry.RosDescription
---@field image quarry.YamlEntry
---@field resolution number
---@field origin { x: number, y: number, yaw: number }
---@field mode "trinary"|"scale"|"raw"
---@field negate boolean
---@field free number
---@field occupied number

---@param least number
---@param most number
---@return fun(value: any): number?
local function number_within(least, most)
  return function(value)
    local number = type(value) == "string" and text.number(value)
    return number and number >= least and number <= most and number or nil
  end
end

---@param value any
---@return table?
local function as_origin(value)
  if type(value) ~= "table" or #value ~= 3 then return nil end
  local finite = number_within(-1e12, 1e12)
  local x, y, yaw = finite(value[1]), finite(value[2]), finite(value[3])
  return x and y and yaw and { x = x, y = y, yaw = yaw }
end

---@param content string
---@param file string
---@return quarry.RosDescription
local function describe(content, file)
  local entries = read_yaml(content, file)
  local function get(name, expected, convert)
    local entry = entries[name]
    if not entry then errors.refuse("%s: a ROS map needs '%s', which is %s", file, name, expected) end
    local value = convert(entry.value)
    if value ~= nil then return value end
    local given = entry.value
    local shown = type(given) == "table" and "[" .. table.concat(given, ", ") .. "]" or given
    errors.refuse_line(
      file,
      entry.line,
      "'%s' must be %s, not %s",
      name,
      expected,
      text.show(shown --[[@as string]])
    )
  end
  local function word(value) return type(value) == "string" and value:lower() or "" end
  get("image", "a file's name", function(value) return word(value) ~= "" or nil end)
  local found = {
    image = entries.image,
    resolution = get("resolution", "the metres in a pixel, above 0", number_within(1e-9, 1e9)),
    origin = get("origin", "a list of x, y and yaw", as_origin),
    occupied = get("occupied_thresh", "a number from 0 to 1", number_within(0, 1)),
    free = get("free_thresh", "a number from 0 to 1", number_within(0, 1)),
    negate = entries.negate ~= nil and get("negate", "0 or 1", function(value) return FLAGS[word(value)] end),
    mode = entries.mode and get(
      "mode",
      "trinary, scale or raw",
      function(value) return MODES[word(value)] and word(value) end
    ) or "trinary",
  }
  if found.free > found.occupied and found.mode ~= "raw" then
    errors.refuse_line(file, entries.free_thresh.line, "'free_thresh' must not be above 'occupied_thresh'")
  end
  return found
end

---@param image quarry.YamlEntry
---@param file string
---@return quarry.Raster
local function read_image(image, file)
  local path = files.beside(file, image.value --[[@as string]])
  local content, cause = files.read_named(path)
  -- Older tools save the image's whole path on the robot, which no longer holds once the map is copied.
  local beside = files.beside(file, files.base_name(path))
  if not content and beside ~= path then
    content = files.read_named(beside)
    if content then
      notes.say_line(file, image.line, "%s cannot be read, so the image beside this file is used", path)
      path = beside
    end
  end
  if not content then
    errors.refuse_line(file, image.line, "its image %s cannot be read: %s", (path:gsub("%c", "?")), cause)
  end
  ---@cast content -nil
  foreign.refuse(content, path)
  return (png.recognises(content, path) and images.decode_png or images.decode_netpbm)(content, path)
end

---@param pixel integer
---@param map quarry.RosDescription
---@return number? occupancy from 0 for free to 1 for occupied; nil for unknown
local function occupancy_of(pixel, map)
  local red, green, blue = images.channels(pixel)
  local sum = red + green + blue
  if map.mode == "raw" then return sum <= 301 and math.floor((sum + 1) / 3) / 100 or nil end
  if pixel < 0xFF000000 then return nil end
  local darkness = (map.negate and sum or 765 - sum) / 765
  if darkness <= map.free then return 0 end
  if darkness >= map.occupied then return 1 end
  return map.mode == "scale" and (darkness - map.free) / (map.occupied - map.free) or nil
end

---@param given any
---@return number|false
local function unknown_cost(given)
  if type(given) ~= "string" then return letter_grid.cost(given, "unknown cells") end
  return options.value(given, { type = "choice", choices = { "wall", "open" } }, "unknown") == "open" and 1
end

---@param content string
---@param file string
---@param given table?
---@return quarry.Space
---@return string advice for when all is wall
return function(content, file, given)
  local settings, map = options.check(given, rules, "load"), describe(content, file)
  local legend, unseen = terrain.legend(settings, images.colour_of), { cost = unknown_cost(settings.unknown) }
  local pixels, unknown = read_image(map.image, file), 0
  local counts = pixels:tally({})
  for pixel, count in next, counts do
    if not occupancy_of(pixel, map) then unknown = unknown + count end
  end
  if counts[UNKNOWN_GREY] and map.mode == "trinary" and occupancy_of(UNKNOWN_GREY, map) == 0 then
    local message = "%d pixels have the grey that ROS saves for unknown cells, but free_thresh makes them"
      .. " free; at 0.196 they would be unknown"
    notes.say(file, message, counts[UNKNOWN_GREY])
  end
  local grid = terrain.interpret(pixels, function(pixel)
    local occupancy = occupancy_of(pixel, map)
    return legend[pixel % 0x1000000]
      or occupancy and { cost = occupancy < 1 and 1 + occupancy * (settings.dearest - 1) }
      or unseen
  end, settings, file)
  core.set_extra(
    grid,
    "ros",
    ros_facts {
      resolution = map.resolution,
      origin = map.origin,
      mode = map.mode,
      rows = grid.height,
      unknown = unknown,
    }
  )
  return grid, "check 'negate' and the thresholds, or say unknown=open"
end
