-- Lists of numbers as vectors.
local vectors = {}

---@param a number[]
---@param b number[]
---@return number
function vectors.dot(a, b)
  local sum = 0.0
  for index = 1, #a do
    sum = sum + a[index] * b[index]
  end
  return sum
end

---Adds `scale` times `b` to `a`, in place.
---@param a number[]
---@param scale number
---@param b number[]
function vectors.add(a, scale, b)
  for index = 1, #a do
    a[index] = a[index] + scale * b[index]
  end
end

---@param count integer
---@return number[]
function vectors.zeros(count)
  local zeros = {}
  for index = 1, count do
    zeros[index] = 0.0
  end
  return zeros
end

---@param count integer
---@param entry fun(index: integer): any
---@return any[]
function vectors.of(count, entry)
  local made = {}
  for index = 1, count do
    made[index] = entry(index)
  end
  return made
end

return vectors
