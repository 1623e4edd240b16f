local shell = require "tests.support.shell"

-- A study whose one measurement is 1 on its own seeds, and 2 and 3 on the fresh blocks.
local STUDY = [[
package.path = arg[0]:gsub("[^/]*$", "../?.lua;", 1) .. package.path
local lab = require "lab"
local value = lab.block + 1
local estimate = { value = value, low = value - 0.1, high = value + 0.1 }
lab.verdict("A* is above %s.", lab.above(estimate, %s), "It is %%d.", value)
]]
local PAGE =
  "Before\n<!-- verdicts: toy-one -->\n\n| a | b | c |\n|---|---|---|\n| stale |\n<!-- end -->\nAfter\n"

local function replicate(threshold)
  local folder <close> = shell.scratch()
  shell.run(("cp scenarios/studies/*.lua %s && mkdir %s/toy-one"):format(folder.path, folder.path))
  folder.write("toy-one/study.lua", STUDY:format(threshold, threshold))
  local page = folder.write("page.md", PAGE)
  return shell.quarry("lua", folder.path .. "/replicate.lua", "--write", page), shell.read(page)
end

describe("the check that studies replicate", function()
  it("passes verdicts that hold, and writes them into the page", function()
    local result, page = replicate(0)
    assert.equal(0, result.status, result.err)
    local rows = "| A\\* is above 0. | It is 1. | Agrees |\n\n"
      .. "On two fresh blocks of seeds, every verdict holds.\n\n"
    assert.equal((PAGE:gsub("| stale |\n", rows)), page)
  end)

  it("fails on a verdict that changes, and says how", function()
    local result = replicate(2)
    assert.equal(1, result.status)
    assert.matches(
      "FAILS on block 1.*was: Disagrees.*now: Unclear.*FAILS on block 2.*now: Agrees",
      result.out
    )
    assert.matches("0 and 0 of the 1 verdicts hold", result.out)
  end)
end)
