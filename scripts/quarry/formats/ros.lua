-- The occupancy maps of ROS.
local text = require "quarry.text"

---@type quarry.Format
return {
  name = "ROS map",
  recognises = function(content)
    local head = "\n" .. text.head(content)
    local function has(name) return head:find("\n[ \t]*[\"']?" .. name .. "[\"']?[ \t]*:") ~= nil end
    return not head:find("^%s*[{<]") and has("image") and (has("resolution") or has("occupied_thresh"))
  end,
  guesses = function(_, file) return file:lower():find("%.ya?ml$") ~= nil end,
  read = function(...) return require("quarry.maps.ros_occupancy")(...) end,
}
