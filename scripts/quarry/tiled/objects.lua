-- Turns Tiled's objects into a space's markers, routes and regions, each under its name and under its class.
local compat = require "quarry.compat"
local core = require "quarry.core"
local modules = require "quarry.modules"
local notes = require "quarry.maps.notes"
local places = require "quarry.maps.places"
local text = require "quarry.text"

local shapes = modules.lazy "quarry.tiled.shapes" ---@module "quarry.tiled.shapes"

local is_region = { rectangle = true, ellipse = true, capsule = true, polygon = true }
local is_route = { polyline = true, polygon = true }

-- A region's attachment holds its space, that space's layout, and its own outline there.
local Region = {}
local region_type = core.built_in("tiled.region", { __index = Region })

---@param region quarry.Region
---@param place quarry.Place
---@return boolean
function Region.contains(region, place)
  local point, corners = core.point(place, "the place"), {}
  for index, corner in ipairs(region.points) do
    corners[index] = { corner.x, corner.y }
  end
  return shapes.contains(corners, point.x, point.y)
end

---@param region quarry.Region
---@return quarry.Point[]
function Region.cells(region)
  local cells, attached = {}, core.attachments[region]
  shapes.each_inside(attached.outline, attached.layout, function(line, first, last)
    for index = first, last do
      local centre = attached.layout:tile_centre(attached.layout:orient(index, line))
      if attached.space:is_open(centre) then cells[#cells + 1] = centre end
    end
  end)
  return cells
end

---@param object quarry.TiledObject
---@param layer string
---@param layout quarry.TiledLayout
---@param outline quarry.Outline
---@return quarry.MapObject
local function describe(object, layer, layout, outline)
  local middle, points = layout:point(compat.unpack(shapes.middle(outline))), {}
  for index, corner in ipairs(outline) do
    points[index] = layout:point(corner[1], corner[2])
  end
  return {
    id = object.id,
    name = object.name,
    class = object.class,
    layer = layer,
    level = object.level,
    iid = object.iid,
    tags = object.tags,
    shape = #outline == 1 and object.shape ~= "text" and "point" or object.shape,
    x = middle.x,
    y = middle.y,
    points = points,
    properties = object.properties,
  }
end

---@param found quarry.MapFeatures
---@param object quarry.MapObject
local function file_under_names(found, object)
  for _, name in ipairs { object.name, object.class ~= object.name and object.class or nil } do
    if name ~= "" and object.shape ~= "text" then
      if object.shape ~= "polyline" then places.add(found.markers, name, object) end
      if is_route[object.shape] then places.add(found.routes, name, object.points) end
      if is_region[object.shape] then places.add(found.regions, name, object) end
    end
  end
end

---An LDtk field's points are markers under its name, or a route that starts at the entity, as LDtk draws it.
---@param found quarry.MapFeatures
---@param object quarry.MapObject
---@param field quarry.PointField
---@param offset number[] of the layer
---@param layout quarry.TiledLayout
local function file_points(found, object, field, offset, layout)
  local route = { { x = object.x, y = object.y } }
  for index, given in ipairs(field.points) do
    local point, placed = given.value, layout:point(layout:lattice(offset[1] + given.x, offset[2] + given.y))
    point.x, point.y, route[index + 1] = placed.x, placed.y, point
    if not field.is_route then places.add(found.markers, field.name, point) end
  end
  if not field.is_route then return end
  places.add(found.routes, field.name, route)
  if object.name ~= field.name then places.add(found.routes, object.name, route) end
end

---@param space quarry.Grid
---@param objects quarry.MapObject[]
---@param file string
local function note_stray_point(space, objects, file)
  for _, object in ipairs(objects) do
    local name = object.name ~= "" and object.name or object.class
    if object.shape == "point" and name ~= "" and not space:cell_at(object) then
      local message = "the point %s is at (%g, %g), outside the map"
      notes.say(file, message, text.show(name), object.x, object.y)
      return
    end
  end
end

---@param space quarry.Space
---@param layout quarry.TiledLayout
---@param outline_of table<quarry.TiledObject, quarry.Outline>
---@return quarry.Space
return function(space, layout, outline_of)
  -- An attachment must not lead back to its region, as the space's own handle does, or LuaJIT would never free it.
  local map, geometry, bare_space = layout.map, layout:geometry(), core.bare_space(space)
  local found = { markers = {}, routes = {}, regions = {}, objects = {}, properties = map.properties }
  local function make(source, layer, outline)
    local object = describe(source, layer, layout, outline)
    if is_region[object.shape] then
      core.attachments[setmetatable(object, region_type)] =
        { space = bare_space, layout = geometry, outline = outline }
    end
    return object
  end
  for _, layer in ipairs(map.layers) do
    for _, source in ipairs(layer.objects) do
      local object = make(source, layer.name, outline_of[source])
      table.insert(found.objects, object)
      file_under_names(found, object)
      for _, field in ipairs(source.point_fields or {}) do
        file_points(found, object, field, layer.offset, layout)
      end
    end
  end
  for _, level in ipairs(map.levels or {}) do
    local object = make(level.region, "", shapes.outline(level.region, { 0, 0 }, layout))
    places.add(found.regions, object.name, object)
  end
  note_stray_point(space --[[@as quarry.Grid]], found.objects, map.file)
  found.origin = { x = layout.left, y = layout.top }
  return places.attach(space, found)
end
