-- Wavefront `.obj` levels, which Recast bakes into a navmesh with floors. Only vertices and faces matter.
local compat = require "quarry.compat"
local core = require "quarry.core"
local errors = require "quarry.errors"
local navmeshes = require "quarry.maps.navmeshes"
local notes = require "quarry.maps.notes"
local options = require "quarry.options"
local text = require "quarry.text"

---Lengths are in the level's own units; the defaults suit metres.
---@class quarry.LevelOptions
---@field radius? number keeps this far from every wall; 0 by default
---@field headroom? number the least height under a ceiling; 2
---@field climb? number the highest step; 0.9
---@field slope? number the steepest, in degrees; 45
---@field cell_size? number the voxels' width; 0.15, or more for a very wide level
---@field cell_height? number the voxels' height; 0.1, or more for a very tall level
---@field up? "y"|"z" the file's vertical axis; "y"

local rules = {
  radius = navmeshes.radius_rule,
  headroom = { type = "number", least = 0.001, most = 1e6, default = 2 },
  climb = { type = "number", least = 0, default = 0.9 },
  slope = { type = "number", least = 0, most = 89, default = 45 },
  cell_size = { type = "number", least = 0.0001, most = 1e6, default = 0 },
  cell_height = { type = "number", least = 0.0001, most = 1e6, default = 0 },
  up = { type = "choice", choices = { "y", "z" }, default = "y" },
}

---@class quarry.ObjLevel
---@field file string
---@field z_is_up boolean
---@field coordinates number[] x, height and y of each vertex
---@field faces { line: integer, [integer]: integer }[]

---@param level quarry.ObjLevel
---@param line integer
---@param words string[]
local function read_vertex(level, line, words)
  local first = #level.coordinates
  if #words < 4 then errors.refuse_line(level.file, line, "a vertex needs three coordinates") end
  for axis, place in ipairs(level.z_is_up and { 1, 3, 2 } or { 1, 2, 3 }) do
    local value = text.number(words[axis + 1])
    if not value or math.abs(value + 0.0) > navmeshes.FARTHEST then
      local message = "a coordinate must be a number within %g of 0, not %s"
      errors.refuse_line(level.file, line, message, navmeshes.FARTHEST, text.show(words[axis + 1]))
    end
    level.coordinates[first + place] = value + 0.0
  end
end

