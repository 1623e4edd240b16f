-- Runs studies on their own seeds and on two fresh blocks, and exits with 1 unless every verdict holds on both.
--   quarry lua scenarios/studies/replicate.lua [STUDY...] [--write docs/studies.md]
package.path = arg[0]:gsub("[^/]*$", "?.lua;", 1) .. package.path
local argparse = require "argparse"
local dkjson = require "dkjson"
local escape = require "quarry.escape"
local files = require "quarry.files"
local host = require "host"
local names = require "quarry.names"

local FOLDER, STUDIES, is_study = host.absolute(files.folder_of(arg[0])), {}, {}
for _, name in ipairs(files.list(FOLDER)) do
  is_study[name] = files.read_from_disk(("%s/%s/study.lua"):format(FOLDER, name)) ~= nil
  STUDIES[#STUDIES + 1] = is_study[name] and name or nil
end

local parser = argparse("quarry lua " .. arg[0])
parser:argument("study", "Which to check; all by default."):args("*")
parser:option("--fresh", "The first of the two fresh blocks.", "1"):argname("N"):convert(math.tointeger)
parser:option("--write", "Bring the tables in this page up to date."):argname("F.md")
parser:flag("--quick", "Run the studies with --quick, whose verdicts need not hold.")
local arguments = parser:parse(arg)

---Runs a study in a scratch folder.
---@param study string
---@param block integer
---@return study.Verdict[]
local function verdicts_of(study, block)
  local command = [[scratch=$(mktemp -d) && cd "$scratch" || exit 1
    %s lua %s --block %d --verdicts verdicts %s >log 2>&1 && cat verdicts || { cat log >&2; false; }
    status=$?; rm -r "$scratch"; exit $status]]
  local script = escape.shell(("%s/%s/study.lua"):format(FOLDER, study))
  local pipe =
    assert(io.popen(command:format(host.program(), script, block, arguments.quick and "--quick" or "")))
  local verdicts = {}
  for line in pipe:lines() do
    table.insert(verdicts, (dkjson.decode(line)))
  end
  if not pipe:close() then error(("the study %s failed on block %d"):format(study, block), 0) end
  return verdicts
end

---@param own study.Verdict
---@param fresh study.Verdict?
---@return "same"|"holds"|"fails"
local function compare(own, fresh)
  if not fresh or fresh.claim ~= own.claim then return "fails" end
  if fresh.outcome == own.outcome then return "same" end
  for _, outcome in ipairs(fresh.supports or {}) do
    if outcome == own.outcome then return "holds" end
  end
  return "fails"
end

---@param study string
---@param own study.Verdict[]
---@param block integer
---@return integer held
---@return integer same
local function check_block(study, own, block)
  local fresh, held, same = verdicts_of(study, block), 0, 0
  for index, verdict in ipairs(own) do
    local result, other =
      compare(verdict, fresh[index]), fresh[index] or { outcome = "missing", measured = "" }
    held, same = held + (result ~= "fails" and 1 or 0), same + (result == "same" and 1 or 0)
    if result ~= "same" then
      local form = "  %s on block %d: %s\n    was: %s (%s)\n    now: %s (%s)"
      print(
        form:format(
          result == "holds" and "Still holds" or "FAILS",
          block,
          verdict.claim,
          verdict.outcome,
          verdict.measured,
          other.outcome,
          other.measured
        )
      )
    end
  end
  return held, same
end

---Replaces what stands between the study's two comments in the page, but for the table's heading.
---@param study string
---@param own study.Verdict[]
---@param tally string
local function write(study, own, tally)
  local rows = {}
  for index, verdict in ipairs(own) do
    local cells = ("| %s | %s | %s |\n"):format(verdict.claim, verdict.measured, verdict.outcome)
    rows[index] = cells:gsub("%*", "\\*")
  end
  local pattern = ("(<!%%-%%- verdicts: %s %%-%%->\n\n[^\n]*\n[^\n]*\n).-(<!%%-%%- end %%-%%->)"):format(
    study:gsub("%-", "%%-"),
    nil
  )
  local page, found = files.read(arguments.write):gsub(
    pattern,
    function(heading, ending) return ("%s%s\n%s\n\n%s"):format(heading, table.concat(rows), tally, ending) end
  )
  if found ~= 1 then error(("%s has no table for the study %s"):format(arguments.write, study), 0) end
  files.write(arguments.write, page)
end

local all_hold = true
for _, study in ipairs(arguments.study[1] and arguments.study or STUDIES) do
  if not is_study[study] then parser:error(names.unknown("study", study, STUDIES)) end
  local own = verdicts_of(study, 0)
  local first_held, first_same = check_block(study, own, arguments.fresh)
  local second_held, second_same = check_block(study, own, arguments.fresh + 1)
  local tally = "On two fresh blocks of seeds, "
    .. (
      first_held + second_held == 2 * #own and "every verdict holds"
      or ("%d and %d of the %d verdicts hold"):format(first_held, second_held, #own)
    )
  local is_exact = first_same + second_same == first_held + second_held
  tally = tally
    .. (is_exact and "." or (", and %d and %d come out word for word."):format(first_same, second_same))
  print(study .. ": " .. tally)
  io.stdout:flush()
  all_hold = all_hold and first_held + second_held == 2 * #own
  if arguments.write then write(study, own, tally) end
end
os.exit(all_hold and 0 or 1)
