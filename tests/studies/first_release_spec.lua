-- The calls that studies written for the first release make, through the shipped helpers or their own copies.
local shell = require "tests.support.shell"

local function output_of(source)
  local folder <close> = shell.scratch()
  local helpers = shell.run("pwd").out:match("[^\n]+") .. "/scenarios/studies/?.lua;"
  local script = folder.write("study.lua", ("package.path = %q .. package.path\n%s"):format(helpers, source))
  local result = shell.quarry("lua", script)
  assert.equal(0, result.status, result.err)
  return result.out
end

describe("a study written for the first release", function()
  it("gives its verdicts as booleans, and its speed-ups as plain numbers", function()
    local out = output_of [[local lab = require "lab"
      lab.verdict("Ten times.", lab.bears_out(7, 10), "It is %d.", 7)
      lab.verdict("Ten times.", lab.bears_out(6, 10), "It is %d.", 6)]]
    assert.matches("It is 7%. Agrees%..*It is 6%. Disagrees%.", out)
  end)

  it("shows an interval with its own copy of lab.lua", function()
    local out = output_of [[print(require("quarry.report.tables").interval { value = 2, low = 1, high = 3 })]]
    assert.equal("2.000 [1.000, 3.000]\n", out)
  end)

  it("draws bars with its own copy of charts.lua", function()
    local svg =
      output_of [[local Chart, scales = require "quarry.report.chart", require "quarry.report.scales"
      local chart = Chart.new { x = scales.linear { 0, 4 }, y = scales.rows { "a", "b" }, x_label = "s", title = "T" }
      for row, value in ipairs { 1, 3 } do
        chart:line({ { chart:place(0, row) }, { chart:place(value, row) } }, "bar=" .. Chart.STYLES[row].colour)
      end
      print(chart:svg())]]
    local lengths = {}
    for from, to in svg:gmatch('"M([%d.]+) [%d.]+L([%d.]+) [%d.]+" bar=#%x+') do
      lengths[#lengths + 1] = to - from
    end
    assert.matches("^<svg ", svg)
    assert.near(3, lengths[2] / lengths[1], 0.01)
  end)

  it("draws tiles on a frame of its own", function()
    local svg =
      output_of [[local frame = { parts = {}, left = 10, top = 20, width = 100, height = 50, slant = 6 }
      local chart = setmetatable(frame, (require "quarry.report.chart"))
      chart:add('<rect x="%d"/>', 10)
      chart:text(1, 2, "a < b", "")
      print(chart:svg())]]
    assert.matches('^<svg [^>]*width="132" height="120".*<rect x="10"/>.*>a &lt; b</text>', svg)
  end)
end)
