-- Charts side by side under one legend, as a single drawing.
local Drawing = require "quarry.report.drawing"
local lettering = require "quarry.report.lettering"

local figure = {}

---@class quarry.Figure
---@field name string for its file
---@field title string
---@field caption string
---@field drawing quarry.Drawing

---@class quarry.FigureLegend
---@field label string
---@field levels string[] one for each style, in order
---@field keys? "marks"|"lines" what the key shows of a style; both by default

local FULL_WIDTH, SINGLE_WIDTH, KEY_WIDTH = 900, 600, 30

---@param count integer of panels
---@return number width of each
---@return integer columns
function figure.panel_width(count)
  local columns = count == 4 and 2 or math.min(count, 3)
  return columns <= 1 and SINGLE_WIDTH or FULL_WIDTH / columns, math.max(columns, 1)
end

---@param legend quarry.FigureLegend
---@param width number
---@return quarry.Drawing
local function draw_legend(legend, width)
  local drawing, x, y = Drawing.new(width, 0), 4, 0
  for rank = legend.label == "" and 1 or 0, #legend.levels do
    local style = Drawing.STYLES[rank]
    local indent = style and KEY_WIDTH or 0
    local lines, taken = lettering.wrap(legend.levels[rank] or legend.label .. ":", width - KEY_WIDTH - 8)
    if x > 4 and x + indent + taken > width then
      x, y = 4, drawing.height
    end
    if style and legend.keys ~= "marks" then
      drawing:line({ { x, y + 10 }, { x + 25, y + 10 } }, Drawing.dashed(style))
    end
    if style and legend.keys ~= "lines" then drawing:mark(x + 12.5, y + 10, style, legend.levels[rank]) end
    drawing:text(x + indent, y + 14, lines, "")
    x, drawing.height = x + indent + taken + 10, math.max(drawing.height, y + #lines * lettering.LINE + 4)
  end
  return drawing
end

---@param charts quarry.Axes[] each as wide as `panel_width` says, if there are several
---@param legend? quarry.FigureLegend
---@return quarry.Drawing
function figure.arrange(charts, legend)
  local whole, columns = Drawing.new(0, 0), select(2, figure.panel_width(#charts))
  if legend then whole:include(draw_legend(legend, columns * charts[1].width), 0, 2) end
  for first = 1, #charts, columns do
    local row, top, lowest = { table.unpack(charts, first, first + columns - 1) }, whole.height, 0
    for _, chart in ipairs(row) do
      lowest = math.max(lowest, chart.top)
    end
    -- Titles differ in length, and the plots under them should still line up.
    for column, chart in ipairs(row) do
      whole:include(chart, (column - 1) * chart.width, top + lowest - chart.top)
    end
  end
  return whole
end

return figure
