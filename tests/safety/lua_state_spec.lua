-- The program's Lua state, which has an allocator of its own.
local shell = require "tests.support.shell"

local function run(source)
  local folder <close> = shell.scratch()
  return shell.quarry("lua", folder.write("script.lua", source))
end

describe("the program's Lua", function()
  it("keeps strings and growing tables of every size whole while others are freed round them", function()
    local result = run [[
      math.randomseed(1)
      local texts, lists, checked = {}, {}, 0
      for _ = 1, 200000 do
        local slot = math.random(3000)
        local letter, text, list = string.char(slot % 256), texts[slot] or "", lists[slot] or {}
        assert(text == letter:rep(#text) and (#list == 0 or list[1] + list[#list] == 2 * slot))
        list[#list + 1] = slot
        texts[slot], lists[slot] = letter:rep(math.random(0, 300)), math.random(40) > 1 and list or nil
        checked = checked + 1
      end
      print(checked)]]
    assert.same({ 0, "200000\n", "" }, { result.status, result.out, result.err })
  end)

  it("uses the memory of one size of value again for another #slow", function()
    local result = run [[
      local function peak() return io.open("/proc/self/status"):read("a"):match("VmHWM:%s*(%d+)") // 1024 end
      local before = peak()
      for length = 48, 224, 16 do
        local texts = {}
        for i = 1, 2e7 // (length + 32) do texts[i] = ("x"):rep(length) end
        texts = nil
        collectgarbage()
      end
      print(peak() - before)]]
    assert.is_true(tonumber(result.out) < 60, "twelve rounds of 20 MB took " .. result.out)
  end)

  it("gives the warnings that the standard interpreter does", function()
    local source =
      [[warn "a"; warn "@on"; warn("b", "@off"); warn("@c", "d"); warn "@other"; warn "e"; warn "@off"; warn "f"]]
    local expected = shell.run("lua5.4 -e " .. shell.quote(source)).err
    assert.matches("Lua warning: e", expected)
    assert.equal(expected, run(source).err)
  end)
end)
