-- Polyanya's `.mesh` files.
local text = require "quarry.text"

---@type quarry.Format
return {
  name = "navmesh",
  recognises = function(content)
    return ("\n" .. text.head(content):lower()):find("\n[ \t]*mesh[%s;]+%d") ~= nil
  end,
  read = function(...) return require("quarry.maps.mesh_polygons")(...) end,
}
