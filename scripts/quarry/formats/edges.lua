-- A graph as a CSV file with a row for each edge. Its columns are told by their names.
local errors = require "quarry.errors"
local modules = require "quarry.modules"
local named_columns = require "quarry.maps.named_columns"
local names = require "quarry.names"
local notes = require "quarry.maps.notes"
local options = require "quarry.options"
local text = require "quarry.text"

local graphs = modules.lazy "quarry.maps.graphs" ---@module "quarry.maps.graphs"

local rules = {
  directed = { type = "boolean" },
  cost = { type = "string" },
  coordinates = { type = "string" },
}

local ENDS = {
  { "from", "to" },
  { "source", "target" },
  { "source", "destination" },
  { "src", "dst" },
  { "origin", "destination" },
  { "start", "end" },
  { "node1", "node2" },
  { "u", "v" },
}
local END_PLACES = { { "x1", "y1", "x2", "y2" }, { "fromx", "fromy", "tox", "toy" } }
local COSTS = text.words("cost weight length distance")
local DIRECTIONS = text.words("oneway directed type")
local ONE_WAY = { ["1"] = true, ["true"] = true, yes = true, directed = true }
local TWO_WAYS = { ["0"] = true, ["false"] = true, no = true, undirected = true }

---The places of the first set of names that a heading has whole.
---@param heading quarry.Heading
---@param sets string[][]
---@return integer[]?
local function find_set(heading, sets)
  for _, set in ipairs(sets) do
    local found = {}
    for _, name in ipairs(set) do
      found[#found + 1] = heading.place[name]
    end
    if #found == #set then return found end
  end
end

---A title may have "from" and "to" among its words, and a grid's columns may be lettered as far as u and v.
---@param heading quarry.Heading
---@return boolean
local function names_edges(heading)
  local ends = heading.names[2] and find_set(heading, ENDS)
  if not ends or heading.place.t and heading.place.u then return false end
  return heading.separator ~= " " or ends[1] == 1 and ends[2] == 2
end

---Without names, the columns are from, to and perhaps cost.
---@param content string
---@param file string
---@return quarry.Heading
local function assume_heading(content, file)
  local first = named_columns.find_heading(
    content,
    function(row) return text.number(row.names[3] or row.names[2]) end
  )
  local width = first and #first.names or 0
  if width < 2 or width > 3 then
    errors.refuse("%s: a list of edges needs columns that are named from, to and perhaps cost", file)
  end
  ---@cast first -nil
  local place = { from = 1, to = 2, cost = width == 3 and 3 or nil }
  return { line = first.line - 1, separator = first.separator, names = first.names, place = place }
end

---@param heading quarry.Heading
---@param chosen string?
---@param file string
---@return integer? place
local function find_cost(heading, chosen, file)
  if not chosen then return named_columns.first_of(heading, COSTS) end
  return heading.place[named_columns.plain(chosen)]
    or errors.refuse_line(file, heading.line, "%s", names.unknown("column", chosen, heading.names))
end

---@param graph quarry.GraphFile
---@param word string?
---@param file string
---@param line integer
---@return integer node
local function node_named(graph, word, file, line)
  if (word or "") == "" then errors.refuse_line(file, line, "this row lacks the name of a node") end
  local key = graphs.key_of(word --[[@as string]])
  if not graph.number_of[key] then
    graphs.check_count(#graph.keys + 1, "nodes", file, line)
    graph.keys[#graph.keys + 1], graph.number_of[key] = key, #graph.keys + 1
  end
  return graph.number_of[key]
end

---@param graph quarry.GraphFile
---@param node integer
---@param point quarry.Point
---@param file string
---@param line integer
local function put(graph, node, point, file, line)
  local known = graph.points[node] or point
  if known.x ~= point.x or known.y ~= point.y then
    local message = "node %s is at (%s, %s) here, but was at (%s, %s)"
    errors.refuse_line(
      file,
      line,
      message,
      text.show(tostring(graph.keys[node])),
      point.x,
      point.y,
      known.x,
      known.y
    )
  end
  graph.points[node] = known
end

---@param graph quarry.GraphFile
---@param content string
---@param file string
local function read_nodes(graph, content, file)
  local ids = text.words("id node name label")
  local heading = named_columns.find_heading(
    content,
    function(row) return named_columns.first_of(row, ids) and row.place.x and row.place.y end
  )
  if not heading then errors.refuse("%s: a list of nodes needs columns that are named id, x and y", file) end
  ---@cast heading -nil
  local id = named_columns.first_of(heading, ids)
  for line, fields in named_columns.rows(content, heading, file) do
    local point = graphs.point(fields[heading.place.x], fields[heading.place.y], file, line)
    put(graph, node_named(graph, fields[id], file, line), point, file, line)
  end
end

---A column called "type" tells the direction only in Gephi's files.
---@param heading quarry.Heading
---@param fields string[]
---@param file string
---@param line integer
---@return boolean? one_way
local function direction_of(heading, fields, file, line)
  local place = named_columns.first_of(heading, DIRECTIONS)
  local word = (fields[place] or ""):lower()
  if word == "" or place == heading.place.type and not word:find("directed$") then return nil end
  if ONE_WAY[word] or TWO_WAYS[word] then return ONE_WAY[word] == true end
  errors.refuse_line(
    file,
    line,
    "%s must be true or false, not %s",
    text.show(heading.names[place]),
    text.show(word)
  )
end

---@param graph quarry.GraphFile
---@param content string
---@param heading quarry.Heading
---@param settings table
local function read_edges(graph, content, heading, settings)
  local file, edges, rows = graph.file, graph.edges, 0
  local ends, at = assert(find_set(heading, ENDS)), find_set(heading, END_PLACES)
  local cost_place = find_cost(heading, settings.cost, file)
  local assumed = settings.directed == nil and {} or nil -- the edges that nothing but the default made two-way
  for line, fields in named_columns.rows(content, heading, file) do
    local from, to =
      node_named(graph, fields[ends[1]], file, line), node_named(graph, fields[ends[2]], file, line)
    if at then
      put(graph, from, graphs.point(fields[at[1]], fields[at[2]], file, line), file, line)
      put(graph, to, graphs.point(fields[at[3]], fields[at[4]], file, line), file, line)
    elseif graph.points and not (graph.points[from] and graph.points[to]) then
      local key = graph.keys[graph.points[from] and to or from]
      errors.refuse_line(file, line, "node %s has no coordinates", text.show(tostring(key)))
    end
    local cost = cost_place and graphs.cost(fields[cost_place], file, line) or not graph.points and 1 or nil
    local one_way = direction_of(heading, fields, file, line)
    if one_way == nil and assumed and from ~= to then
      assumed[from * 0x1000000 + to] = true
      if assumed[to * 0x1000000 + from] then
        local message = "this edge is also listed the other way round, but every edge is read as two-way;"
        notes.say_line(file, line, message .. " say directed=true, or directed=false to confirm that")
        assumed = nil
      end
    end
    if one_way == nil then one_way = graph.directed end
    rows = rows + 1
    if from ~= to then edges[#edges + 1] = { from, to, cost } end
    if from ~= to and not one_way then edges[#edges + 1] = { to, from, cost } end
    graphs.check_count(#edges, "edges", file, line)
  end
  if rows == 0 then errors.refuse("%s: the graph has no edges", file) end
  local known = 2 + (at and 4 or 0) + (named_columns.first_of(heading, DIRECTIONS) and 1 or 0)
  if not cost_place and #heading.names > known then
    local message =
      "no column is named cost, weight, length or distance, so each edge costs %s; choose one with cost=NAME"
    notes.say_line(file, heading.line, message, graph.points and "its length" or "1")
  end
end

---A word among numbers is likelier a damaged cell than a name.
---@param graph quarry.GraphFile
local function note_odd_name(graph)
  local words, first = 0, nil
  for _, key in ipairs(graph.keys) do
    if type(key) == "string" then
      words, first = words + 1, first or key
    end
  end
  if not first or 2 * words >= #graph.keys then return end
  notes.say(graph.file, "most nodes have numbers, but %s is read as the name of another", text.show(first))
end

---@type quarry.Format
return {
  name = "CSV of edges",
  recognises = function(content)
    return not text.head(content):find("^%s*[{<]") and named_columns.find_heading(content, names_edges) ~= nil
  end,
  read = function(content, file, given)
    local settings = options.check(given, rules, "load")
    local heading = named_columns.find_heading(content, names_edges) or assume_heading(content, file)
    local graph =
      { file = file, edges = {}, keys = {}, number_of = {}, directed = settings.directed or false }
    graph.points = (settings.coordinates or find_set(heading, END_PLACES)) and {} or nil
    if settings.coordinates then read_nodes(graph, graphs.read_coordinates(settings.coordinates, file)) end
    read_edges(graph, content, heading, settings)
    note_odd_name(graph)
    return graphs.build(graph)
  end,
}
