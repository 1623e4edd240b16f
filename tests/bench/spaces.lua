-- One map in each representation: size, time to build, and the time and length of the same queries.
local core = require "quarry.core"
local quarry = require "quarry"
local support = require "tests.bench.support"

local QUERIES = 200
local kinds = { "grid", "quadtree", "corridors", "visibility" }

local function measure(grid, kind, ends, shortest)
  local began = core.clock()
  local space = kind == "grid" and grid or quarry[kind](grid)
  local built, solver, ratio = core.clock(), quarry.solver("astar", space), 0
  local ready = core.clock()
  for i = 1, QUERIES do
    ratio = ratio + assert(solver:find(ends[i], ends[i + 1])).cost / shortest[i] / QUERIES
  end
  return {
    nodes = space.nodes,
    build = built - began,
    query = (core.clock() - ready) / QUERIES,
    ratio = ratio,
  }
end

local rows = { { "Map", "Space", "Nodes", "Build, ms", "Query, µs", "Length over the shortest" } }
for _, map in ipairs(support.maps("den520d", "brc202d", "Berlin_0_512")) do
  local grid, ends, shortest = quarry.load(map.file), {}, {}
  local world, exact = quarry.world(grid), quarry.solver("polyanya", quarry.navmesh(grid))
  for i = 1, QUERIES + 1 do
    ends[i] = world:random_point()
    shortest[i - 1] = i > 1 and assert(exact:find(ends[i - 1], ends[i])).cost or nil
  end
  for _, kind in ipairs(kinds) do
    local found = support.rounds(function() return measure(grid, kind, ends, shortest) end)
    rows[#rows + 1] = {
      map.name,
      kind,
      ("%.0f"):format(found.nodes),
      ("%.0f"):format(found.build * 1e3),
      ("%.0f"):format(found.query * 1e6),
      ("%.4f"):format(found.ratio),
    }
  end
end
support.print_table(rows)
