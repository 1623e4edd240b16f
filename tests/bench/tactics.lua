-- The field of view against libtcod's shadowcasting, and the cost of `reach` on maps of two sizes.
local core = require "quarry.core"
local quarry = require "quarry"
local support = require "tests.bench.support"

local function views()
  local build = os.getenv("QUARRY_BUILD") or "build"
  support.output("bash", "-c", "source scripts/packages.sh && need libtcod-dev")
  support.output("cmake", "--build", build, "--target", "fov")
  local rows = {
    { "Map", "Range", "libtcod's cells", "Quarry's cells", "libtcod, µs", "Quarry, µs", "Times as fast" },
  }
  for _, map in ipairs(support.maps("den520d", "16room_000", "random512-10-0", "Berlin_0_512")) do
    for _, range in ipairs { 8, 20, 60 } do
      local figures = support.rounds(function()
        local round = support.json(build .. "/fov", map.file, tostring(range))
        round.ratio = round.libtcod_us / round.quarry_us
        return round
      end)
      rows[#rows + 1] = {
        map.name,
        range,
        figures.libtcod_cells,
        figures.quarry_cells,
        figures.libtcod_us,
        figures.quarry_us,
        figures.ratio,
      }
    end
  end
  support.print_table(rows)
end

local function reaches()
  local rows = { { "`reach` with a budget of 10", "64 x 64, µs", "2048 x 2048, µs", "Ratio" } }
  local small, large = quarry.grid { width = 64, height = 64 }, quarry.grid { width = 2048, height = 2048 }
  for _, case in ipairs {
    { "A point" },
    { "A wide body with a movement", { radius = 0.8, movement = quarry.movement { otherwise = 1 } } },
  } do
    local function time(map)
      quarry.reach(map, { 30, 30 }, 10, case[2]) -- makes the space that such a body searches
      local began = core.clock()
      for _ = 1, 1000 do
        quarry.reach(map, { 30, 30 }, 10, case[2])
      end
      return (core.clock() - began) * 1e3
    end
    local figures = support.rounds(function()
      local on_small, on_large = time(small), time(large)
      return { small = on_small, large = on_large, ratio = on_large / on_small }
    end)
    rows[#rows + 1] = { case[1], figures.small, figures.large, figures.ratio }
  end
  support.print_table(rows)
end

views()
reaches()
