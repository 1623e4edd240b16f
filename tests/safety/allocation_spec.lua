-- QUARRY_FAILURE_STRIDE=1 fails every allocation, which takes some minutes. See failing_malloc.c.
local shell = require "tests.support.shell"

local shim = require("quarry.core").real_path(shell.program:gsub("quarry$", "libfailing_malloc.so"))
local it_with_shim = shim and it or pending

local function assert_survives(interpreter, job)
  local command = "MALLOC_PERTURB_=165 QUARRY_FAILURE_STRIDE=${QUARRY_FAILURE_STRIDE:-37}"
    .. " LD_PRELOAD=%s %s tests/safety/small_runs.lua %s"
  local result = shell.run(command:format(shell.quote(shim), interpreter, job))
  assert.matches("^%d%d+ trials, 0 faults, 0 leaked\n$", result.err)
  assert.equal(0, result.status)
end

describe("failing allocations in turn #slow", function()
  -- The standard interpreter asks malloc for every Lua value, so that each can fail. The program asks for slabs.
  for job in shell.read("tests/safety/small_runs.lua"):gmatch("function jobs%.(%a+)") do
    it_with_shim("leaks nothing and crashes nothing: " .. job, function() assert_survives("lua5.4", job) end)
  end
  it_with_shim(
    "leaks nothing and crashes nothing in the program",
    function() assert_survives(shell.quote(shell.program) .. " lua", "scenario") end
  )
end)
