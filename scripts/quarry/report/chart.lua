-- For studies that carry a copy of the first release's charts.lua, which draws through these calls. New code
-- uses axes.lua and drawing.lua.
local Axes = require "quarry.report.axes"
local Drawing = require "quarry.report.drawing"

-- A script may also give this metatable to a table of its own that has all the fields but `axes`.
---@class quarry.Chart
---@field axes? quarry.Axes
---@field parts string[]
---@field left number where the plot begins
---@field top number
---@field width number of the plot
---@field height number
---@field slant number extra room below the plot
local Chart = { STYLES = Drawing.STYLES, add = Drawing.add, line = Drawing.line }
Chart.__index = Chart

local RIGHT_MARGIN, BOTTOM_MARGIN = 22, 44

---@param frame quarry.AxesFrame without a `y_label`, its y axis lists rows
---@return quarry.Chart
function Chart.new(frame)
  frame.rows = not frame.y_label
  local axes = Axes.new(frame)
  local chart = { axes = axes, parts = axes.parts, left = axes.left, top = axes.top, slant = 0 }
  chart.width, chart.height = axes.across, axes.down
  return setmetatable(chart, Chart)
end

---@param x any
---@param y any
---@return number ... the two coordinates in pixels
function Chart:place(x, y) return table.unpack(self.axes:place(x, y)) end

---@param x number in pixels
---@param y number
---@param text string
---@param attributes string
function Chart:text(x, y, text, attributes)
  Drawing.text(self --[[@as quarry.Drawing]], x, y, { text }, attributes)
end

---@return string
function Chart:svg()
  local drawing = self.axes
    or Drawing.new(self.left + self.width + RIGHT_MARGIN, self.top + self.height + self.slant + BOTTOM_MARGIN)
  drawing.parts = self.parts
  return drawing:inline("Chart")
end

return Chart
