local dkjson = require "dkjson"
local shell = require "tests.support.shell"

local ROOM = "..#..\n..#..\n.....\n"

local function path(map, ...)
  local folder <close> = shell.scratch()
  return shell.quarry("path", folder.write("map.txt", map), ...)
end

describe("quarry path", function()
  it("prints the cost, every point and the expansions as JSON", function()
    local result = path(ROOM, "--from", "0,0", "--to", "4,0", "--moves", "4", "--solver", "astar", "--json")
    local answer = dkjson.decode(result.out)
    assert.same({ 0, 8, 9 }, { result.status, answer.cost, #answer.points })
    assert.same({ { 0, 0 }, { 2, 2 }, { 4, 0 } }, { answer.points[1], answer.points[5], answer.points[9] })
    assert.is_true(answer.expanded >= 8)
  end)

  it("takes the last of two values for --moves", function()
    local result = path(ROOM, "--from", "0,0", "--to", "4,0", "--moves", "8", "--moves", "4", "--json")
    assert.same({ 0, 8 }, { result.status, dkjson.decode(result.out).cost })
  end)

  it("draws a small map and sums the search up", function()
    local result = path(".#.\n.#.\n...\n", "--from", "0,0", "--to", "2,0")
    assert.matches("^S#G\n%*#%*\n%*%*%*\n", result.out)
    assert.matches("cost +6\n", result.out)
    assert.matches("(0, 0) (0, 2) (2, 2) (2, 0)", result.out, 1, true)
  end)

  it("gives the reason and status 1 when there is no path", function()
    for reason, to in pairs { unreachable = "2,0", goal_blocked = "1,0", out_of_bounds = "9,0" } do
      local result = path(".#.\n", "--from", "0,0", "--to", to, "--json")
      assert.same({ 1, { reason = reason } }, { result.status, (dkjson.decode(result.out)) })
      assert.matches("no path +" .. reason, path(".#.\n", "--from", "0,0", "--to", to).out)
    end
    assert.matches(
      "limit",
      path(ROOM, "--from", "0,0", "--to", "4,0", "--solver", "astar", "--limit", "1").out
    )
  end)

  it("repeats the trip of a solver that learns, and gives the bound of one that is stopped", function()
    local cup = ".......\n.####..\n....#..\n.####..\n.......\n"
    local function run(...)
      return path(cup, "--from", "3,2", "--to", "6,2", "--moves", "4", "--solver", ...).out
    end
    local learnt = dkjson.decode(run("lrta", "--trips", "30", "--json"))
    assert.same({ 30, 13, 13 }, { #learnt.trips, learnt.trips[30], learnt.cost })
    assert.is_true(math.max(table.unpack(learnt.trips)) > 13)
    assert.matches("trips +%d+ .* %.%.%. .* 13\n", run("lrta", "--trips", "30"))
    assert.is_true(dkjson.decode(run("ara:patience=0:heuristic=euclidean", "--json")).bound > 1)
    assert.matches("ara %(exact%)", run("ara"))
  end)

  it("stops short with --partial", function()
    local answer = dkjson.decode(path("..#.\n", "--from", "0,0", "--to", "3,0", "--partial", "--json").out)
    assert.same({ 1, true, { 1, 0 } }, { answer.cost, answer.partial, answer.points[2] })
  end)

  it("writes the search's events with --trace", function()
    local folder <close> = shell.scratch()
    local file = folder.path .. "/trace.json"
    path("...\n", "--from", "0,0", "--to", "2,0", "--solver", "astar", "--trace", file)
    assert.same(dkjson.decode(shell.read("tests/commands/trace_v1.json")), (dkjson.decode(shell.read(file))))
  end)

  it("refuses bad usage with status 2", function()
    for message, words in pairs {
      ["%-%-from takes X,Y"] = { "--from", "3", "--to", "0,0" },
      ["%-%-to takes X,Y"] = { "--from", "0,0", "--to", "1,nan" },
      ["did you mean 'astar'"] = { "--from", "0,0", "--to", "1,0", "--solver", "astra" },
      ["%-%-limit must be at least 1"] = { "--from", "0,0", "--to", "1,0", "--limit", "0" },
      ["missing option '%-%-to'"] = { "--from", "0,0" },
    } do
      local result = path(ROOM, table.unpack(words))
      assert.same({ 2, "" }, { result.status, result.out })
      assert.matches(message, result.err)
    end
  end)
end)
