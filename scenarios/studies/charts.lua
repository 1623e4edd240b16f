-- The studies' charts, drawn with the frames and colours of a sweep's report.
local Axes = require "quarry.report.axes"
local Drawing = require "quarry.report.drawing"
local files = require "quarry.files"
local lab = require "lab"
local scales = require "quarry.report.scales"

local charts = {}

---A bar for each row, with its interval. Rows with the same `style` share a colour.
---@param name string
---@param title string
---@param unit string
---@param rows { label: string, estimate: quarry.Interval, style: integer? }[]
function charts.bars(name, title, unit, rows)
  local labels, extent = {}, { 0 }
  for index, row in ipairs(rows) do
    labels[index], extent[index + 1] = row.label, row.estimate.high or row.estimate.value
  end
  local chart = Axes.of_rows(labels, scales.linear(extent), unit, title)
  for index, row in ipairs(rows) do
    chart:bar(index, row.estimate, Drawing.STYLES[row.style or 1])
  end
  files.write(lab.picture(name), chart:standalone(title))
end

---@class study.Tile
---@field text string
---@field note string
---@field style? integer its colour; grey without one

---A table of coloured tiles, with notes under it.
---@param name string
---@param sheet { title: string, columns: string[], rows: string[], tiles: study.Tile[][], notes: string[] }
function charts.tiles(name, sheet)
  local LEFT, TOP, WIDTH, HEIGHT, LINE = 230, 62, 215, 44, 17
  local bottom = TOP + HEIGHT * #sheet.rows
  local drawing = Drawing.new(LEFT + WIDTH * #sheet.columns + 12, bottom + LINE * #sheet.notes + 18)
  drawing:text(14, 24, { sheet.title }, 'font-weight="bold" font-size="16"')
  for column, label in ipairs(sheet.columns) do
    drawing:text(LEFT + (column - 0.5) * WIDTH, TOP - 8, { label }, 'text-anchor="middle" font-weight="bold"')
  end
  for row, label in ipairs(sheet.rows) do
    local y = TOP + (row - 1) * HEIGHT
    drawing:text(LEFT - 10, y + 25, { label }, 'text-anchor="end"')
    for column, tile in ipairs(sheet.tiles[row]) do
      local x, fill =
        LEFT + (column - 1) * WIDTH, tile.style and Drawing.STYLES[tile.style].colour or "#e8e8e8"
      local ink = ('text-anchor="middle" fill="%s"'):format(tile.style and "white" or "#222")
      drawing:add('<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>', x, y, WIDTH - 3, HEIGHT - 3, fill)
      drawing:text(x + WIDTH / 2, y + 18, { tile.text }, ink .. ' font-weight="bold" font-size="14"')
      drawing:text(x + WIDTH / 2, y + 33, { tile.note }, ink .. ' font-size="11"')
    end
  end
  drawing:text(14, bottom + 20, sheet.notes, 'fill="#555"')
  files.write(lab.picture(name), drawing:standalone(sheet.title))
end

return charts
