-- Polyanya's `.mesh` files, versions 2 and 3: vertices, then convex polygons with their neighbours.
-- A polygon's neighbour i lies across the side from its corner i - 1 to its corner i.
local core = require "quarry.core"
local errors = require "quarry.errors"
local navmeshes = require "quarry.maps.navmeshes"
local options = require "quarry.options"
local tokens = require "quarry.maps.tokens"

---Vertices and polygons keep the file's own numbers, which start at `first`.
---@class quarry.MeshFile
---@field file string
---@field first 0|1
---@field last_vertex integer
---@field last_polygon integer
---@field x table<integer, number>
---@field y table<integer, number>
---@field polygons table<integer, quarry.MeshPolygon>

---@class quarry.MeshPolygon
---@field line integer
---@field walkable boolean
---@field corners integer[]
---@field beyond (integer|false)[] across the side that leaves each corner; false where it may not be crossed
---@field node? integer

local rules = { radius = navmeshes.radius_rule }
local MOST = 0x4000000

---@param reader quarry.Tokens
---@param what string
---@return number
local function read_coordinate(reader, what)
  local value = reader:number(what) + 0.0
  if math.abs(value) > navmeshes.FARTHEST then reader:refuse("%s is beyond %g", what, navmeshes.FARTHEST) end
  return value
end

---@param reader quarry.Tokens
---@param mesh quarry.MeshFile
local function read_vertices(reader, mesh)
  for vertex = mesh.first, mesh.last_vertex do
    mesh.x[vertex], mesh.y[vertex] =
      read_coordinate(reader, "a vertex's x"), read_coordinate(reader, "a vertex's y")
    for _ = 1, mesh.first == 0 and reader:integer("the number of polygons round a vertex", 0) or 0 do
      reader:integer("the index of a polygon round a vertex", -1, mesh.last_polygon)
    end
  end
end

---@param reader quarry.Tokens
---@param mesh quarry.MeshFile
---@return quarry.MeshPolygon
local function read_polygon(reader, mesh)
  local walkable = mesh.first == 0 or reader:integer("the walkable flag", 0, 1) == 1
  local count, corners, beyond = reader:integer("a polygon's number of corners", 3), {}, {}
  local line, least = reader.line, mesh.first == 0 and -1 or -mesh.last_polygon
  for i = 1, count do
    corners[i] = reader:integer("a vertex index", mesh.first, mesh.last_vertex)
  end
  for i = 1, count do
    local neighbour = reader:integer("a neighbour index", least, mesh.last_polygon)
    beyond[(i - 2) % count + 1] = neighbour >= mesh.first and neighbour
  end
  return { line = line, walkable = walkable, corners = corners, beyond = beyond }
end

---@param mesh quarry.MeshFile
---@param corners integer[]
---@return string? fault
local function shape_fault(mesh, corners)
  local x, y, count = mesh.x, mesh.y, #corners
  local turns_left, turns_right, rounds = false, false, 0
  for i = 1, count do
    local a, b, c = corners[i], corners[i % count + 1], corners[(i + 1) % count + 1]
    local ux, uy, vx, vy = x[b] - x[a], y[b] - y[a], x[c] - x[b], y[c] - y[b]
    if ux == 0 and uy == 0 then return "has the same corner twice" end
    local turn, ahead = ux * vy - uy * vx, ux * vx + uy * vy
    -- A corner in a straight side may be bent by the rounding of its coordinates.
    local size = math.abs(x[b]) + math.abs(y[b]) + 1
    local slack = ahead > 0 and 1e-13 * size * (math.abs(ux + vx) + math.abs(uy + vy)) or 0
    if turn == 0 and ahead < 0 then return count == 3 and "has no area" or "doubles back on itself" end
    turns_left, turns_right = turns_left or turn > slack, turns_right or turn < -slack
    if uy < 0 and vy >= 0 then rounds = rounds + 1 end
  end
  if turns_left and turns_right then return "crosses itself or is not convex" end
  if rounds > 1 then return "crosses itself" end
  if turns_right then return "has a negative area: list its corners the other way round" end
end

---Checks the polygons that can be walked on, and that the two beside a door agree on it.
---@param mesh quarry.MeshFile
local function check(mesh)
  local polygons, owners, doors = mesh.polygons, {}, {}
  local function refuse(number, format, ...)
    errors.refuse_line(mesh.file, polygons[number].line, "polygon %d " .. format, number, ...)
  end
  for number = mesh.first, mesh.last_polygon do
    local polygon = polygons[number]
    local fault = polygon.walkable and shape_fault(mesh, polygon.corners)
    if fault then refuse(number, "%s", fault) end
    for i, from in ipairs(polygon.corners) do
      local to = polygon.corners[i % #polygon.corners + 1]
      local key = from * MOST + to
      if owners[key] then
        refuse(number, "overlaps polygon %d: both go from vertex %d to %d", owners[key], from, to)
      end
      owners[key], doors[key] = number, polygon.beyond[i]
    end
  end
  for number = mesh.first, mesh.last_polygon do
    local polygon = polygons[number]
    for i, other in ipairs(polygon.beyond) do
      local from, to = polygon.corners[i], polygon.corners[i % #polygon.corners + 1]
      local shared = owners[to * MOST + from] == other
      if
        other
        and not (shared and (doors[to * MOST + from] or not (polygon.walkable and polygons[other].walkable)))
      then
        local cause = shared and "does not name it back" or "has no such side"
        refuse(
          number,
          "names %d as its neighbour between vertices %d and %d, but %d %s",
          other,
          from,
          to,
          other,
          cause
        )
      end
    end
  end
end

---@param mesh quarry.MeshFile
---@return quarry.Navmesh?, string?
local function build(mesh)
  local floor, coordinates, sizes, beyond = {}, {}, {}, {}
  for number = mesh.first, mesh.last_polygon do
    local polygon = mesh.polygons[number]
    if polygon.walkable then
      polygon.node, floor[#floor + 1] = #floor, polygon
    end
  end
  if #floor == 0 then return nil, "there is no polygon to walk on" end
  for index, polygon in ipairs(floor) do
    sizes[index] = #polygon.corners
    for i, vertex in ipairs(polygon.corners) do
      local other, place = mesh.polygons[polygon.beyond[i]], #beyond + 1
      coordinates[2 * place - 1], coordinates[2 * place] = mesh.x[vertex], mesh.y[vertex]
      beyond[place] = other and other.node or -1
    end
  end
  return core.navmesh_of_polygons(coordinates, sizes, beyond)
end

---@param content string
---@param file string
---@param given table?
---@return quarry.Space
return function(content, file, given)
  local settings, reader = options.check(given, rules, "load"), tokens.new(content, file)
  reader:skip_to("mesh")
  reader:expect("mesh")
  local version = reader:integer("the version")
  if version ~= 2 and version ~= 3 then
    reader:refuse("this is version %d, but only 2 and 3 can be read", version)
  end
  local mesh = { file = file, first = version - 2, x = {}, y = {}, polygons = {} }
  mesh.last_vertex = reader:integer("the number of vertices", 3, MOST - 1) + mesh.first - 1
  mesh.last_polygon = reader:integer("the number of polygons", 1, MOST - 1) + mesh.first - 1
  read_vertices(reader, mesh)
  for number = mesh.first, mesh.last_polygon do
    mesh.polygons[number] = read_polygon(reader, mesh)
  end
  reader:finish("the last polygon")
  check(mesh)
  return navmeshes.finish(settings.radius, file, build(mesh))
end
