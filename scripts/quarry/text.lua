-- The one front for text input. It hides how a file was saved: its encoding, its line ends, its blank lines.
local compat = require "quarry.compat"

local text = {}

---@param content string
---@return string? order "<" or ">", for UTF-16
local function utf16_order(content)
  if content:find("^\xFF\xFE") or content:find("^%Z%z%Z%z") then return "<" end
  if content:find("^\xFE\xFF") or content:find("^%z%Z%z%Z") then return ">" end
end

---@param content string
---@param order string
---@return string
local function from_utf16(content, order)
  local pieces, points, count = {}, {}, 0
  for at = 1, #content - 1, 2 do
    local first, second = content:byte(at, at + 1)
    local unit, last = order == "<" and first + 256 * second or 256 * first + second, points[count] or 0
    if unit >= 0xDC00 and unit < 0xE000 and last >= 0xD800 and last < 0xDC00 then -- a pair of surrogates
      points[count] = 0x10000 + (last - 0xD800) * 0x400 + (unit - 0xDC00)
    elseif count < 1024 then
      count, points[count + 1] = count + 1, unit
    else
      pieces[#pieces + 1] = compat.utf8.char(compat.unpack(points, 1, count))
      count, points[1] = 1, unit
    end
  end
  return table.concat(pieces) .. compat.utf8.char(compat.unpack(points, 1, count))
end

---The content as UTF-8 with no byte-order mark, and with "\n" at the end of a line ("\r" may precede it).
---Clean content comes back at once, so it is harmless to decode twice.
---@param content string
---@return string
function text.decode(content)
  local order = utf16_order(content)
  if order then content = from_utf16(content, order) end
  local first = 1
  while content:find("^\xEF\xBB\xBF", first) do
    first = first + 3
  end
  if first > 1 then content = content:sub(first) end
  if content:byte(-1) == 26 then content = content:sub(1, -2) end -- DOS's end of file
  if not content:find("\n", 1, true) and content:find("\r", 1, true) then
    content = content:gsub("\r", "\n")
  end
  return content
end

---@param word string
---@return string
function text.trim(word)
  local first = word:find("%S")
  if first == 1 and word:find("^%S", -1) then return word end
  return first and word:match("^.*%S", first) or ""
end

---@param piece string
---@return integer breaks
function text.count_lines(piece)
  local count, at = 0, piece:find("\n", 1, true)
  while at do
    count, at = count + 1, piece:find("\n", at + 1, true)
  end
  return count
end

---Iterates over every line's number and text, with its spaces but not its ending.
---@param content string
---@return fun(): integer?, string
function text.raw_lines(content)
  content = text.decode(content)
  local at, number = 1, 0
  return function()
    if at > #content then return nil, "" end
    local stop = content:find("\n", at, true) or #content + 1
    local line = content:sub(at, content:byte(stop - 1) == 13 and stop - 2 or stop - 1)
    at, number = stop + 1, number + 1
    return number, line
  end
end

---Lines without their endings or trailing spaces. Line n of the file is item n.
---@param content string
---@return string[]
function text.lines(content)
  local lines = {}
  for number, line in text.raw_lines(content) do
    lines[number] = line:match("^.*%S") or ""
  end
  return lines
end

---Iterates over the number and the trimmed text of each line that holds something. A spreadsheet's empty
---row, such as ";;;;", holds nothing.
---@param content string
---@return fun(): integer?, string
function text.filled_lines(content)
  local next_line = text.raw_lines(content)
  return function()
    for number, line in next_line do
      if line:find('[^%s;,"]') then return number, text.trim(line) end
    end
    return nil, ""
  end
end

---Splits a line at spaces, tabs and semicolons.
---@param line string
---@return string[]
function text.words(line)
  local words = {}
  for word in line:gmatch("[^%s;]+") do
    words[#words + 1] = word
  end
  return words
end

---@param line string
---@return table<string, true>
function text.word_set(line)
  local set = {}
  for _, word in ipairs(text.words(line)) do
    set[word] = true
  end
  return set
end

---What stands between the fields of a line.
---@param line string
---@return string
function text.separator_of(line)
  line = text.trim(line)
  -- Commas come after the others, since they may be decimal marks.
  return line:match(";") or line:find("[^,]\t") and "\t" or line:match(",") or " "
end

---Splits a line as RFC 4180 does, trims the fields, and drops empty ones from the end.
---@param line string
---@param separator string one character; " " stands for any run of spaces and tabs
---@return string[]
function text.fields(line, separator)
  local fields, at = {}, 1
  if separator == " " then line = text.trim(line):gsub("%s+", " ") end
  while at <= #line do
    local opening, field = line:match('^ *"()', at), nil
    local closing = opening and line:find('"', opening, true)
    while closing and line:byte(closing + 1) == 34 do
      closing = line:find('"', closing + 2, true)
    end
    local stop = line:find(separator, closing or at, true) or #line + 1
    if closing and not line:sub(closing + 1, stop - 1):find("%S") then
      field = line:sub(opening, closing - 1):gsub('""', '"')
    end
    fields[#fields + 1], at = text.trim(field or line:sub(at, stop - 1)), stop + 1
  end
  while fields[#fields] == "" do
    fields[#fields] = nil
  end
  return fields
end

---Reads a finite decimal number, written with a point or a comma. A whole one comes out as an integer.
---@param word string?
---@return number?
function text.number(word)
  local whole = word and #word < 16 and compat.to_number(word, 10) -- the commonest kind, and far quicker to read
  if whole then return whole end
  if not word or word:find("[xX]") then return nil end
  local value = compat.to_number(word) or compat.to_number((word:gsub(",", ".", 1):gsub("^\u{2212}", "-")))
  if not value or math.abs(value) == math.huge then return nil end
  return compat.to_integer(value) or value
end

---A piece of a file as a message should show it: quoted, short, and with nothing that a terminal would obey.
---@param piece string
---@return string
function text.show(piece)
  local short = piece:sub(1, 40)
  local unsafe = compat.utf8.len(short) and "%c" or "[%c\x80-\xFF]"
  short = short:gsub(unsafe, function(byte) return ("\\x%02X"):format(byte:byte()) end)
  return "'" .. short .. (#piece > 40 and "...'" or "'")
end

---The start of a file, decoded, from which its format can be told.
---@param content string
---@return string
function text.head(content) return text.decode(content:sub(1, 8192)) end

return text
