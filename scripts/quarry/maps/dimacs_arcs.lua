-- The graphs of the 9th DIMACS challenge: one-way arcs in a `.gr` file, and coordinates in a `.co` beside it.
local compat = require "quarry.compat"
local errors = require "quarry.errors"
local files = require "quarry.files"
local graphs = require "quarry.maps.graphs"
local notes = require "quarry.maps.notes"
local options = require "quarry.options"
local text = require "quarry.text"

local rules = { coordinates = { type = "string|boolean" } }

---@class quarry.DimacsLayout
---@field problem string a pattern for the words of the line that gives the counts
---@field example string of that line
---@field letter string which starts each line after it
---@field row string of such a line

local ARCS =
  { problem = "^p sp (%d+) (%d+)$", example = "p sp NODES ARCS", letter = "a", row = "a FROM TO COST" }
local PLACES =
  { problem = "^p aux sp co (%d+)$", example = "p aux sp co NODES", letter = "v", row = "v NODE X Y" }

---@param content string
---@param file string
---@param layout quarry.DimacsLayout
---@param begin fun(line: integer, nodes: number, arcs: number?)
---@param add fun(line: integer, first: string, second: string, third: string)
local function read_lines(content, file, layout, begin, add)
  local row = ("^%%s*[%s%s][%%s;]+([^%%s;]+)[%%s;]+([^%%s;]+)[%%s;]+([^%%s;]+)[%%s;]*$"):format(
    layout.letter,
    layout.letter:upper()
  )
  local usual_row, has_begun = "^" .. layout.letter .. " (%d+) (%-?%d+) (%-?%d+)$", false
  for number, line in text.raw_lines(content) do
    local first, second, third = line:match(usual_row) -- which is quicker to match
    if not first then
      first, second, third = line:match(row)
    end
    if first and has_begun then
      add(number, first, second, third)
    elseif line:find('[^%s;,"]') and not line:find("^%s*[cC]") then
      local nodes, arcs = table.concat(text.words(line:lower()), " "):match(layout.problem)
      if nodes and not has_begun then
        has_begun = true
        begin(number, tonumber(nodes) --[[@as number]], tonumber(arcs))
      elseif has_begun or first or line:find("^%s*[pP][%s;]") then -- anything else above the counts is a title
        local expected = has_begun and layout.row or layout.example
        errors.refuse_line(file, number, "expected '%s', not %s", expected, text.show(line))
      end
    end
  end
  if not has_begun then errors.refuse("%s: it has no line '%s'", file, layout.example) end
end

---@param word string
---@param count integer
---@param file string
---@param line integer
---@return integer
local function node_of(word, count, file, line)
  local node = text.number(word)
  if not compat.is_integer(node) or node < 1 or node > count then
    errors.refuse_line(file, line, "there is no node %s: they run from 1 to %d", text.show(word), count)
  end
  return node --[[@as integer]]
end

---@param content string
---@param file string
---@return quarry.GraphFile
local function read_arcs(content, file)
  local edges, count, promised, found, counts_line = {}, 0, 0, 0, 0
  read_lines(content, file, ARCS, function(line, nodes, arcs)
    graphs.check_count(nodes, "nodes", file, line)
    graphs.check_count(arcs --[[@as integer]], "edges", file, line)
    if nodes == 0 then errors.refuse_line(file, line, "a graph needs at least one node") end
    count, promised, counts_line = nodes, arcs, line
  end, function(line, tail, head, cost)
    local edge =
      { node_of(tail, count, file, line), node_of(head, count, file, line), graphs.cost(cost, file, line) }
    found = found + 1
    graphs.check_count(found, "edges", file, line)
    if edge[1] ~= edge[2] then edges[#edges + 1] = edge end
  end)
  if found ~= promised then
    errors.refuse_line(file, counts_line, "this line promises %d arcs, but the file has %d", promised, found)
  end
  local keys = {}
  for node = 1, count do
    keys[node] = node
  end
  return { file = file, edges = edges, keys = keys, number_of = keys, directed = true }
end

---@param content string
---@param file string
---@param count integer
---@return quarry.Point[]
local function read_points(content, file, count)
  local points = {}
  read_lines(content, file, PLACES, function(line, nodes)
    if nodes == count then return end
    errors.refuse_line(
      file,
      line,
      "these are the coordinates of %.0f nodes, but the graph has %d",
      nodes,
      count
    )
  end, function(line, word, x, y)
    local node = node_of(word, count, file, line)
    if points[node] then errors.refuse_line(file, line, "node %d is given twice", node) end
    points[node] = graphs.point(x, y, file, line)
  end)
  for node = 1, count do
    if not points[node] then errors.refuse("%s: node %d has no coordinates", file, node) end
  end
  return points
end

---@param choice string|boolean|nil
---@param file string
---@return string? content
---@return string path
local function find_coordinates(choice, file)
  if type(choice) == "string" then return graphs.read_coordinates(choice, file) end
  local name = files.base_name(file):gsub("%.[^.]*$", "") .. ".co"
  if choice == true then return graphs.read_coordinates(name, file) end
  if choice == false then return nil, "" end
  local path = files.beside(file, name)
  local content = files.read_named(path)
  if not content then
    local message =
      "there is no %s, so its nodes are put on a circle; name another file with coordinates=FILE,"
    notes.say(file, message .. " or say coordinates=false", name)
  end
  return content, path
end

---@param content string
---@param file string
---@param given table?
---@return quarry.Space
return function(content, file, given)
  local settings = options.check(given, rules, "load")
  if text.head(content):lower():find("%f[%w]p%s+aux%s+sp%s+co%s") then
    errors.refuse("%s: these are only a graph's coordinates; open the .gr file beside it", file)
  end
  local graph = read_arcs(content, file)
  local coordinates, path = find_coordinates(settings.coordinates, file)
  graph.points = coordinates and read_points(coordinates, path, #graph.keys)
  return graphs.build(graph)
end
