-- The same queries and ticks through the C library and through Lua, each in a process of its own.
--   build/quarry lua tests/bench/library.lua
local files = require "quarry.files"
local quarry = require "quarry"
local support = require "tests.bench.support"

local SIDE = 128
local work = {}

-- The two ends of each query are `span` columns apart.
function work.queries(grid, name, count, span)
  local solver, from, to = quarry.solver(name, grid), {}, {}
  solver:prepare()
  local began, total = os.clock(), 0
  for i = 1, count do
    from[1], from[2] = i * 37 % (SIDE - span), i * 101 % (SIDE - span)
    to[1], to[2] = from[1] + span, from[2] + i % span
    local path = solver:find(from, to)
    if path then total = total + path.cost end
  end
  return os.clock() - began, ("%.3f"):format(total)
end

function work.ticks(grid, count, ticks, reads)
  local world, agents, places = quarry.world(grid), {}, {}
  for i = 1, count do
    agents[i] = world:spawn { at = world:random_point(), speed = 3 }
    agents[i]:roam()
  end
  local began = os.clock()
  for _ = 1, ticks do
    world:step()
    for i = 1, reads * count do
      places[1], places[2] = agents[i]:position_at(1)
    end
  end
  return os.clock() - began, world:hash(), places
end

if arg[1] then
  local grid = quarry.grid(files.read(arg[1]))
  local seconds, result = work[arg[2]](grid, tonumber(arg[3]) or arg[3], tonumber(arg[4]), tonumber(arg[5]))
  print(("%f %s"):format(seconds, result))
  return
end

local forest, lines, map =
  quarry.generate.forest { width = SIDE, height = SIDE, trees = 0.1 }, {}, os.tmpname()
for cell = 0, SIDE * SIDE - 1 do
  local x = cell % SIDE
  lines[#lines + 1] = (forest:is_open(x, cell // SIDE) and "." or "#") .. (x == SIDE - 1 and "\n" or "")
end
files.write(map, table.concat(lines))

local build = os.getenv("QUARRY_BUILD") or "build"
local rows = { { "Work", "C, µs", "Lua, µs", "Lua / C" } }
for _, case in ipairs {
  { "A query of 8 columns, astar", "queries", "astar", 50000, 8 },
  { "A query of 100 columns, astar", "queries", "astar", 1000, 100 },
  { "A query of 100 columns, prepared", "queries", "prepared", 20000, 100 },
  { "A tick of 20 agents", "ticks", 20, 20000, 0 },
  { "A tick of 1,000 agents", "ticks", 1000, 400, 0 },
  { "The same, and reading every position", "ticks", 1000, 400, 1 },
} do
  local function time(...)
    local words = { ... }
    local seconds, result =
      support.output(table.unpack(table.move(case, 2, 5, #words + 1, words))):match("(%S+) (%S+)")
    return 1e6 * tonumber(seconds) / case[4], result
  end
  local got = support.rounds(function()
    local c, result = time(build .. "/bench_library", map)
    local lua, same = time(build .. "/quarry", "lua", arg[0], map)
    assert(result == same, "the two sides did different work")
    return { c = c, lua = lua, ratio = lua / c }
  end)
  rows[#rows + 1] = { case[1], got.c, got.lua, got.ratio }
end
os.remove(map)
support.print_table(rows)
