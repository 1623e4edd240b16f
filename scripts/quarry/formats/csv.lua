-- Grids of values, separated by commas, semicolons, tabs or spaces.
local errors = require "quarry.errors"
local limits = require "quarry.limits"
local modules = require "quarry.modules"
local options = require "quarry.options"
local text = require "quarry.text"

local csv_headings = modules.lazy "quarry.maps.csv_headings" ---@module "quarry.maps.csv_headings"
local value_grid = modules.lazy "quarry.maps.value_grid" ---@module "quarry.maps.value_grid"

local own_rules = {
  header = { type = "boolean" },
  labels = { type = "boolean" },
  separator = { type = "choice", choices = { ",", ";", "\t", " " } },
}

local HEADINGS = 0x100000 -- bytes in which titles and names are looked for

---Puts each quoted field on one line: a spreadsheet keeps the breaks of a wrapped title or name.
---@param content string
---@return string joined with a vertical tab for each such break
local function join_wrapped(content)
  local head = "\n" .. content:sub(1, HEADINGS)
  local joined = head:gsub('()"[^"]*"()', function(first, after)
    local neighbours = head:sub(first - 1, first - 1) .. head:sub(after, after)
    -- A stray quote, as in an inch mark, pairs up with one that does not bound a field.
    if neighbours:find('^[\n,;\t"][\r\n,;\t"]$') then
      return (head:sub(first, after - 1):gsub("\r?\n", "\v"))
    end
  end)
  return joined == head and content or joined:sub(2) .. content:sub(HEADINGS + 1)
end

---The lines that may be rows. Blank ones between others are kept only if a blank cell means something.
---@param content string
---@param keep_blank boolean
---@param file string
---@return quarry.Row[]
local function read_lines(content, keep_blank, file)
  local lines, breaks = {}, 0
  for number, line in text.raw_lines(join_wrapped(text.decode(content))) do
    number = number + breaks
    if line:find("\v", 1, true) then
      local count
      line, count = line:gsub("\v", " ")
      breaks = breaks + count
    end
    if line:find('[^%s;,"]') or keep_blank and line:find("[;,\t]") then
      lines[#lines + 1] = { line = number, letters = line }
    end
    if #lines > limits.lines then limits.check_grid(1, #lines, file) end
  end
  if #lines == 0 then errors.refuse("%s: the map has no rows", file) end
  return lines
end

---@type quarry.Format
return {
  name = "CSV grid",
  guesses = function(content, file)
    local head, numeric = text.head(content), false
    for _, line in text.filled_lines(head) do
      if line:find("^%S+%s+=%s") then return false end -- a text map's legend
      numeric = numeric
        or not line:find('[^%d%s,;.+%-eEinf"]') and not line:find("%.%D") and line:find('%d"?[,;%s]') ~= nil
    end
    return numeric
      or file:lower():find("%.[ct]sv$") ~= nil and not head:find("[.#][.#]") and head:find("[,;\t]") ~= nil
  end,
  read = function(content, file, given)
    local settings = options.check(given, value_grid.rules(own_rules), "load")
    local legend = value_grid.legend(settings)
    local sheet = {
      file = file,
      lines = read_lines(content, legend[""] ~= nil, file),
      separator = settings.separator,
      header = settings.header,
      labels = settings.labels,
      blank_is_cell = legend[""] ~= nil,
      is_cell = function(field) return value_grid.is_cell(field, legend) end,
    }
    local first, labelled = csv_headings.find_cells(sheet)
    local rows = table.move(sheet.lines, first, #sheet.lines, 1, {})
    return value_grid.read(
      { file = file, rows = rows, separator = sheet.separator, labelled = labelled },
      settings
    )
  end,
}
