-- Netpbm images: PBM, PGM, PPM and PAM.
local modules = require "quarry.modules"
local text = require "quarry.text"

local images = modules.lazy "quarry.maps.images" ---@module "quarry.maps.images"

---@param content string
---@return boolean
local function has_header(content)
  local head = text.head(content):gsub("#[^\r\n]*", "")
  return (head:find("^%s*P[1-6]%s+0*[1-9]%d*%s+0*[1-9]") or head:find("^P7%s+%u+%s")) ~= nil
end

---@type quarry.Format
return {
  name = "Netpbm image",
  -- A grid may have the title "P1", so without such a name the size must follow.
  recognises = function(content, file)
    return has_header(content)
      or file:lower():find("%.p[abgnp]m$") ~= nil and text.head(content):find("^%s*P%d") ~= nil
  end,
  read = function(...) return images.read(images.decode_netpbm, ...) end,
}
