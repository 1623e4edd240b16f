-- Wavefront `.obj` levels.
local text = require "quarry.text"

---@type quarry.Format
return {
  name = "3D level",
  recognises = function(content)
    return ("\n" .. text.head(content)):find("\n[ \t]*[vV][ \t;]+[-+.,]*%d%S*[ \t;]+[-+.,]*%d") ~= nil
  end,
  guesses = function(_, file) return file:lower():find("%.obj$") ~= nil end,
  read = function(...) return require("quarry.maps.obj_level")(...) end,
}
