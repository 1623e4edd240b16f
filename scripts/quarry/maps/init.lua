-- Opens a map file in whichever format its content shows. A format is one file in quarry/formats/.
-- All of those are loaded to recognise a map, so a long reader lies elsewhere and is loaded when it is needed.
local core = require "quarry.core"
local errors = require "quarry.errors"
local files = require "quarry.files"
local foreign = require "quarry.maps.foreign"
local modules = require "quarry.modules"
local notes = require "quarry.maps.notes"
local options = require "quarry.options"

local maps = {}

local format_names = modules.within("formats")

---@class quarry.Format
---@field name string
---@field recognises? fun(content: string, file: string): boolean gets the bytes as they are: see `text.head`
---@field guesses? fun(content: string, file: string): boolean asked only when no format recognises the file
---@field read fun(content: string, file: string, options: table?): quarry.Space, string? and advice, if all is wall

---@param name string
---@return quarry.Format
function maps.format(name)
  options.value(name, { type = "choice", choices = format_names }, "format")
  return (require("quarry.formats." .. name))
end

---Formats are asked in the order of their names, so `tiled`, which takes any JSON, comes after those that take
---only some.
---@param content string
---@param file string
---@return string
local function name_format(content, file)
  foreign.refuse(content, file)
  for _, test in ipairs { "recognises", "guesses" } do
    for _, name in ipairs(format_names) do
      local format = require("quarry.formats." .. name)
      if format[test] and format[test](content, file) then return name end
    end
  end
  return "text"
end

---@param file string relative to the working directory
---@param given? table the format's options; `format` names one instead of recognising it
---@return quarry.Space
function maps.load(file, given)
  local settings = {}
  for key, value in next, options.value(given or {}, { type = "table" }, "a map's options") do
    settings[key] = value
  end
  local content, name = files.read(file), settings.format
  if content == "" then errors.refuse("%s: the file is empty", file) end
  local format = maps.format(name or name_format(content, file))
  settings.format = nil
  local space, advice = format.read(content, file, settings)
  notes.if_all_wall(space, file, advice)
  core.set_extra(space, "format", space.format or format.name)
  return space
end

return maps
