local shell = require "tests.support.shell"
local sweeps = require "tests.support.sweeps"

local GRID = 'vary = { speed = { 2, 3.5, 5 }, solver = { "astar", "dijkstra" } }, seeds = 3'

describe("quarry sweep", function()
  it("gives the same rows on one worker, on two, and from merged shards", function()
    local study <close> = sweeps.study(sweeps.WALK, GRID)
    study.ok [[quarry sweep e.lua --jobs 1 --out one.db && mkdir away && cd away &&
      quarry sweep ../e.lua --jobs 2 --out ../two.db && cd .. &&
      for i in 3 1 4 2; do quarry sweep e.lua --shard $i/4; done && quarry merge e-*-of-4.db e-1-of-4.db --out all.db]]
    local rows = study.rows("one.db")
    assert.equal(18, #rows)
    assert.equal(5, #study.rows("e-1-of-4.db"))
    assert.same(rows, study.rows("two.db"))
    assert.same(rows, study.rows("all.db"))
    assert.same(study.rows("one.db", "--series"), study.rows("all.db", "--series"))
  end)

  it("plays each run as `quarry run` does", function()
    local study <close> = sweeps.study(sweeps.WALK, "vary = { speed = { 3.5 } }, seeds = { 7 }")
    study.ok("quarry sweep e.lua")
    local row, alone =
      study.rows()[1],
      require("dkjson").decode((study.ok("quarry run s.lua --set speed=3.5 --seed 7 --json")))
    assert.same({ alone.hash, alone.metrics.draw, alone.ticks }, { row.hash, row.draw, row.run_ticks })
  end)

  it("shares no seed and no global between runs", function()
    local setup = [[count = (count or 0) + 1
      quarry.count = (quarry.count or 0) + 1
      world:record("count", count * quarry.count * loads)
      world:record("draw", math.random())]]
    local study <close> =
      sweeps.study("loads = (loads or 0) + 1\n" .. sweeps.scenario("", setup), "seeds = 4")
    study.write("e.lua", "count = 10\n" .. study.read("e.lua"))
    study.ok("quarry sweep e.lua --jobs 1 --out one.db && quarry sweep e.lua --jobs 2 --out two.db")
    local rows, seen = study.rows("one.db"), {}
    assert.same({ 1, 1, 1, 1 }, sweeps.column(rows, "count"))
    for _, row in ipairs(rows) do
      assert.is_nil(seen[row.draw])
      seen[row.draw] = true
    end
    assert.same(rows, study.rows("two.db"))
  end)

  it("compiles a part of the library once for all runs, and a user's module for each", function()
    local setup = [[world:record("library", package.loaded["quarry.generators.maze"] ~= nil)
      world:record("own", package.loaded["quarry.mine"] ~= nil)
      quarry.generate.maze { width = 9, height = 9 }
      require "quarry.mine"]]
    local study <close> = sweeps.study(sweeps.scenario("", setup), "seeds = 3")
    study.ok("mkdir quarry && echo 'return 1' >quarry/mine.lua && quarry sweep e.lua --jobs 1")
    assert.same({ false, true, true }, sweeps.column(study.rows(), "library"))
    assert.same({ false, false, false }, sweeps.column(study.rows(), "own"))
  end)

  it("ends with the summary alone on standard output, and plain lines on standard error", function()
    local scenario = sweeps.scenario("size = 1", 'print("chatter") world:record("twice", 2 * params.size)')
    local study <close> = sweeps.study(scenario, "vary = { size = { 10, 21 } }, seeds = 3")
    local out, err = study.ok("quarry sweep e.lua")
    assert.matches("^size +runs +failed +twice\n10 +3 +0 +20\n21 +3 +0 +42\n", out)
    assert.matches("chatter\n.*6/6 runs finished", err)
    assert.not_matches("[\r\27]", err)
  end)

  it("draws a bar with the time left on a terminal", function()
    local study <close> = sweeps.study(sweeps.scenario("", 'os.execute("sleep 0.3")'), "seeds = 3")
    local code = [['import pty, sys; pty.spawn(sys.argv[1:])']]
    local out = study.ok("TERM=xterm python3 -c " .. code .. ' "$quarry" sweep e.lua --jobs 1 </dev/null')
    assert.matches("\r\27%[K%[#+%.+%] %d/3 runs finished, %d+s left", out)
  end)

  it("counts with --dry-run, and makes no file", function()
    local study <close> = sweeps.study(sweeps.WALK, GRID)
    assert.equal(
      "18 runs: 6 combinations x 3 seeds\n",
      (study.ok("quarry sweep e.lua --dry-run && test ! -e e.db"))
    )
    study.ok("quarry sweep e.lua --shard 1/3 --out e.db")
    local before = study.read("e.db")
    assert.matches("6 are in e.db, and 12 remain", (study.ok("quarry sweep e.lua --dry-run")))
    assert.equal(before, study.read("e.db"))
  end)

  it("counts a shard of any size without listing it, and refuses a billion runs", function()
    local values = "(function(n) local all = {} for i = 1, n do all[i] = i end return all end)"
    local study <close> =
      sweeps.study(sweeps.WALK, "vary = { speed = " .. values .. "(100) }, seeds = 1000000")
    local brief = "ulimit -t 2; quarry sweep e.lua "
    assert.matches("^100000000 runs: ", (study.ok(brief .. "--dry-run")))
    study.design("vary = { speed = " .. values .. "(1000) }, seeds = 1000000")
    for _, flag in ipairs { "--dry-run", "" } do
      local result = study.shell(brief .. flag)
      assert.equal(2, result.status)
      assert.matches("more than 100000000 runs", result.err)
    end
    study.design("vary = { speed = { 1, 2 } }, seeds = { 9, 4, 9, 7, 5, 1 }")
    for index = 1, 4 do
      local command = ("quarry sweep e.lua --shard %d/4 --out %d.db"):format(index, index)
      local counted = study.ok(command .. " >/dev/null && " .. command .. " --dry-run")
      local made = #study.rows(index .. ".db")
      assert.matches(("^%d runs: .*\n%d are in"):format(made, made), counted)
    end
  end)

  it("crosses listed points with values, and filters them with the defaults at hand", function()
    local study <close> = sweeps.study(
      sweeps.scenario("a = 0, b = 5, on = true, fixed = 0", ""),
      [[points = { { a = 1 }, { a = 2, b = 1 }, { a = 1, b = 5.0 } }, vary = { on = { true, false } },
        params = { fixed = 9 }, filter = function(p) return p.on or p.b == 5 end, seeds = 1]]
    )
    study.ok("quarry sweep e.lua")
    local rows = study.rows()
    assert.same({ 1, 1, 2 }, sweeps.column(rows, "a"))
    assert.same({ true, false, true }, sweeps.column(rows, "on"))
    assert.same({ 9, 9, 9 }, sweeps.column(rows, "fixed"))
  end)

  it("plans alike in every process, from `pairs`, `math.random` and a module", function()
    local study <close> =
      sweeps.study(sweeps.scenario("a = 0", ""), 'vary = { a = require "values" }, seeds = 1')
    study.write(
      "values.lua",
      "local all = {} for k in pairs { x = 1, yy = 1, zzz = 1 } do all[#all + 1] = #k + math.random() end return all"
    )
    study.ok(
      "quarry sweep e.lua && cd / && quarry sweep "
        .. study.path
        .. "/e.lua --out "
        .. study.path
        .. "/again.db"
    )
    assert.same(study.rows(), study.rows("again.db"))
  end)

  for _, case in ipairs {
    { "vary = { sped = { 1 } }", 1, "sped.*did you mean 'speed'" },
    { 'vary = { speed = { "fast" } }', 1, "speed" },
    { "vary = { speed = {} }", 1, "e.lua:1: vary.speed must be a list" },
    { "vary = { speed = 3 }", 1, "e.lua:1: vary.speed must be a list" },
    { "vary = { speed = { 1, nil, 3 } }", 1, "no gaps" },
    { "vary = { speed = { {} } }", 1, "vary.speed%[1%] must be" },
    { "vary = { speed = { 0 / 0 } }", 1, "NaN" },
    { "vary = { speed = { 1 } }, params = { speed = 2 }", 1, "set by both params and vary" },
    { "seed = 3", 1, "did you mean 'seeds'" },
    { "seeds = 0", 1, "seeds must be at least 1" },
    { "ranges = { speed = { 1, 2 } }", 1, "samples" },
    { "ranges = { speed = { 2, 1 } }, samples = 3", 1, "from low to high" },
    { "filter = function() end", 1, "leaves no combination" },
    { 'compare = "speed"', 1, "compare must name" },
    { 'scenario = "lost.lua"', 2, "lost.lua: cannot be read" },
  } do
    it("explains " .. case[1], function()
      local study <close> = sweeps.study(sweeps.WALK, case[1])
      local result = study.shell("quarry sweep e.lua; status=$?; test ! -e e.db && exit $status")
      assert.matches(case[3], result.err)
      assert.equal(case[2], result.status)
    end)
  end

  it("refuses bad usage, and leaves a file that is not its own as it was", function()
    local study <close> = sweeps.study(sweeps.WALK, GRID)
    study.sql("other.db", "CREATE TABLE notes (text)")
    local before = study.read("other.db") .. study.read("room.txt")
    for _, words in ipairs {
      "e.lua --shard 0/2",
      "e.lua --shard 3/2",
      "e.lua --jobs 0",
      "e.lua --tasks 2",
      "e.lua extra",
      "e.lua --slurm -- --array=1-3",
      "e.lua --out room.txt",
      "e.lua --out other.db",
      "e.lua --out nowhere/e.db",
      "e.lua --out .",
      "lost.lua",
      "s.lua",
    } do
      assert.equal(2, study.shell("quarry sweep " .. words).status, words)
    end
    assert.equal(before, study.read("other.db") .. study.read("room.txt"))
  end)

  it("refuses names that the export uses", function()
    local study <close> = sweeps.study(sweeps.scenario("status = 1", ""), "seeds = 1")
    assert.matches("'status'", study.shell("quarry sweep e.lua").err)
    study.write("s.lua", sweeps.scenario('name = ""', "world:record(params.name, 1)"))
    study.design('vary = { name = { "hash", "name", "wall_seconds", "message", "time" } }, seeds = 1')
    assert.equal(1, study.shell("quarry sweep e.lua").status)
    assert.same({ "error", "error", "error", "ok", "ok" }, sweeps.column(study.rows(), "status"))
  end)
end)

describe("the shipped experiments", function()
  for _, name in ipairs(require("quarry.files").list("scenarios/experiments")) do
    it("run a shard of " .. name, function()
      local folder <close> = shell.scratch()
      local result = shell.quarry(
        "sweep",
        "scenarios/experiments/" .. name,
        "--shard",
        "1/100",
        "--out",
        folder.path .. "/e.db"
      )
      assert.equal(0, result.status, result.err)
      assert.matches("capture_time", result.out)
    end)
  end
end)
