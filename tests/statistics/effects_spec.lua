local factorial = require "quarry.statistics.factorial"
local paired = require "quarry.statistics.paired"
local seeded = require "tests.support.random"
local sensitivity = require "quarry.statistics.sensitivity"
local vectors = require "quarry.statistics.vectors"

local function grid_of(rows, columns, seeds, value)
  local cells = vectors.of(
    rows * columns,
    function(at) return { (at - 1) // columns + 1, (at - 1) % columns + 1 } end
  )
  local values = vectors.of(#cells, function(at)
    return vectors.of(seeds, function(seed) return value(cells[at][1], cells[at][2], seed) end)
  end)
  return { sizes = { rows, columns }, cells = cells, values = values }
end

describe("the analysis of a grid", function()
  it("shares the variance among effects of known size", function()
    local function sign(number) return number % 2 == 0 and 1 or -1 end
    local function value(a, b, seed)
      return 1e6 + 4 * sign(a) + 2 * sign(b) + sign(a) * sign(b) + 2 * sign(seed)
    end
    local terms, higher, seeds = factorial.analyse(grid_of(2, 4, 6, value))
    for index, share in ipairs { 16 / 25, 1 / 25, 4 / 25 } do
      assert.near(share, terms[index].share, 1e-9)
    end
    assert.same({ 1, 2 }, terms[2].factors)
    assert.near(0, higher, 1e-9)
    assert.near(4 / 25, seeds, 1e-9)
  end)

  it("gives no share at all to parameters that do nothing", function()
    local terms, higher = factorial.analyse(grid_of(3, 7, 50, function(_, _, seed) return math.sin(seed) end))
    assert.same({ 0, 0, 0, 0 }, { terms[1].share, terms[2].share, terms[3].share, higher })
  end)

  it("is the paired t test for two values", function()
    local gains = { 1, 3, 2, 0, -1, 2, 1, 0 }
    local terms = factorial.analyse(
      grid_of(2, 3, #gains, function(a, b, seed) return seed * b + (a - 1) * gains[seed] end)
    )
    assert.near(paired.means(gains, 0.05).p, terms[1].p, 1e-9)
  end)

  it("finds an effect that is not there 5% of the time, though one value is far noisier", function()
    local random, found = seeded(2), 0
    for _ = 1, 1000 do
      local terms = factorial.analyse(
        grid_of(5, 2, 12, function(a) return (random() - random()) * (a == 1 and 8 or 1) end)
      )
      found = found + (terms[1].p < 0.05 and 1 or 0)
    end
    assert.near(50, found, 20)
  end)
end)

describe("sensitivity indices", function()
  local function indices_of(count, size, objective)
    local random = seeded(4)
    local factors = vectors.of(size, function()
      local ranks = {}
      for rank = 1, count do
        table.insert(ranks, random(1, rank), rank)
      end
      return { ranks = ranks, size = count, ordered = true }
    end)
    return sensitivity.indices(
      factors,
      vectors.of(count, function(at)
        return objective(
          random,
          table.unpack(vectors.of(size, function(axis) return (factors[axis].ranks[at] - 0.5) / count end))
        )
      end)
    )
  end

  it("match the exact ones of Ishigami's function", function()
    local function ishigami(_, x, y, z)
      local a, b, c = (2 * x - 1) * math.pi, (2 * y - 1) * math.pi, (2 * z - 1) * math.pi
      return math.sin(a) + 7 * math.sin(b) ^ 2 + 0.1 * c ^ 4 * math.sin(a)
    end
    local indices = indices_of(200, 3, ishigami)
    for axis, exact in ipairs { { 0.3139, 0.5576 }, { 0.4424, 0.4424 }, { 0, 0.2437 } } do
      assert.near(exact[1], indices[axis].alone.value, 0.02)
      assert.near(exact[2], indices[axis].total.value, 0.02)
    end
  end)

  it("do not put noise down to a parameter", function()
    local indices, unexplained = indices_of(300, 4, function(random, x) return x + random() end)
    assert.is_true(indices[1].total.low < 0.5 and indices[1].total.high > 0.5)
    assert.is_true(indices[2].total.value < 0.02)
    assert.near(0.5, unexplained, 0.06)
  end)
end)
