-- PNG and Netpbm images, one pixel a cell. Dark is a wall, unless a legend of colours says otherwise.
local compat = require "quarry.compat"
local core = require "quarry.core"
local errors = require "quarry.errors"
local limits = require "quarry.limits"
local names = require "quarry.names"
local notes = require "quarry.maps.notes"
local options = require "quarry.options"
local terrain = require "quarry.maps.terrain"
local text = require "quarry.text"

local images = {}

local rules = terrain.rules {
  threshold = { type = "number", least = 0, most = 1, default = 0.5 },
  invert = { type = "boolean", default = false },
  tolerance = { type = "integer", least = 0, most = 255, default = 0 },
}

local WALL, OPEN = { cost = false }, { cost = 1 }

---@param key any "#rrggbb", "#rgb" or 0xrrggbb
---@return integer
local function colour_of(key)
  if compat.is_integer(key) and key >= 0 and key <= 0xFFFFFF then return key end
  local digits = type(key) == "string" and key:match("^#?(%x+)$") or ""
  if #digits == 3 then digits = digits:gsub(".", "%0%0") end
  if #digits ~= 6 then
    errors.raise("an image's legend takes colours such as '#00ff00', not %s", errors.show(key))
  end
  return tonumber(digits, 16)
end

---@param pixel integer
---@return integer red
---@return integer green
---@return integer blue
local function channels(pixel)
  return math.floor(pixel / 0x10000) % 256, math.floor(pixel / 256) % 256, pixel % 256
end

---The brightness of ITU-R BT.601, out of 255,000.
---@param pixel integer
---@return integer
local function brightness(pixel)
  local red, green, blue = channels(pixel)
  return 299 * red + 587 * green + 114 * blue
end

---@param pixel integer
---@return boolean
local function is_drawn(pixel) return pixel >= 0x80000000 end

---@param settings table
---@return fun(pixel: integer): quarry.Meaning
local function judge(settings)
  local legend = terrain.legend(settings, colour_of)
  local colours, dark, light = names.sorted(legend), WALL, OPEN
  if settings.invert then
    dark, light = light, dark
  end
  return function(pixel)
    if not is_drawn(pixel) then return OPEN end
    local red, green, blue = channels(pixel)
    local nearest, least = nil, settings.tolerance + 1
    for _, colour in ipairs(colours) do
      local r, g, b = channels(colour)
      local distance = math.max(math.abs(red - r), math.abs(green - g), math.abs(blue - b))
      if distance < least then
        nearest, least = legend[colour], distance
      end
    end
    return nearest or brightness(pixel) < settings.threshold * 255000 and dark or light
  end
end

---@class quarry.ImageSurvey
---@field darkest number of the pixels that are drawn
---@field lightest number
---@field has_clear? boolean some pixels are transparent
---@field is_plain boolean every pixel became plain ground

---@param survey quarry.ImageSurvey
---@return string? advice on how to tell apart pixels that all came out alike
local function advise(survey)
  if survey.darkest < survey.lightest then
    local message = "its pixels' brightness is from %.3g to %.3g, so threshold=%.3g would tell them apart"
    local least, most = survey.darkest / 255000, survey.lightest / 255000
    return message:format(least, most, (least + most) / 2)
  end
  if not survey.has_clear then return nil end
  if survey.darkest > survey.lightest then return "every pixel is transparent" end
  return "it is one colour on a transparent ground, and invert=true makes a light colour the walls"
end

---@param pixels quarry.Raster
---@param meaning_of fun(pixel: integer): quarry.Meaning
---@param settings table
---@param file string
---@return quarry.Grid
---@return string? advice
local function interpret(pixels, meaning_of, settings, file)
  local survey = { darkest = math.huge, lightest = -math.huge, is_plain = true }
  local grid = terrain.interpret(pixels, function(pixel)
    local meaning = meaning_of(pixel)
    survey.is_plain = survey.is_plain and meaning == OPEN
    if is_drawn(pixel) then
      local light = brightness(pixel)
      survey.darkest, survey.lightest = math.min(survey.darkest, light), math.max(survey.lightest, light)
    else
      survey.has_clear = true
    end
    return meaning
  end, settings, file)
  local advice = advise(survey)
  if advice and survey.is_plain then notes.say(file, "no cell is a wall; %s", advice) end
  return grid, advice
end

---@param file string
---@return fun(width: integer, height: integer)
local function size_check(file)
  return function(width, height)
    limits.check_grid(width, height, file)
    if width * height <= limits.pixels then return end
    errors.refuse(
      "%s: an image of %d x %d is over the limit of %d pixels",
      file,
      width,
      height,
      limits.pixels
    )
  end
end

---@alias quarry.ImageDecoder fun(content: string, file: string): quarry.Raster

---@type quarry.ImageDecoder
function images.decode_png(content, file)
  local pixels, cause = core.decode_png(content, size_check(file))
  return pixels or errors.refuse("%s: %s", file, cause) --[[@as quarry.Raster]]
end

---@type quarry.ImageDecoder
function images.decode_netpbm(content, file)
  local is_raw, skipped = content:find("^P[4-7]"), ""
  if not is_raw then
    content = text.decode(content)
    skipped = content:match("^%s*")
  end
  local pixels, cause, offset = core.decode_netpbm(content:sub(#skipped + 1), size_check(file))
  if pixels then return pixels end
  if is_raw then errors.refuse("%s: %s", file, cause) end
  local line = 1 + text.count_lines(content:sub(1, #skipped + offset))
  return errors.refuse_line(file, line, "%s", cause) --[[@as quarry.Raster]]
end

---@param decode quarry.ImageDecoder
---@param content string
---@param file string
---@param given table?
---@return quarry.Grid
---@return string? advice if all is wall
function images.read(decode, content, file, given)
  local settings = options.check(given, rules, "load")
  local meaning_of = judge(settings)
  return interpret(decode(content, file), meaning_of, settings, file)
end

images.colour_of, images.channels = colour_of, channels

return images
