local core = require "quarry.core"
local quarry = require "quarry"
local seeded = require "tests.support.random"

local ways = {
  packed = function(value, named) return core.unpack(core.pack(value, named), named) end,
  copied = core.copy,
}

for way, again in pairs(ways) do
  describe("a value that is " .. way, function()
    it("keeps its numbers, strings and booleans exactly", function()
      local value =
        { 1, 1.0, -0.0, math.mininteger, math.huge, "", "a\0b", false, [2.5] = 1, [true] = 2, [-1] = 3 }
      local result = again(value)
      assert.same(value, result)
      assert.same(
        { math.type(1), math.type(1.0), -math.huge },
        { math.type(result[1]), math.type(result[2]), 1 / result[3] }
      )
      assert.is_nil(again(nil))
      local nan = again(0 / 0)
      assert.is_true(nan ~= nan)
    end)

    it("keeps its cycles and shared references, as keys too", function()
      local shared = {}
      local value = { shared, shared, [shared] = "key" }
      value.self = value
      local result = again(value)
      assert.is_true(result ~= value and result[1] ~= shared)
      assert.is_true(result.self == result and result[1] == result[2] and result[result[1]] == "key")
    end)

    it("keeps a table that it first meets under two names, and as a key beside them", function()
      local shared = {}
      local result = again { a = shared, b = shared, [shared] = shared }
      assert.is_true(result.a == result.b and result[result.a] == result.a and result.a ~= shared)
    end)

    it("keeps one random stream for two references to it", function()
      local draw = core.random_stream(1, "twice")
      local result = again { draw, draw }
      assert.is_true(result[1] == result[2] and result[1] ~= draw)
    end)

    it("may be 100,000 tables deep", function()
      local chain, depth = nil, 0
      for _ = 1, 100000 do
        chain = { chain }
      end
      chain = again(chain)
      while chain do
        chain, depth = chain[1], depth + 1
      end
      assert.equal(100000, depth)
    end)

    it("shares its functions and metatables, and runs no metamethod", function()
      local trap = function() error("a metamethod ran") end
      local class = { __index = trap, __newindex = trap, __pairs = trap, __len = trap }
      local result = again({ print, setmetatable({ x = 1 }, class) }, { print = print, class = class })
      assert.is_true(result[1] == print and getmetatable(result[2]) == class and rawget(result[2], "x") == 1)
    end)

    it("may hold a path, a field and a random stream", function()
      local map = quarry.grid("...\n.#.\n...")
      local stream = core.random_stream(1, "test")
      local path, field = quarry.solver("astar", map):find({ 0, 0 }, { 2, 0 }), quarry.field(map, { 0, 0 })
      local result = again { path = path, field = field, stream = stream }
      assert.same({ 3, 2, { x = 1, y = 0 } }, { #result.path, result.path.cost, result.path[2] })
      assert.equal(stream(0), result.stream(0))
      result.field.space:block(1, 0)
      assert.same({ 2, 6 }, { field:distance(2, 0), result.field:distance(2, 0) })
    end)

    it("may be a graph, which keeps the names of its points", function()
      local graph = quarry.graph { points = { a = { 0, 0 }, b = { 3, 4 } }, edges = {} }
      local result = again(graph)
      result:connect("a", "b")
      assert.same({ { { node = 1, cost = 5 } }, {} }, { result:successors(0), graph:successors(0) })
    end)

    it("may be an overlay, which follows its own grid", function()
      local tree = quarry.quadtree(quarry.grid("A.\n..", { markers = { A = "door" } }))
      local result = again(tree)
      result:block(1, 1)
      assert.same({ 3, 1 }, { result.nodes, tree.nodes })
      assert.same({ x = 0, y = 0 }, result:marker("door"))
      assert.is_true(result.markers == result.grid.markers and result.markers ~= tree.markers)
    end)

    it("may be a ROS map or a graph from a file", function()
      local load = require("tests.support.map_files").load
      local yaml = "image: a\nresolution: 2\norigin: [0, 0, 0]\noccupied_thresh: 0.6\nfree_thresh: 0.1\n"
      assert.same({ 3, 1 }, { again(load(yaml, nil, { a = "P1 2 1 0 0" })).ros.metres { 1, 0 } })
      assert.same({ x = 3, y = 4 }, again(load("from,to,x1,y1,x2,y2\na,b,0,0,3,4\n")):marker("b"))
    end)

    it("may be a Tiled map, whose regions read the new map", function()
      local map = quarry.load("../../scenarios/maps/museum.tmx")
      local result = again(map)
      local name = next(map.regions)
      local cells = map:region(name):cells()
      assert.same(cells, result:region(name):cells())
      assert.is_true(result:region(name):contains(cells[1]))
      result:block(cells[1])
      assert.same({ #cells, #cells - 1 }, { #map:region(name):cells(), #result:region(name):cells() })
      assert.same(
        { map.tiled.point(40, 8), map.routes, map.properties },
        { result.tiled.point(40, 8), result.routes, result.properties }
      )
    end)
  end)
end

describe("packing", function()
  it("gives bytes that do not depend on how a table was filled", function()
    local function filled(seed)
      local random, keys, result =
        seeded(seed), { "a", "b", "ab", 1, 2, 3, 5, 0.5, true, { 1 }, { 2 }, { { 3 } } }, {}
      for i = #keys, 1, -1 do
        local key = table.remove(keys, random(1, i))
        result[key], result["gone" .. random(1, 99)] = type(key), seed
      end
      for i = 1, 99 do
        result["gone" .. i] = nil
      end
      return core.pack(result)
    end
    for seed = 2, 30 do
      assert.equal(filled(1), filled(seed))
    end
  end)

  it("says where it found what it cannot store", function()
    local function message(...) return select(2, pcall(...)) end
    assert.matches(
      "the value.plan[2] is a function, which is not in `named`",
      message(core.pack, { plan = { 1, print } }),
      1,
      true
    )
    assert.matches(
      'the value["a b"] is a coroutine',
      message(core.pack, { ["a b"] = coroutine.create(print) }),
      1,
      true
    )
    assert.matches(
      "the value[1] is a table with a metatable",
      message(core.pack, { setmetatable({}, {}) }),
      1,
      true
    )
    local bytes = core.pack({ plan = { print } }, { show = print })
    assert.matches(
      "the value.plan[1] was saved as 'show', which is not in `named`",
      message(core.unpack, bytes),
      1,
      true
    )
    assert.matches("the value.plan[1] was saved as 'show'", message(core.unpack, bytes, {}), 1, true)
  end)

  it("refuses every truncation of what it wrote", function()
    local bytes = core.pack { 1, "two", { x = 3.5 }, quarry.solver("gaa", quarry.grid("..")) }
    for length = 0, #bytes - 1 do
      assert.error_matches(function() core.unpack(bytes:sub(1, length)) end, "save")
    end
  end)

  it("hashes what a space is, and not the edits that led there", function()
    local map = quarry.grid("...")
    local tree = quarry.quadtree(map)
    local before = core.hash_of(tree)
    map:block(1, 0)
    assert.not_equal(before, core.hash_of(tree))
    assert.equal(2, tree.nodes)
    map:unblock(1, 0)
    assert.equal(before, core.hash_of(tree))
  end)
end)
