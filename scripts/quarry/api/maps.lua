local core = require "quarry.core"
local files = require "quarry.files"
local letter_grid = require "quarry.maps.letter_grid"
local maps = require "quarry.maps"
local modules = require "quarry.modules"
local options = require "quarry.options"
local terrain_kinds = require "quarry.maps.terrain_kinds"

local saving = modules.lazy "quarry.maps.saving" ---@module "quarry.maps.saving"

-- A save may name what these define, in a process that has read no such map.
require "quarry.maps.ros_facts"
require "quarry.tiled.facts"
require "quarry.tiled.layout"
require "quarry.tiled.objects"

---@class quarry
local quarry = require "quarry.namespace"

local plain_rules = {
  width = { type = "integer", required = true },
  height = { type = "integer", required = true },
  moves = letter_grid.rules.moves,
  corners = letter_grid.rules.corners,
  terrain = letter_grid.rules.terrain,
}

---Makes a square grid from rows of text, or an open one from `{ width = ..., height = ... }`.
---@param source string|table
---@param settings? quarry.GridOptions
---@return quarry.Grid
function quarry.grid(source, settings)
  if type(source) == "string" then
    return require("quarry.formats.text").read(source, "map text", settings) --[[@as quarry.Grid]]
  end
  local plain = options.check(source, plain_rules, "grid")
  local grid = core.new_grid(plain.width, plain.height, plain.moves, plain.corners)
  return terrain_kinds.paint(grid, nil, terrain_kinds.check_all(plain.terrain))
end

---@class quarry.LoadOptions: quarry.GridOptions
---@field format? string names the format, instead of recognising it
---@field costs? table by letter, value or colour; for Tiled and LDtk, by `property`, `classes`, `layers` or `tiles`
---@field blocked? quarry.TiledSelection|quarry.TiledSelection[] what blocks in a Tiled or LDtk map; `{}` for nothing
---@field open? quarry.TiledSelection|quarry.TiledSelection[] the only ground in a Tiled or LDtk map
---@field level? string|string[] which levels of an LDtk project or a Tiled world to join, or "all"
---@field project? string|false the `.tiled-project` that has a Tiled map's classes, or false for none
---@field unpainted? "open"|"wall" what the cells with no tile are in a Tiled map; "open"
---@field unknown? "wall"|"open"|number what the unknown cells of a ROS map are, or their cost; "wall"
---@field dearest? number the cost of a cell of a ROS map that is all but occupied; 10
---@field directed? boolean each edge of a CSV of edges is one way; false
---@field cost? string the column of a CSV of edges that holds the costs
---@field coordinates? string|false the file that has the places of a graph's nodes, or false for none
---@field threshold? number the brightness, from 0 to 1, below which a pixel is a wall; 0.5
---@field invert? boolean light pixels are the walls
---@field tolerance? integer how far each channel of a pixel may be from a colour of the legend; 0
---@field values? "walls"|"floor"|"tiles"|"costs" what the numbers of a CSV grid are
---@field header? boolean the first row of a CSV grid names its columns
---@field labels? boolean the first column of a CSV grid labels its rows
---@field separator? string of a CSV grid

---Opens any map file, recognised by its content. A relative name is resolved against the script's folder.
---@param file string
---@param settings? quarry.LoadOptions
---@return quarry.Space
function quarry.load(file, settings)
  return maps.load(files.beside_script(options.value(file, { type = "string" }, "the file's name")), settings)
end

core.methods["quarry.Grid"].save = core.keep_caller(function(...) return saving.save(...) end)
core.methods["quarry.Grid"].to_text = core.keep_caller(function(...) return saving.to_text(...) end)
