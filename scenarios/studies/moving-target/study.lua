-- Sun, Yeoh and Koenig, "Moving Target D* Lite": their way of testing searches for a moving target.
package.path = arg[0]:gsub("[^/]*$", "../?.lua;", 1) .. package.path
local charts = require "charts"
local lab = require "lab"
local quarry = require "quarry"

local SIZE, CHASES = lab.size(1000, 60), lab.size(48, 3)
local EXACT = { "astar", "gaa", "mt-dstar-lite" }
local REAL_TIME = { "mts:commitment=0", "mts", "lrta", "rtaa", "astar" }

-- The time is that of the two agents' turns. It leaves out the scenario's timer, which fires before this one.
local function chase(seed, params)
  local world = quarry.start("scenario.lua", { seed = seed, params = params }).world
  local seconds, began = 0, 0
  world:every(1, function() began = os.clock() end)
  while not world.stopped do
    world:step()
    seconds = seconds + os.clock() - began
  end
  local metrics = world:metrics() --[[@as table<string, number>]]
  local searches = math.max(1, metrics["hunter.replans"])
  return {
    caught = world.stopped == "caught" and 1 or 0,
    turns = world.time,
    searches = searches,
    expanded = math.max(1, metrics["hunter.expansions"]) / searches,
    time = 1e6 * seconds / searches,
  }
end

-- Every solver gets the same maps and starts. They take turns on each map, so that a spell in which the machine
-- is slow falls on them all. Gives each one's samples.
local function run_chases(solvers, size, changes)
  local results = {}
  for number = 1, CHASES do
    for _, solver in ipairs(solvers) do
      local figures = chase(lab.seed(number), { solver = solver, size = size, changes = changes })
      results[solver] = lab.gather(results[solver] or {}, figures)
    end
  end
  return results
end

local function race(title, solvers, size, changes)
  local results = run_chases(solvers, size, changes)
  local rows = { { "solver", "caught", "turns", "searches", "expanded a search", "µs a search" } }
  for _, solver in ipairs(solvers) do
    local samples = results[solver]
    local row = { solver }
    for _, figure in ipairs { "caught", "turns", "searches" } do
      row[#row + 1] = lab.mean(samples[figure]).value
    end
    row[5], row[6] = lab.mean(samples.expanded), lab.mean(samples.time)
    rows[#rows + 1] = row
  end
  lab.table(("%s: %d chases on %d x %d"):format(title, CHASES, size, size), rows)
  return results
end

local bars = {}

local function compare(where, changes)
  local results = race("Exact solvers, " .. where, EXACT, SIZE, changes)
  local function gain(of, over, figure) return lab.ratio(results[over][figure], results[of][figure]) end
  for style, solver in ipairs(EXACT) do
    bars[#bars + 1] =
      { label = where .. ": " .. solver, estimate = lab.mean(results[solver].time), style = style }
  end
  lab.verdict(
    ("Moving Target D* Lite is 3 to 7 times as fast as Generalized Adaptive A*: %s."):format(where),
    lab.bears_out(gain("mt-dstar-lite", "gaa", "time"), 3),
    "It is %s times as fast, and %s times Quarry's A*. GAA* expands %s times as many nodes.",
    gain("mt-dstar-lite", "gaa", "time"),
    gain("mt-dstar-lite", "astar", "time"),
    gain("mt-dstar-lite", "gaa", "expanded")
  )
end

print("# Searching for a moving target (Sun, Yeoh and Koenig)")
compare("on a still map", 0)
compare("with 10 walls moved each turn", 10)

local results = race("Real-time solvers", REAL_TIME, lab.size(100, 20), 0)
local function lateness(solver) return lab.ratio(results[solver].turns, results.astar.turns) end
local share = lab.mean(results["mts:commitment=0"].caught).value
lab.verdict(
  "Moving Target Search always catches a slower target (Ishida and Korf).",
  lab.whether(share == 1),
  "It catches %.0f%% of them, in %s times as many turns as A*. With commitment that is %s, and for RTAA* %s.",
  100 * share,
  lateness("mts:commitment=0"),
  lateness("mts"),
  lateness("rtaa")
)

charts.bars(
  "moving-target-times.svg",
  ("Chases on %d x %d"):format(SIZE, SIZE),
  "Time of a search (µs)",
  bars
)
local run = quarry.start("scenario.lua", { seed = lab.seed(1), params = { size = 60 } })
run.world:step(12)
lab.screenshot(
  run.world,
  "moving-target.png",
  { title = "The hunter's path to a target that rests every tenth turn" }
)
