-- The graphs of the 9th DIMACS challenge.
local text = require "quarry.text"

---@type quarry.Format
return {
  name = "DIMACS graph",
  recognises = function(content)
    local head = "\n" .. text.head(content):lower()
    return (
      head:find("\n[ \t]*p[ \t;]+%a%a+[ \t;]+%d+[ \t;]+%d") or head:find("\n[ \t]*p[ \t;]+aux[ \t;]+sp")
    ) ~= nil
  end,
  guesses = function(_, file) return file:lower():find("%.gr$") ~= nil end,
  read = function(...) return require("quarry.maps.dimacs_arcs")(...) end,
}
