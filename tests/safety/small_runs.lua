-- `lua5.4 small_runs.lua NAME`, with failing_malloc.c preloaded, does one small job while allocations fail.
-- The job must give its usual result or an error that speaks of memory.
local files = require "quarry.files"
local quarry = require "quarry"

local ROOM = "....#...\n.##.#.#.\n......#."

local function search(name, space) return quarry.solver(name, space):find({ 0, 0 }, { 7, 2 }).cost end

local jobs = {}

function jobs.text()
  return #quarry.grid("S = start\n~ = 2\nS~#"):to_text()
    + quarry.load("../fuzz/seeds/png/palette-4.png").nodes
end
function jobs.xml()
  return quarry.load("../maps/samples/yard.tmx", { blocked = { layer = "Town" } }):marker("hero").x
end
function jobs.json()
  return quarry.load("../maps/samples/yard.tmj", { blocked = { layer = "Town" } }):marker("hero").x
end

function jobs.solvers()
  local total = 0
  for _, each in ipairs(require("quarry.core").solver_kinds()) do
    local name, grid = each.name, quarry.grid(ROOM)
    local on_mesh = name == "funnel" or name == "polyanya" or name == "steiner"
    local solver = quarry.solver(name, on_mesh and quarry.navmesh(grid) or grid)
    total = total + solver:find({ 0, 0 }, { 7, 2 }).cost
    grid:unblock(4, 0)
    total = total + solver:find({ 0, 0 }, { 7, 2 }).cost
  end
  return total
end

function jobs.turns()
  local grid, starts, goals = quarry.grid(".....\n##.##"), { { 0, 0 }, { 4, 0 } }, { { 4, 0 }, { 0, 0 } }
  return quarry.pursuit(grid, { chasers = 2 }).longest
    + quarry.plan_group(grid, starts, goals, { rounds = 3 }).cost
    + quarry.plan_group(grid, starts, goals, { solver = "cbs" }).cost
end

function jobs.mending()
  local grid, total = quarry.grid { width = 66, height = 64 }, 0
  local mesh = quarry.navmesh(grid, { radius = 0.2, tile = 40 })
  for _, space in ipairs { mesh, quarry.quadtree(grid) } do
    local solver = quarry.solver("auto", space)
    for _, edit in ipairs { grid.block, grid.unblock } do
      edit(grid, 39, 39)
      total = total + solver:find({ 1, 1 }, { 62, 62 }).cost
    end
  end
  return total
end

function jobs.contraction()
  local total = 0
  for _, space in ipairs { quarry.grid(ROOM), quarry.hex(ROOM) } do
    total = total + search("prepared:allowance=0", space)
  end
  return total
end

function jobs.spaces()
  local grid = quarry.grid(ROOM)
  local total = search("astar", quarry.hex(ROOM))
    + search("astar:radius=0.4", grid)
    + search("polyanya", quarry.navmesh(grid, { radius = 0.2 }))
  for _, make in ipairs { quarry.quadtree, quarry.visibility, quarry.corridors } do
    total = total + search("astar", make(grid)) + search("astar:radius=0.3", make(grid))
  end
  for _, body in ipairs { { jump = 2 }, { gravity = 20 } } do
    total = total
      + quarry.solver("astar", quarry.platformer("....\n..#.\n####", body)):find({ 0, 1 }, { 3, 1 }).cost
  end
  return total + search("astar", quarry.graph { points = { { 0, 0 }, { 7, 2 } }, edges = { { 1, 2 } } })
end

function jobs.world()
  local world = quarry.world(quarry.grid(ROOM), { rate = 10 })
  local runner = world:spawn { team = "runners", at = { 7, 2 } }
  local brain =
    quarry.fsm { initial = "chase", states = { chase = { enter = function(me) me:chase(runner) end } } }
  runner:flee("hunters")
  world:spawn { team = "hunters", at = { 0, 0 }, speed = 3, sight = { range = 5 }, brain = brain }
  world:spawn({ at = { 0, 2 } }):patrol { { 3, 0 }, { 0, 2 } }
  world:after(0.5, function() world.space:unblock(4, 0) end)
  world:step(20)
  return world:hash()
end

function jobs.terrain()
  local map = quarry.grid(ROOM, { terrain = { { name = "water", blocked = true, opaque = false } } })
  local world, danger = quarry.world(map, { rate = 10 }), quarry.influence(map)
  local wader = quarry.movement { costs = { water = 2 }, shuns = { danger } }
  local agent = world:spawn { at = { 0, 0 }, speed = 3, movement = wader }
  agent:go_to { 7, 2 }
  world:step(2)
  map:set_terrain(1, 0, "water")
  danger:add({ 3, 1 }, 5, 2)
  world:step(5)
  agent.movement = quarry.movement { otherwise = 1, layer = "air" }
  local clone = world:clone()
  clone:step(3)
  return clone:agent(1).x
end

function jobs.scenario()
  local runner = require "quarry.run.runner"
  local run = runner.start(runner.load("scenarios/museum.lua", {}), { duration = 0.2 })
  run:play()
  return run:result().hash
end

local job, shim = jobs[...], os.getenv("LD_PRELOAD")

-- The first run loads the modules and keeps the files, since forked processes would share a file's position.
local kept = {}
files.source = function(file)
  kept[file] = kept[file] or files.read_from_disk(file)
  return kept[file]
end
local expected = job()
collectgarbage() -- or the second run would find its strings already made

local start, stop = package.loadlib(shim, "start_failing"), package.loadlib(shim, "stop_failing")
start()
local done, result = pcall(job)
stop()
if done and result ~= expected or not done and not tostring(result):lower():find("memory") then
  error(("expected %s or an error about memory, not: %s"):format(expected, result), 0)
end
