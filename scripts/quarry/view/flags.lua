-- The flags of every command that can show what it does. Nothing else of the viewer is loaded until one is given.
local errors = require "quarry.errors"
local layers = require "quarry.view.layers"
local options = require "quarry.options"

local flags = {}

---@class quarry.PictureOptions
---@field size? integer[] the width and the height, in points; 1280 by 720, or 800 by 450 for a GIF
---@field scale? number pixels for each point; 1
---@field layers? string such as "paths,sight" for just those, or "+search,-trails" for a change to the usual ones
---@field select? integer|quarry.Agent the agent to inspect
---@field zoom? number points for each cell, round the selected agent or the search's start; the whole map by default
---@field bare? boolean only the map and a legend; a GIF is so by default
---@field title? string for the bar at the top, which a bare picture lacks; the kind of space by default
---@field speed? number times real time; 1

flags.rules = {
  size = { type = "table" },
  scale = { type = "number", least = 0.5, most = 4 },
  layers = { type = "string" },
  select = { type = "integer", least = 1, most = 2 ^ 32 - 1 },
  zoom = { type = "number", above = 0, most = 240 },
  bare = { type = "boolean" },
  title = { type = "string" },
  speed = { type = "number", least = 1 / 64, most = 1e6 },
}
local other_pictures = { png = true, gif = true, jpg = true, jpeg = true, svg = true, bmp = true, pdf = true }
local side_rule = { type = "integer", least = 64, most = 4096 }

---@param parser table
---@param kind? quarry.ShownKind "run"
function flags.define(parser, kind)
  local group = {
    parser:flag("--view", "Watch in a window; H lists the keys."),
    parser:flag("--paused", "Open the window paused."),
    parser:flag("--exit", "Close the window at the end."),
    parser:option("--screenshot", "Save a picture of the end. It needs no display."):argname("F.png"),
    parser:option("--gif", "Save an animation. It needs no display."):argname("F.gif"),
    parser:option("--size", "Of the window or the picture (1280x720; a GIF, 800x450)."):argname("WxH"),
    parser:option("--scale", "A picture's pixels for each point (1)."):argname("N"),
    parser:option("--speed", "Of the window or the GIF (1)."):argname("TIMES"),
    parser:option("--zoom", "Points for each cell (the whole map fits)."):argname("N"),
    parser
      :option(
        "--layers",
        "Show only these layers, or add one with +NAME and hide one with -NAME: " .. layers.list(kind) .. "."
      )
      :argname("A,B"),
    parser:flag("--bare", "Show only the map and a legend."),
  }
  if kind ~= "search" then
    group[#group + 1] = parser:option("--select", "Inspect this agent."):argname("ID")
  end
  parser:group("Watching", table.unpack(group))
end

---@param arguments table
---@return boolean
function flags.wanted(arguments)
  return (arguments.view or arguments.screenshot or arguments.gif) and true or false
end

---@param settings table as `flags.rules` has checked them
---@param kind? quarry.ShownKind "run"
---@return table settings
function flags.settle(settings, kind)
  local size = settings.size
  settings.size = size
    and { options.value(size[1], side_rule, "the width"), options.value(size[2], side_rule, "the height") }
  settings.layers = layers.choose(settings.layers --[[@as string?]], kind)
  return settings
end

---@param arguments table
---@param kind? quarry.ShownKind "run"
---@return table settings
function flags.read(arguments, kind)
  local settings =
    { layers = arguments.layers, bare = arguments.bare, paused = arguments.paused, exit = arguments.exit }
  for _, name in ipairs { "scale", "select", "zoom", "speed" } do
    local word = arguments[name]
    settings[name] = word
      and errors.as_refusal(options.value, options.from_text(word), flags.rules[name], "--" .. name)
  end
  for _, name in ipairs { "screenshot", "gif" } do
    local ending = name == "gif" and "gif" or "png"
    local given = (arguments[name] or ""):lower():match("%.(%a+)$")
    if other_pictures[given] and given ~= ending then
      errors.refuse("--%s writes a .%s, not a .%s", name, ending, given)
    end
  end
  if arguments.size then
    local width, height = arguments.size:match("^(%d+)x(%d+)$")
    if not width then errors.refuse("--size takes WxH, such as 1280x720, not '%s'", arguments.size) end
    settings.size = { tonumber(width), tonumber(height) }
  end
  return errors.as_refusal(flags.settle, settings, kind)
end

return flags
