-- Saving, restoring and cloning, each as a number of the same world's ticks.
--   build/quarry lua tests/bench/saves.lua
local quarry = require "quarry"
local support = require "tests.bench.support"

local trooper = quarry.fsm {
  initial = "march",
  states = {
    march = {
      enter = function(me) me:chase(me.data.runner) end,
      transitions = { { to = "charge", sees = "runners" } },
    },
    charge = {
      enter = function(me) me:chase(me.data.runner, { method = "intercept" }) end,
      transitions = { { to = "march", sees_none = "runners", after = 1 } },
    },
  },
}

-- The troops of crowd.lua, whose machine calls Lua on each thought.
local function sees_runner(me) return me:sees(me.world:agent(1)) end
local scripted = quarry.fsm {
  initial = "march",
  states = {
    march = {
      enter = function(me) me:chase(me.world:agent(1)) end,
      transitions = { { to = "charge", when = sees_runner } },
    },
    charge = {
      enter = function(me) me.speed = 5 end,
      exit = function(me) me.speed = 3 end,
      transitions = { { to = "march", when = function(me) return not sees_runner(me) end } },
    },
  },
}
local named = { trooper = trooper, scripted = scripted }

-- Troops converge on a runner in a forest. Those with a brain have a sight cone, and a trooper has data of its own.
local function hunt(count, side, brain)
  local world = quarry.world(quarry.generate.forest { width = side, height = side, trees = 0.1 })
  local runner = world:spawn { at = world:random_point(), team = "runners", speed = 4 }
  runner:roam()
  for _ = 2, count do
    local troop = world:spawn {
      at = world:random_point(),
      team = "troops",
      speed = 3,
      sight = brain and { range = 10, half_angle = 60 },
      brain = brain,
      data = brain == trooper and { runner = runner } or nil,
    }
    if not brain then troop:chase(runner) end
  end
  world:step(120)
  return world
end

-- Milliseconds of processor time for each call. The collector runs, so the cost of freeing is included.
local function time_of(calls, action)
  collectgarbage()
  local began = os.clock()
  for _ = 1, calls do
    action()
  end
  return 1000 * (os.clock() - began) / calls
end

local function measure(count, side, brain)
  local calls = count > 1000 and 5 or 2000
  return support.rounds(function()
    local world = hunt(count, side, brain)
    local bytes = world:save { named = named }
    local figures = {
      kilobytes = #bytes / 1000,
      save = time_of(calls, function() world:save { named = named } end),
      restore = time_of(calls, function() quarry.restore(bytes, { named = named }) end),
      clone = time_of(calls, function() world:clone() end),
    }
    figures.tick = time_of(120, function() world:step() end)
    return figures
  end, 5)
end

local rows =
  { { "World", "Tick, µs", "Save, kB", "Save, ticks", "Restore, ticks", "Clone, ticks", "Clone, µs" } }
local kinds = { [scripted] = ", with a machine", [trooper] = ", with declared conditions and `data`" }
local cases = {
  { 20, 64 },
  { 20, 64, scripted },
  { 20, 64, trooper },
  { 10000, 512 },
  { 10000, 512, scripted },
  { 10000, 512, trooper },
}
for _, case in ipairs(cases) do
  local got = measure(table.unpack(case))
  local name = ("%d on %d x %d%s"):format(case[1], case[2], case[2], kinds[case[3]] or "")
  table.insert(rows, {
    name,
    1000 * got.tick,
    got.kilobytes,
    got.save / got.tick,
    got.restore / got.tick,
    got.clone / got.tick,
    1000 * got.clone,
  })
end
support.print_table(rows)
