-- One pair of axes, on which marks are placed by value. Its margins grow to hold their text.
local Drawing = require "quarry.report.drawing"
local lettering = require "quarry.report.lettering"
local scales = require "quarry.report.scales"

---@class quarry.AxesFrame
---@field x quarry.Scale
---@field y quarry.Scale
---@field x_label string
---@field y_label? string
---@field title? string
---@field width? number of the whole chart
---@field rows? boolean the y axis lists rows, and is as long as they need
---@field series? integer how many marks may stand side by side at one value of x

---@class quarry.Axes : quarry.Drawing
---@field x quarry.Scale
---@field y quarry.Scale
---@field left number where the plot begins
---@field top number
---@field across number the plot's size
---@field down number
---@field turned boolean what was asked for on the x axis is listed in rows, since its names would not fit
local Axes = setmetatable({}, Drawing)
Axes.__index = Axes

Axes.SERIES_GAP = 7

local LINE, USUAL_WIDTH, TICK_ROOM = lettering.LINE, 600, 70
local GRID, AXIS = 'stroke="#e4e4e4"', 'stroke="#555" fill="none"'

---@param x any
---@param y any
---@param shift? number pixels along the x axis, to keep marks apart
---@return number[] point in pixels
function Axes:place(x, y, shift)
  local right, down = shift or 0, 0
  if self.turned then
    x, y, right, down = y, x, down, right
  end
  return { self.left + self.x.at(x) * self.across + right, self.top + (1 - self.y.at(y)) * self.down + down }
end

---@param scale quarry.Scale
---@param room number
---@return string[][] labels each tick's lines
---@return number width of the widest
---@return integer most lines in one
local function wrap_ticks(scale, room)
  local labels, widest, most = {}, 0, 1
  for index, tick in ipairs(scale.ticks) do
    local lines, width = lettering.wrap(tick.label, room)
    labels[index], widest, most = lines, math.max(widest, width), math.max(most, #lines)
  end
  return labels, widest, most
end

---@param frame quarry.AxesFrame
---@param width number
---@return boolean
local function names_fit(frame, width)
  local room = (width - TICK_ROOM - 20) / #frame.x.ticks
  return not frame.x.named or select(2, wrap_ticks(frame.x, math.huge)) <= room - 4
end

---@param frame quarry.AxesFrame
---@return quarry.AxesFrame
local function turn(frame)
  local names = { at = function(level) return 1 - frame.x.at(level) end, ticks = frame.x.ticks }
  local turned = { x = frame.y, y = names, x_label = frame.y_label, y_label = frame.x_label, rows = true }
  turned.title, turned.series = frame.title, frame.series
  return turned
end

---@param label string?
---@param scale quarry.Scale
---@param room number
---@return string[]
local function axis_label(label, scale, room)
  return (lettering.wrap((label or "") .. (scale.logarithmic and ", log scale" or ""), room))
end

---@param labels string[][]
---@param has_grid boolean
function Axes:draw_y_ticks(labels, has_grid)
  for index, tick in ipairs(self.y.ticks) do
    local y = self.top + (1 - self.y.at(tick.value)) * self.down
    if has_grid then self:add('<path d="M%.1f %.1fh%.1f" %s/>', self.left, y, self.across, GRID) end
    self:text(self.left - 7, y + 4 - (#labels[index] - 1) * LINE / 2, labels[index], 'text-anchor="end"')
  end
end

---Where the labels would collide, only every second, third or later one is written.
---@param has_grid boolean
function Axes:draw_x_ticks(has_grid)
  local ticks, bottom, stride = self.x.ticks, self.top + self.down, 1
  local function x_of(index) return self.left + self.x.at(ticks[index].value) * self.across end
  local function collide()
    for index = 1 + stride, self.x.named and 0 or #ticks, stride do
      local room = (lettering.width(ticks[index].label) + lettering.width(ticks[index - stride].label)) / 2
      if x_of(index) - x_of(index - stride) < room + 4 then return true end
    end
  end
  while collide() do
    stride = stride + 1
  end
  for index, tick in ipairs(ticks) do
    if has_grid then self:add('<path d="M%.1f %.1fv%.1f" %s/>', x_of(index), self.top, self.down, GRID) end
    self:add('<path d="M%.1f %.1fv5" %s/>', x_of(index), bottom, AXIS)
    if (index - 1) % stride == 0 then
      self:text(x_of(index), bottom + 18, (lettering.wrap(tick.label, math.huge)), 'text-anchor="middle"')
    end
  end
end

---@param frame quarry.AxesFrame
---@return quarry.Axes
function Axes.new(frame)
  local width = frame.width or USUAL_WIDTH
  local self = setmetatable(Drawing.new(width, 0), Axes) --[[@as quarry.Axes]]
  self.turned = not names_fit(frame, width)
  frame = self.turned and turn(frame) or frame
  self.x, self.y = frame.x, frame.y
  local y_ticks, widest, most_lines = wrap_ticks(frame.y, frame.rows and 0.45 * width or math.huge)
  local row_height = math.max(most_lines * LINE, (frame.series or 0) * Axes.SERIES_GAP) + 7
  self.down = frame.rows and row_height * #y_ticks or math.floor(110 + width / 4)
  if frame.rows and frame.y_label then self.down = math.max(self.down, 100) end
  local y_label, overhang = axis_label(frame.y_label, frame.y, self.down + 16), 0
  if not frame.x.named then overhang = select(2, wrap_ticks(frame.x, math.huge)) / 2 end
  self.left = math.max(#y_label * LINE + widest + 18, overhang + 2)
  self.across = width - self.left - math.max(14, overhang + 2)
  local title, x_label =
    lettering.wrap(frame.title or "", self.across / 1.12), axis_label(frame.x_label, frame.x, self.across)
  self.top = #title * LINE + 14
  self.height = self.top + self.down + #x_label * LINE + 32

  self:text(self.left, 14, title, 'font-weight="bold"')
  self:draw_y_ticks(y_ticks, not frame.rows)
  self:draw_x_ticks(frame.rows or false)
  self:add('<path d="M%.1f %.1fv%.1fh%.1f" %s/>', self.left, self.top, self.down, self.across, AXIS)
  self:text(self.left + self.across / 2, self.top + self.down + 37, x_label, 'text-anchor="middle"')
  self:text(-self.top - self.down / 2, 14, y_label, 'text-anchor="middle" transform="rotate(-90)"')
  return self
end

---A chart with a row for each label.
---@param labels string[]
---@param x quarry.Scale
---@param x_label string
---@param title? string
---@return quarry.Axes
function Axes.of_rows(labels, x, x_label, title)
  return Axes.new {
    x = x,
    y = scales.rows(labels),
    x_label = x_label,
    rows = true,
    width = 720,
    title = title,
  }
end

---A bar from zero, in a chart of rows.
---@param row integer
---@param estimate quarry.Interval
---@param style quarry.MarkStyle
function Axes:bar(row, estimate, style)
  self:line(
    { self:place(0, row), self:place(estimate.value, row) },
    ('stroke="%s" stroke-width="13"'):format(style.colour)
  )
  if estimate.low and estimate.low < estimate.high then
    self:whisker(
      self:place(estimate.low, row),
      self:place(estimate.high, row),
      Drawing.STYLES[#Drawing.STYLES]
    )
  end
end

return Axes
