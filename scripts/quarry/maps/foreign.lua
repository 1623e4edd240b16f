-- Well-known formats that Quarry does not read. Naming one is kinder than misreading it as another.
local errors = require "quarry.errors"
local text = require "quarry.text"

local foreign = {}

local AS_LEVEL = "export it as a Wavefront .obj"
local AS_IMAGE = "save it as a PNG image"
local AS_EDGES = "export its edges as a CSV file with the columns from, to and cost"
local AS_CSV = "export its collision layer as a CSV grid or a PNG image"
local AS_EITHER = "export its tiles as a CSV grid or a Tiled map, or its 3D geometry as a Wavefront .obj"
local UNPACK = "unpack it first"

---A name, what to do instead, and patterns. `bytes` are tried on the file as it is, and `text` on its start.
---@type { [1]: string, [2]: string, bytes: string[]?, text: string[]?, json: string[]? }[]
local formats = {
  {
    "a Godot scene or resource",
    AS_EITHER,
    text = { "^%s*%[gd_scene", "^%s*%[gd_resource" },
    bytes = { "^RS[RC]C[%z\1\2]%z" },
  },
  { "a Unity scene or asset", AS_EITHER, text = { "%%TAG !u! tag:unity3d" } },
  {
    "a glTF model",
    AS_LEVEL,
    bytes = { "^glTF[\1\2]%z" },
    json = { '"asset"%s*:%s*{', '"accessors"%s*:%s*%[' },
  },
  { "an STL model", AS_LEVEL, text = { "^%s*solid[^\n]*\n%s*facet%s" } },
  { "an FBX model", AS_LEVEL, bytes = { "^Kaydara FBX" }, text = { "^; FBX %d" } },
  { "a PLY model", AS_LEVEL, text = { "^ply%s+format%s" } },
  { "a COLLADA model", AS_LEVEL, text = { "<COLLADA[%s>]" } },
  { "a Blender file", AS_LEVEL, bytes = { "^BLENDER[-_%d]" } },
  { "a Gazebo world", AS_LEVEL .. ", or open the ROS map that was made of it", text = { "<sdf%s+version" } },
  {
    "an Ogmo Editor level or project",
    AS_CSV,
    json = { '"ogmoVersion"%s*:' },
    text = { '^%s*<level%s+width="' },
  },
  { "a GameMaker room", AS_CSV, json = { '"resourceType"%s*:%s*"GMRoom"', '"%$GMRoom"' } },
  { "a GeoJSON file", AS_EDGES, json = { '"type"%s*:%s*"FeatureCollection"' } },
  { "a GraphML graph", AS_EDGES, text = { "<graphml[%s>]" } },
  { "an OpenStreetMap file", AS_EDGES, text = { "<osm%s" }, bytes = { "^%z%z%z.\n\tOSMHeader" } },
  { "a Matrix Market file", AS_EDGES, text = { "^%%%%MatrixMarket" } },
  { "an SVG drawing", AS_IMAGE, text = { "<svg[%s>]" } },
  { "a JPEG image", AS_IMAGE, bytes = { "^\xFF\xD8\xFF" } },
  { "a GIF image", AS_IMAGE, bytes = { "^GIF8[79]a" } },
  { "a BMP image", AS_IMAGE, bytes = { "^BM....%z%z%z%z" } },
  { "a TIFF image", AS_IMAGE, bytes = { "^II%*%z", "^MM%z%*" } },
  { "a WebP image", AS_IMAGE, bytes = { "^RIFF....WEBP" } },
  { "a NumPy array", "write it with numpy.savetxt", bytes = { "^\x93NUMPY" } },
  { "a gzip file", UNPACK, bytes = { "^\x1F\x8B\8" } },
  { "a ZIP archive or a spreadsheet", UNPACK .. ", or save the sheet as CSV", bytes = { "^PK\3\4" } },
}

---@param subject string
---@param patterns string[]?
---@return boolean
local function matches(subject, patterns)
  if not patterns then return false end
  for _, pattern in ipairs(patterns) do
    if subject:find(pattern) then return true end
  end
  return false
end

---A binary STL file has no mark, but its length follows from its number of triangles.
---@param content string
---@return boolean
local function is_binary_stl(content)
  if #content <= 84 then return false end
  local a, b, c, d = content:byte(81, 84)
  return #content == 84 + 50 * (a + 256 * (b + 256 * (c + 256 * d)))
end

---Refuses a file if it is in one of these formats.
---@param content string
---@param file string
function foreign.refuse(content, file)
  local message, head = "%s: this is %s, which Quarry does not read; %s", text.head(content)
  -- The properties of a Tiled or LDtk map may hold any text.
  local is_ours = head:find("<map%s") or head:find('"__header__"') or content:find("tilewidth", 1, true)
  local json = not is_ours and head:find("^%s*{") and head or ""
  for _, format in ipairs(formats) do
    if
      matches(content, format.bytes)
      or not is_ours and matches(head, format.text)
      or matches(json, format.json)
    then
      errors.refuse(message, file, format[1], format[2])
    end
  end
  if is_binary_stl(content) then errors.refuse(message, file, "an STL model", AS_LEVEL) end
end

return foreign
