-- Samples set side by side, seed by seed.
local measures = require "quarry.report.measures"
local vectors = require "quarry.statistics.vectors"

local pairing = {}

---@class quarry.Part
---@field sample quarry.MetricSample
---@field horizon number up to which its captures count
---@field weight? number

---A sample's values, with its captures counted up to a horizon.
---@param measure quarry.Measure
---@param sample quarry.MetricSample
---@param horizon number
---@return number[] values which the caller must not change
function pairing.restricted(measure, sample, horizon)
  if not sample.captures[1] or horizon == sample.point.horizon then return sample.values end
  return vectors.of(
    #sample.captures,
    function(at) return measures.restrict(measure, sample.captures[at], horizon) end
  )
end

---@param first integer[] in order
---@param second integer[] in order
---@return integer[] common which is `first` itself if it has no others
local function common_seeds(first, second)
  local same = 0
  while same < #first and first[same + 1] == second[same + 1] do
    same = same + 1
  end
  if same == #first then return first end
  local common, own = table.move(first, 1, same, 1, {}), same + 1
  for at = same + 1, #first do
    while (second[own] or first[at]) < first[at] do
      own = own + 1
    end
    if second[own] == first[at] then common[#common + 1] = first[at] end
  end
  return common
end

---@param measure quarry.Measure
---@param parts quarry.Part[]
---@return number[][] values of each part, for the seeds that all of them have; the caller must not change them
function pairing.align(measure, parts)
  local common = parts[1].sample.seeds
  for index = 2, #parts do
    common = common_seeds(common, parts[index].sample.seeds)
  end
  return vectors.of(#parts, function(index)
    local seeds, own = parts[index].sample.seeds, 0
    local values = pairing.restricted(measure, parts[index].sample, parts[index].horizon)
    if #seeds == #common then return values end
    return vectors.of(#common, function(at)
      repeat
        own = own + 1
      until seeds[own] == common[at]
      return values[own]
    end)
  end)
end

---The weighted sum of the parts, for each seed that all of them have.
---@param measure quarry.Measure
---@param parts quarry.Part[]
---@return number[]
function pairing.combine(measure, parts)
  local aligned = pairing.align(measure, parts)
  local sums = vectors.zeros(#aligned[1])
  for index, values in ipairs(aligned) do
    vectors.add(sums, parts[index].weight or 1, values)
  end
  if not parts[3] then return sums end
  -- Thirds of equal values do not quite cancel, and what is left must not pass for a difference.
  for _, values in ipairs(aligned) do
    for at = 1, #sums do
      local sum, rounding = sums[at], 1e-14 * values[at]
      if sum < rounding and -sum < rounding or sum > rounding and -sum > rounding then sums[at] = 0.0 end
    end
  end
  return sums
end

return pairing
