local quarry = require "quarry"

local function field() return quarry.grid { width = 24, height = 16 } end

local function assert_in_step(ticks, world, ...)
  for _ = 0, ticks do
    for _, twin in ipairs { ... } do
      assert.equal(world:hash(), twin:hash(), "tick " .. world.tick)
      twin:step()
    end
    world:step()
  end
end

local function copies_of(world, named)
  return quarry.restore(world:save { named = named }, { named = named, threads = 2 }), world:clone()
end

local function failure_of(action, ...)
  local done, message = pcall(action, ...)
  assert.is_false(done)
  return message
end

describe("a restored world and a clone", function()
  it("go on as the original does through a fight with every ready behaviour", function()
    for ticks = 0, 300, 150 do
      local world = quarry.world(field(), { seed = ticks })
      local leader = world:spawn { at = { 20, 3 }, team = "blue", speed = 2, health = 40 }
      local named = {
        hunter = quarry.behaviours.hunter(),
        guard = quarry.behaviours.guard(),
        sentry = quarry.behaviours.sentry {
          target = leader,
          route = { { 1, 1 }, { 9, 1 } },
          chase = { enter = 7 },
        },
        wedge = quarry.behaviours.formation { leader = leader },
      }
      leader:roam()
      world:obstacle({ at = { 12, 2 }, health = 30 }):patrol({ { 12, 12 }, { 12, 2 } }, 3)
      for number, name in ipairs { "hunter", "hunter", "guard", "sentry", "wedge", "wedge", "hunter" } do
        local team = number <= 4 and "red" or "blue"
        world:spawn {
          at = world:random_point(),
          team = team,
          squad = team,
          damage = 40,
          sight = {},
          brain = named[name],
        }
      end
      world:step(ticks)
      local restored, clone = copies_of(world, named)
      assert_in_step(200, world, restored, clone)
      assert.same(world:metrics(), restored:metrics())
      assert.same(world:metrics(), clone:metrics())
    end
  end)

  it("have their own data, in which agents, obstacles, brains and the world are their own", function()
    local world, machine = quarry.world(field()), quarry.fsm { initial = "on", states = { on = {} } }
    local me, friend = world:spawn { at = { 1, 1 }, brain = machine }, world:spawn { at = { 2, 2 } }
    local fallen, older =
      world:spawn { at = { 3, 3 }, team = "a", brain = machine }, world:spawn { at = { 4, 4 } }
    local gate = world:obstacle { at = { 5, 5 }, health = 7 }
    gate.name, world.score, me.brain.mood, fallen.data.avenged = "north", { 3 }, "calm", older
    me.data =
      { friend = friend, fallen = fallen, gate = gate, world = world, brain = me.brain, map = world.space }
    me.data.loop, me.data[friend] = me.data, 1
    fallen:hurt(100)
    older:remove()
    world:step(60)
    for _, copy in ipairs { copies_of(world, { machine = machine }) } do
      local own = copy:agent(me.id)
      local data = own.data
      assert.is_true(data ~= me.data and data.loop == data and data.world == copy and data.map == copy.space)
      assert.is_true(data.friend == copy:agent(friend) and data[data.friend] == 1 and data.brain == own.brain)
      assert.same(
        { false, 3, "a", "on" },
        { data.fallen.alive, data.fallen.x, data.fallen.team, data.fallen.state }
      )
      assert.same({ 4, "calm", 3 }, { data.fallen.data.avenged.id, own.brain.mood, copy.score[1] })
      assert.same(
        { true, "north", 7 },
        { data.gate == copy:obstacles()[1], data.gate.name, data.gate.health }
      )
      assert.is_nil(copy:agent(fallen.id))
      data.gate:remove()
      assert.same({ true, false }, { copy.space:is_open(5, 5), world.space:is_open(5, 5) })
      assert.equal(
        copy:save { named = { machine = machine } },
        copy:clone():save { named = { machine = machine } }
      )
    end
  end)

  it(
    "keep the data of agents that the script has not touched, through more copies and their deaths",
    function()
      local world = quarry.world(field())
      for id = 1, 4 do
        local data = { name = "agent " .. id, next = world:agent(id - 1) }
        world:spawn { at = { id, 1 }, team = id == 4 and "b" or "a", health = id, data = data }
      end
      world:agent(4).data.next, world:agent(4).damage, world:agent(4).health = nil, 100, 100
      world:agent(4):attack(world:agent(3))
      for _, first in ipairs { copies_of(world) } do
        assert.equal(world:save(), first:save())
        for _, copy in ipairs { copies_of(first) } do
          local fallen = {}
          copy:on("died", function(agent) fallen[#fallen + 1] = agent.data.name end)
          copy:step(300)
          assert.same({ "agent 3" }, fallen)
          assert.same(
            { "agent 2", "agent 1" },
            { copy:agent(2).data.name, copy:agent(2).data.next.data.name }
          )
        end
      end
    end
  )

  it("give an error, and no crash, to a finaliser that outlives them", function()
    local proxy, messages = rawget(_G, "newproxy"), {}
    local function abandon()
      local held = {}
      local function use()
        messages = { failure_of(held.world.step, held.world), failure_of(tostring, held.agent) }
      end
      if proxy then
        getmetatable(proxy(true)).__gc = use
      else
        setmetatable({}, { __gc = use })
      end
      held.world = quarry.world(field()):clone()
      held.agent = held.world:spawn { at = { 1, 1 } }
    end
    collectgarbage()
    collectgarbage "stop"
    abandon()
    collectgarbage "restart"
    collectgarbage()
    assert.matches("collected", messages[1])
    assert.matches("collected", messages[2])
  end)

  it("keep metrics; a save keeps timers, and neither keeps handlers", function()
    local world, hits = quarry.world(field()), 0
    local function beat(own) own:sample("beat", own.tick) end
    world.timer = world:every(0.5, beat)
    world:on("hit", function() hits = hits + 1 end)
    world:record("name", "a\0b")
    world:step(40)
    world:spawn({ at = { 0, 0 } }):hurt(1)
    local restored, clone = copies_of(world, { beat = beat })
    assert_in_step(29, world, restored, clone)
    restored.timer:cancel()
    restored:step(60)
    assert.same({ beat = { times = { 0.5, 1 }, values = { 30, 60 } } }, restored.series)
    assert.same({ { 30 }, "a\0b", 1 }, { clone.series.beat.values, clone:metrics().name, hits })
  end)

  it("finish the tick in which they were made", function()
    local world, copies, named = quarry.world(field()), {}, {}
    local function copy(own)
      if own ~= world or #copies >= 40 then return end
      local restored, clone = copies_of(world, named)
      assert.same({ world:hash(), world:hash() }, { restored:hash(), clone:hash() })
      table.move({ restored, clone }, 1, 2, #copies + 1, copies)
    end
    function named.wander(me)
      me:go_to { me:random(0, 23), me:random(0, 15) }
      if me.world.tick % 20 == 0 then copy(me.world) end
    end
    function named.tick(own) copy(own) end
    for x = 0, 17 do
      world:spawn { at = { x, 0 }, brain = named.wander }
    end
    world:after(0.1, named.tick)
    world:on("hit", function() copy(world) end)
    world:agent(1):hurt(1)
    world:step(90)
    assert.is_true(#copies > 20)
    for _, twin in ipairs(copies) do
      twin:step(90 - twin.tick)
      assert.equal(world:hash(), twin:hash())
    end
  end)

  it("take the agents that a shared brain has closed over for their own", function()
    local world = quarry.world(field())
    local prey = world:spawn { at = { 20, 8 }, speed = 2 }
    prey:roam()
    world:spawn {
      at = { 0, 0 },
      speed = 3,
      brain = function(me) me[me:distance_to(prey) < 9 and "attack" or "chase"](me, prey) end,
    }
    local clone = world:clone()
    clone:step(600)
    assert.matches("another world", failure_of(prey.chase, clone:agent(2), prey))
    world:step(600)
    assert.same({ true, world:hash() }, { prey.health < 100, clone:hash() })
  end)

  it("outlive the original, and its machines", function()
    local clone
    do
      local world = quarry.world(field())
      local resting = { update = function(me) me.speed = me.speed + 1 end }
      world:spawn { at = { 0, 0 }, brain = quarry.fsm { initial = "rest", states = { rest = resting } } }
      clone = world:clone()
    end
    collectgarbage()
    collectgarbage()
    clone:step(60)
    assert.same({ 11, "rest" }, { clone:agent(1).speed, clone:agent(1).brain.machine.initial })
  end)
end)

describe("a save", function()
  local function machine_of(first, second)
    return quarry.fsm {
      initial = first,
      states = { [first] = { transitions = { { to = second, after = 1 } } }, [second] = {} },
    }
  end

  it("says where it found what is not named", function()
    local world = quarry.world(field())
    local agent = world:spawn { at = { 0, 0 }, brain = print }
    assert.matches(
      "saving_spec.lua:%d+: the brain of agent 1 is not in `named`",
      failure_of(world.save, world)
    )
    local settings, timer = { named = { print = print } }, world:after(2, type)
    assert.matches("timer that is due at time 2 is not in `named`", failure_of(world.save, world, settings))
    timer:cancel()
    agent.data.plan = { type }
    assert.matches("agent 1's data.plan[1] is a function", failure_of(world.save, world, settings), 1, true)
    agent.data = nil
    assert.matches("agent 1 was saved as 'print'", failure_of(quarry.restore, world:save(settings)))
  end)

  it("fits a machine that has been edited, as long as it has the agent's state", function()
    local world, machine = quarry.world(field()), machine_of("a", "b")
    world:spawn { at = { 0, 0 }, brain = machine }
    world:step(90)
    local bytes = world:save { named = { m = machine } }
    local again = quarry.restore(bytes, { named = { m = machine_of("b", "c") } })
    assert.same({ "b", {} }, { again:agent(1).state, again:agent(1).brain:history() })
    again:step(40)
    assert.equal("c", again:agent(1).state)
    assert.matches(
      "unknown state 'b'",
      failure_of(quarry.restore, bytes, { named = { m = machine_of("x", "y") } })
    )
  end)

  it("is refused when it is damaged or foreign", function()
    local bytes = quarry.world(field()):save()
    for message, damaged in pairs {
      ["is empty"] = "",
      ["not a Quarry save"] = "return os.exit()",
      ["ends too soon"] = bytes:sub(1, 20),
      ["should have"] = bytes:sub(1, -2),
      ["as binary"] = bytes:gsub("\r\n", "\n"),
      ["newer version"] = bytes:sub(1, 8) .. "\2" .. bytes:sub(10),
      ["checksum"] = bytes:sub(1, 99) .. string.char((bytes:byte(100) + 1) % 256) .. bytes:sub(101),
      ["takes the string"] = {},
    } do
      assert.matches(message, failure_of(quarry.restore, damaged))
    end
  end)
end)
