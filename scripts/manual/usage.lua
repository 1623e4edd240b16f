-- The commands as plain data, read from their argparse definitions, for the commands page and the man page.
local cli = require "quarry.cli"

local usage = {}

usage.conventions = "Results go to standard output; progress and messages go to standard error. "
  .. "A file name on the command line is relative to the working directory, and one in a script to that script. "
  .. "A value in brackets is the default."

usage.statuses = {
  { "0", "Done." },
  { "1", "It ran, and the answer is no: no path, a mismatch, a failed run or an error in a script." },
  { "2", "Bad usage, or a file that cannot be read." },
  { "130", "Interrupted." },
}

usage.environment = {
  { "QUARRY_CACHE", "A folder in which the solver `prepared` keeps its indexes for later runs." },
  {
    "QUARRY_SCALE",
    "How much the viewer enlarges its window, in place of what the screen's density suggests.",
  },
  { "QUARRY_FONT", "A TrueType file for the viewer, in place of DejaVu Sans." },
  { "QUARRY_TRACEBACK", "When set, an error shows the whole Lua stack." },
}

usage.examples = {
  {
    purpose = "Watch one of the installed scenarios; with another prefix, put that in place of /usr:",
    "quarry run /usr/share/quarry/scenarios/chase.lua --view",
  },
  {
    purpose = "Start a project, play it once, then sweep it and write the report:",
    "quarry new demo && cd demo",
    "quarry run scenario.lua --seed 7 --json",
    "quarry sweep experiment.lua",
    "quarry report experiment.db",
  },
  {
    purpose = "Take the runs elsewhere, and play one of them again:",
    "quarry export experiment.db > runs.csv",
    "quarry replay experiment.db --run 3",
  },
  {
    purpose = "Compare two solvers on a map:",
    "quarry path map.txt --from 1,1 --to 5,1 --solver astar,dijkstra",
  },
}

---@param element table an argument or an option
---@return string
local function value_name(element)
  if element._choices then return table.concat(element._choices, "|") end
  return element._argname or element._name:gsub("^%-+", ""):upper()
end

---@param argument table
---@return string
local function argument_label(argument)
  local label = value_name(argument) .. (argument._maxargs > 1 and "..." or "")
  return argument._minargs == 0 and "[" .. label .. "]" or label
end

---@param option table
---@return string[] entry its label and its meaning
local function option_entry(option)
  local label = table.concat(option._aliases, ", ")
    .. (option._maxargs > 0 and " " .. value_name(option) or "")
  local meaning = option._description or ""
  local repeats = option._maxcount > 1 and not meaning:find("repeat")
  return { label, meaning .. (repeats and " May be repeated." or "") }
end

---@param parser table
---@return { name: string, summary: string, synopsis: string, entries: string[][] }
local function describe(parser)
  local words, entries, optional = { "quarry", parser._name }, {}, false
  for _, argument in ipairs(parser._arguments) do
    words[#words + 1] = argument_label(argument)
    entries[#entries + 1] = { value_name(argument), argument._description or "" }
  end
  for _, option in ipairs(parser._options) do
    if not option._hidden and option._name ~= "-h" then
      entries[#entries + 1] = option_entry(option)
      if option._mincount > 0 then words[#words + 1] = entries[#entries][1] end
      optional = optional or option._mincount == 0
    end
  end
  local synopsis = table.concat(words, " ") .. (optional and " [OPTION...]" or "")
  return { name = parser._name, summary = parser._description .. ".", synopsis = synopsis, entries = entries }
end

---@return { name: string, summary: string, synopsis: string, entries: string[][] }[]
function usage.commands()
  local commands = {}
  for index, parser in ipairs(cli.grammar()._commands) do
    commands[index] = describe(parser)
  end
  return commands
end

return usage
