-- PNG images, of any colour type and depth.
local modules = require "quarry.modules"

local images = modules.lazy "quarry.maps.images" ---@module "quarry.maps.images"

---@type quarry.Format
return {
  name = "PNG image",
  recognises = function(content) return content:sub(1, 4) == "\x89PNG" end,
  read = function(...) return images.read(images.decode_png, ...) end,
}
