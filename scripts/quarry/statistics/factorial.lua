-- Main effects and two-way interactions in a full grid of values: an analysis of variance in which each seed is a
-- subject that was measured in every cell. Each effect is tested against how much it differs from seed to seed.
local distributions = require "quarry.statistics.distributions"
local vectors = require "quarry.statistics.vectors"

local dot = vectors.dot

local factorial = {}

local MOST_SEEDS_FOR_SPHERICITY = 100

---@class quarry.Term
---@field factors integer[] one for a main effect, and two for an interaction
---@field share number of the variance of all the runs
---@field p? number not corrected for the number of terms; absent with one seed

---The mean of the vectors that fall in each of `size` equal groups.
---@param members number[][]
---@param group_of integer[]
---@param size integer
---@return number[][]
local function group_means(members, group_of, size)
  local means = vectors.of(size, function() return vectors.zeros(#members[1]) end)
  for index, member in ipairs(members) do
    vectors.add(means[group_of[index]], size / #members, member)
  end
  return means
end

---Takes from each vector the mean of its group, in place.
---@param members number[][]
---@param group_of integer[]
---@param size integer
local function centre(members, group_of, size)
  local means = group_means(members, group_of, size)
  for index, member in ipairs(members) do
    vectors.add(member, -1, means[group_of[index]])
  end
end

---@param values number[]
---@param origin number sums are taken about it, so that values which equal it give exactly nothing
---@return number mean less the origin
---@return number squares about the mean
local function spread_of(values, origin)
  local sum, squares = 0.0, 0.0
  for index = 1, #values do
    sum = sum + (values[index] - origin)
  end
  local mean = sum / #values
  for index = 1, #values do
    local deviation = values[index] - origin - mean
    squares = squares + deviation * deviation
  end
  return mean, squares
end

---Huynh and Feldt's factor, by which the degrees of freedom shrink when some cells vary more than others.
---@param effects number[][] for each cell, its effect under each seed
---@param means number[] of each of those
---@param freedom integer
---@return number
local function sphericity(effects, means, freedom)
  local count, trace, squares, deviations = math.min(#effects[1], MOST_SEEDS_FOR_SPHERICITY), 0.0, 0.0, {}
  for first = 1, count do
    deviations[first] = vectors.of(#effects, function(cell) return effects[cell][first] - means[cell] end)
    for second = 1, first do
      local product = dot(deviations[first], deviations[second])
      trace = trace + (first == second and product or 0)
      squares = squares + product * product * (first == second and 1 or 2)
    end
  end
  local effective = trace * trace / squares
  if count == 2 then return 1 / freedom end
  local room = freedom * (count - 1 - effective)
  return room > 0 and math.max(1 / freedom, math.min(1, (count * effective - 2) / room)) or 1
end

---@param grid quarry.Factorial
---@param first integer
---@param second? integer
---@return number[][] effects for each of the term's own cells, its effect under each seed
local function effects_by_seed(grid, first, second)
  local rows, columns = grid.sizes[first], second and grid.sizes[second] or 1
  local place_of, row_of, column_of = {}, {}, {}
  for cell, levels in ipairs(grid.cells) do
    local row, column = levels[first], second and levels[second] or 1
    local place = (row - 1) * columns + column
    place_of[cell], row_of[place], column_of[place] = place, row, column
  end
  local effects = group_means(grid.values, place_of, rows * columns)
  centre(effects, column_of, columns)
  if second then centre(effects, row_of, rows) end
  return effects
end

---@param share number of the variance
---@return number share or 0 if it is so small that rounding alone could have made it
local function unless_rounding(share) return share < 1e-20 and 0.0 or share end

---@param grid quarry.Factorial
---@param total number the sum of squares of all the runs
---@param first integer
---@param second? integer
---@return quarry.Term
local function term_of(grid, total, first, second)
  local effects, seeds, means, noise = effects_by_seed(grid, first, second), #grid.values[1], {}, 0.0
  local weight = #grid.cells / #effects / total
  for cell, effect in ipairs(effects) do
    local mean, squares = spread_of(effect, 0)
    means[cell], noise = mean, noise + squares * weight
  end
  local term = { factors = { first, second }, share = unless_rounding(seeds * dot(means, means) * weight) }
  if seeds == 1 then return term end
  if term.share == 0 or unless_rounding(noise) == 0 then
    term.p = term.share == 0 and 1 or 0
    return term
  end
  local freedom = (grid.sizes[first] - 1) * (second and grid.sizes[second] - 1 or 1)
  local reduced = freedom * sphericity(effects, means, freedom)
  term.p = distributions.f_tail(term.share / noise * (seeds - 1), reduced, reduced * (seeds - 1))
  return term
end

---@class quarry.Factorial
---@field sizes integer[] how many levels each factor has
---@field cells integer[][] every combination once, as the number of each factor's level
---@field values number[][] for each cell, its value under each seed

---@param grid quarry.Factorial
---@return quarry.Term[]? terms nil if the values do not vary
---@return number? higher the share of the interactions among three factors or more
---@return number? chance the share of the differences between seeds
function factorial.analyse(grid)
  local origin, means, within = grid.values[1][1], {}, 0.0
  for cell, values in ipairs(grid.values) do
    local mean, squares = spread_of(values, origin)
    means[cell], within = mean, within + squares
  end
  local between = #grid.values[1] * select(2, spread_of(means, 0))
  local total, terms = between + within, {}
  if not (total > 1e-150 and total < 1e150) then return nil end
  local higher = between / total
  for first = 1, #grid.sizes do
    for second = first, #grid.sizes do
      terms[#terms + 1] = term_of(grid, total, first, second > first and second or nil)
      higher = higher - terms[#terms].share
    end
  end
  return terms, higher > 1e-12 and higher or 0.0, within / total -- a difference has more rounding in it
end

return factorial
