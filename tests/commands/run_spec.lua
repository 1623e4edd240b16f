local shared = require "tests.support.shared"
local shell = require "tests.support.shell"

local function scenario(folder, body, fields)
  folder.write("room.txt", "......\n......\n")
  return folder.write(
    "s.lua",
    ([[
local quarry = require "quarry"
return quarry.scenario { map = "room.txt", duration = 1, %s setup = function(world, params)
%s
end }]]):format(fields or "", body)
  )
end

describe("quarry run", function()
  it("plays the flagship for people, and the same as JSON", function()
    local shown, result = shell.quarry("run", "scenarios/chase.lua"), shell.json("run", "scenarios/chase.lua")
    assert.matches("Stopped (caught) after", shown.out, 1, true)
    assert.matches("Hash " .. result.hash, shown.out, 1, true)
    assert.same(
      { "caught", 1, 12, result.time },
      { result.stopped, result.seed, result.params.troops, result.metrics.capture_time }
    )
    assert.equal(result.ticks / 60, result.time)
    assert.are_not.equal(result.hash, shell.json("run", "scenarios/chase.lua", "--seed", 2).hash)
  end)

  it(
    "is suggested by `quarry lua`, which would do nothing with a scenario",
    function()
      assert.matches("`quarry run` plays it", shell.quarry("lua", "scenarios/chase.lua").err, 1, true)
    end
  )

  it("plays as `quarry.start` does, which finds the scenario and its map beside the script", function()
    local folder <close> = shell.scratch()
    local file = scenario(
      folder,
      "world:spawn({ at = world:random_point(), speed = params.speed }):roam()",
      "params = { speed = 1 }, finish = function(world) world:record('ended', world.tick) end,"
    )
    local script = folder.write(
      "play.lua",
      [[
local run = require("quarry").start("s.lua", { seed = 5, params = { speed = 3 } })
run:step(10)
print(run.world.tick, run:finished(), run:play():result().metrics.ended, run:result().hash)
require("quarry").start("s.lua", { params = { sped = 3 } })]]
    )
    local played, expected =
      shell.quarry("lua", script), shell.json("run", file, "--seed", 5, "--set", "speed=3")
    assert.equal(("10\tfalse\t60\t%s\n"):format(expected.hash), played.out)
    assert.matches("play.lua:4: .*did you mean 'speed'", played.err)
  end)

  it("repeats in every process, though it walks tables, sorts and draws", function()
    local folder <close> = shell.scratch()
    folder.write(
      "zoo.lua",
      [[
      local names = {}
      for name in next, { ant = 1, bee = 1, cat = 1, dog = 1 } do names[#names + 1] = name end
      return names]]
    )
    local file = scenario(
      folder,
      [[
      for name in pairs { ant = 1, bee = 1, cat = 1, dog = 1 } do
        world:spawn({ at = world:random_point(), team = name, speed = math.random() }):roam()
      end
      local items = {}
      for i = 1, 500 do items[i] = { i, i % 3 } end
      table.sort(items, function(a, b) return a[2] < b[2] end)
      print "noise"
      world:record("order", table.concat(require "zoo", " ") .. " " .. items[2][1] .. " " .. tostring({}))]]
    )
    local first = shell.json("run", file)
    first.timing = nil
    assert.equal("ant bee cat dog 6 table: 1", first.metrics.order)
    for _ = 1, 4 do
      local again = shell.json("run", file)
      again.timing = nil
      assert.same(first, again)
    end
  end)

  it("types --set by the default, and finds its files from the working directory", function()
    local folder <close> = shell.scratch()
    local file = scenario(
      folder,
      'world:record("width", quarry.load(params.file).width)',
      'params = { n = 1, on = true, file = "room.txt", label = "" },'
    )
    local result = shell.json(
      "run",
      file,
      "--set",
      "n=2.5",
      "--set",
      "on=false",
      "--set",
      "label=007",
      "--set",
      "file=scenarios/maps/keep.txt"
    )
    assert.same({ n = 2.5, on = false, file = "scenarios/maps/keep.txt", label = "007" }, result.params)
    assert.same({ 71, "duration", 60 }, { result.metrics.width, result.stopped, result.ticks })
  end)

  it("tells bad usage from a script's error, and names the line", function()
    local folder <close> = shell.scratch()
    local ragged = folder.write("ragged.txt", "....\n..\n")
    for _, case in ipairs {
      { 2, "did you mean 'troops'", "scenarios/chase.lua", "--set", "trops=3" },
      { 2, "'troops' must be a finite number", "scenarios/chase.lua", "--set", "troops=many" },
      { 2, "--seed must be a whole number", "scenarios/chase.lua", "--seed", "1.5" },
      { 2, "ragged.txt:2:", "scenarios/chase.lua", "--set", "map=" .. ragged },
      { 2, "absent.lua", "absent.lua" },
      { 2, "must end with", folder.write("plain.lua", "return 1") },
      { 1, "syntax.lua:1:", folder.write("syntax.lua", "return return") },
    } do
      local result = shell.quarry("run", table.unpack(case, 3))
      assert.same({ case[1], "" }, { result.status, result.out })
      assert.matches(case[2], result.err, 1, true)
    end
    for body, message in pairs {
      ["world:after(0.5, function() error 'boom' end)"] = "s.lua:3: boom",
      ["world:after(0.5, function() error {} end)"] = "s.lua:3: error raised with a table",
      ["world:spawn { at = { 0, 0 }, brain = function(me) return me.data.a.b end }"] = "s.lua:3: attempt to index",
      ["require 'absent'"] = "s.lua:3: module 'absent' not found beside the scenario",
      ["for _ in pairs { [{}] = 1 } do end"] = "s.lua:3: a key that is a table has no order",
    } do
      local result = shell.quarry("run", scenario(folder, body))
      assert.equal(1, result.status)
      assert.matches(message, result.err, 1, true)
    end
  end)
end)

describe("the flagship on a real map", function()
  shared.spec(it, pending)("catches its target with 200 troops, none ever in a wall #slow", function()
    local bodies, runner = require "tests.support.bodies", require "quarry.run.runner"
    local params = { troops = 200, map = shared.path("data/movingai/dao/den520d.map") }
    local run = runner.start(runner.load("scenarios/chase.lua"), { params = params })
    while not run:finished() do
      run:step(10)
      bodies.assert_clear(run.world.space, run.world:agents())
    end
    assert.equal("caught", run.world.stopped)
  end)
end)
