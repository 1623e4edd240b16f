-- What `space.tiled` and `space.ldtk` tell of a map: its layers, and where its tiles and pixels lie.
local core = require "quarry.core"
local modules = require "quarry.modules"
local names = require "quarry.names"
local options = require "quarry.options"

local tilesets = modules.lazy "quarry.tiled.tilesets" ---@module "quarry.tiled.tilesets"

---@type table<string, fun(layout: quarry.TiledLayout, first: any, second: any): quarry.Point>
local conversions = {
  centre = function(layout, column, row)
    local whole = { type = "integer" }
    return layout:tile_centre(
      options.value(column, whole, "the column") - layout.left,
      options.value(row, whole, "the row") - layout.top
    )
  end,
  point = function(layout, x, y)
    local finite = { type = "number" }
    return layout:point(layout:lattice(options.value(x, finite, "x"), options.value(y, finite, "y")))
  end,
}

-- `centre` and `point` are made when they are asked for, so that the facts are data, and can be saved.
local facts_type = core.built_in("tiled.facts", {
  __index = function(facts, name)
    local convert, layout = conversions[name], core.attachments[facts]
    return convert and function(first, second) return convert(layout, first, second) end
  end,
})

---Layers of one name in several levels count as one.
---@param map quarry.TiledMap
---@return quarry.TiledLayerFacts[]
local function facts_of_layers(map)
  local layers, by_name = {}, {}
  for _, layer in ipairs(map.layers) do
    local counts, key = {}, map.levels and layer.kind .. " " .. layer.path or layer
    local facts = by_name[key]
      or { name = layer.path, kind = layer.kind, tiles = 0, flipped = 0, uses = {}, objects = 0 }
    if not by_name[key] then
      layers[#layers + 1], by_name[key] = facts, facts
    end
    for _, chunk in ipairs(layer.chunks) do
      chunk.tiles:tally(counts)
    end
    for value, count in next, counts do
      local id = tilesets.id_of(value)
      if id ~= 0 then
        facts.tiles, facts.flipped = facts.tiles + count, facts.flipped + (id ~= value and count or 0)
        facts.uses[id] = not layer.hides_ids and (facts.uses[id] or 0) + count or nil
      end
      if id ~= 0 and layer.kind == "intgrid" then
        facts.names = facts.names or {}
        facts.names[id] = tilesets.tile(layer.tilesets, id).class
      end
    end
    facts.objects, layer.chunks = facts.objects + #layer.objects, {}
  end
  return layers
end

---@param layout quarry.TiledLayout
---@param inventory quarry.TiledInventory
---@param description string?
---@return quarry.TiledFacts
return function(layout, inventory, description)
  local map = layout.map
  local all = {
    orientation = map.orientation,
    infinite = map.infinite,
    columns = layout.width,
    rows = layout.height,
    layers = facts_of_layers(map),
    levels = map.level_names,
    properties = names.sorted(inventory.property),
    classes = names.sorted(inventory.class),
    walls = description,
  }
  core.attachments[setmetatable(all, facts_type)] = layout:geometry()
  return all
end