---@param level quarry.ObjLevel
---@param line integer
---@param words string[]
local function read_face(level, line, words)
  local face = { line = line }
  if #words < 4 then errors.refuse_line(level.file, line, "a face needs at least three corners") end
  for i = 1, #words - 1 do
    -- Swapping two axes mirrors the level, which reversing its faces undoes.
    local word = words[level.z_is_up and #words + 1 - i or i + 1]
    local index = text.number(word:match("^[^/]*"))
    if compat.is_integer(index) and index < 0 then index = index + math.floor(#level.coordinates / 3) + 1 end
    if not compat.is_integer(index) or index < 1 then
      errors.refuse_line(level.file, line, "%s is not the index of a vertex", text.show(word))
    end
    face[i] = index
  end
  table.insert(level.faces, face)
end

---The area of a triangle, as a vector along its normal.
---@param at number[]
---@param a integer
---@param b integer
---@param c integer
---@return number, number, number
local function normal(at, a, b, c)
  a, b, c = 3 * a, 3 * b, 3 * c
  local ux, uy, uz = at[b - 2] - at[a - 2], at[b - 1] - at[a - 1], at[b] - at[a]
  local vx, vy, vz = at[c - 2] - at[a - 2], at[c - 1] - at[a - 1], at[c] - at[a]
  return uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
end

---Cuts off one ear after another, since a fan would cover the notch of a face that is not convex.
---@param at number[]
---@param face integer[] is used up
---@param triangles integer[]
local function triangulate(at, face, triangles)
  local nx, ny, nz = 0.0, 0.0, 0.0
  for i = 3, #face do
    local x, y, z = normal(at, face[1], face[i - 1], face[i])
    nx, ny, nz = nx + x, ny + y, nz + z
  end
  local function turn(a, b, c)
    local x, y, z = normal(at, a, b, c)
    return x * nx + y * ny + z * nz
  end
  local dents = {} -- only these can lie in an ear
  for i, b in ipairs(face) do
    if turn(face[i - 1] or face[#face], b, face[i + 1] or face[1]) < 0 then dents[#dents + 1] = b end
  end
  local function is_ear(a, b, c)
    for _, p in ipairs(dents) do
      if turn(a, b, p) > 0 and turn(b, c, p) > 0 and turn(c, a, p) >= 0 then return false end
    end
    return turn(a, b, c) >= 0
  end
  local tip, misses = #face, 0
  while #face >= 3 do
    local a, b, c = face[tip - 1] or face[#face], face[tip], face[tip + 1] or face[1]
    misses = misses + 1
    if misses > #face or is_ear(a, b, c) then -- a twisted face may have no ear
      table.move({ a, b, c }, 1, 3, #triangles + 1, triangles)
      table.remove(face, tip)
      if misses <= #face + 1 then misses = 0 end
    end
    tip = (tip - 2) % #face + 1
  end
end

---@param level quarry.ObjLevel
---@return integer[]
local function triangles_of(level)
  local triangles, vertices = {}, math.floor(#level.coordinates / 3)
  if #level.faces == 0 then errors.refuse("%s: the level has no faces", level.file) end
  for _, face in ipairs(level.faces) do
    for _, index in ipairs(face) do
      if index > vertices then
        errors.refuse_line(level.file, face.line, "there is no vertex %d: the file has %d", index, vertices)
      end
    end
    triangulate(level.coordinates, face, triangles)
  end
  return triangles
end

---The level's bounds come from its vertices, so those that no face uses are moved onto one that is used.
---@param at number[]
---@param triangles integer[]
local function gather_strays(at, triangles)
  local used, home = {}, 3 * triangles[1]
  for _, vertex in ipairs(triangles) do
    used[vertex] = true
  end
  for vertex = 1, math.floor(#at / 3) do
    if not used[vertex] then table.move(at, home - 2, home, 3 * vertex - 2) end
  end
end

---To skip such a statement would leave a hole in the level.
---@param level quarry.ObjLevel
---@param line integer
---@param words string[]
local function refuse_geometry(level, line, words)
  local message = "%s adds geometry that is not faces; export the level as polygons, in one file"
  errors.refuse_line(level.file, line, message, text.show(words[1]))
end

local readers = {
  v = read_vertex,
  f = read_face,
  fo = read_face,
  call = refuse_geometry,
  surf = refuse_geometry,
}

---@param level quarry.ObjLevel
---@param content string
local function read_statements(level, content)
  local carried, last = {}, 0
  for number, line in text.filled_lines(content) do
    local statement, goes_on = line:match("^[^#]*"):gsub("\\%s*$", "")
    carried[#carried + 1], last = statement, number
    if goes_on == 0 then
      local words = text.words(table.concat(carried, " "))
      local read = readers[(words[1] or ""):lower()]
      if read then read(level, number, words) end
      carried = {}
    end
  end
  if #carried > 0 then errors.refuse_line(level.file, last, "the file is cut short after a backslash") end
end

---Where a mesh falls short of its level.
---@class quarry.LevelLosses
---@field cell_size number
---@field platforms number that were left out
---@field platform quarry.Point on the largest
---@field passages number that were closed
---@field passage quarry.Point in one of them
---@field has_walls boolean
---@field has_too_many_floors boolean

---@param count number
---@param point quarry.Point
---@return string
local function show_places(count, point)
  local others = count > 1 and (", and %d more like it,"):format(count - 1) or ""
  return ("(%.2f, %.2f) at height %.2f%s"):format(point.x, point.y, point.z, others)
end

---@param losses quarry.LevelLosses
---@param settings table
---@param file string
local function note_losses(losses, settings, file)
  local advice = ("for voxels %.3g wide; lower cell_size to keep it"):format(losses.cell_size)
  if losses.platforms > 0 then
    local message = "the platform at %s is left out of the mesh: it is too small %s"
    notes.say(file, message, show_places(losses.platforms, losses.platform), advice)
  end
  if losses.passages > 0 then
    local message = "the passage at %s is closed, which cuts the mesh in two: it is too narrow %s"
    notes.say(file, message, show_places(losses.passages, losses.passage), advice)
  end
  -- A doorway that falls within one voxel leaves no trace by which to find it.
  if
    settings.cell_size == 0
    and losses.has_walls
    and losses.cell_size > math.max(settings.headroom / 8, 0.15)
  then
    local message = "the level is so wide that its voxels are %.3g wide, and a gap between walls may close"
      .. " if it is under %.3g; give cell_size to choose"
    notes.say(file, message, losses.cell_size, 5 * losses.cell_size)
  end
  if losses.has_too_many_floors then
    notes.say(file, "more than 62 floors lie above one another, and the higher ones are left out of the mesh")
  end
end

---@param content string
---@param file string
---@param given table?
---@return quarry.Space
return function(content, file, given)
  local settings = options.check(given, rules, "load")
  if settings.climb >= settings.headroom then
    errors.raise("climb (%g) must be less than headroom (%g)", settings.climb, settings.headroom)
  end
  local level = { file = file, z_is_up = settings.up == "z", coordinates = {}, faces = {} }
  read_statements(level, content)
  local triangles = triangles_of(level)
  gather_strays(level.coordinates, triangles)
  local mesh, fault, losses = core.navmesh_of_level(level.coordinates, triangles, settings)
  if mesh then note_losses(losses, settings, file) end
  return navmeshes.finish(settings.radius, file, mesh, fault)
end
