#!/usr/bin/env bash
# Checks that dependencies point one way, and that only the outer layers know Lua and SDL.
# It reads the calls within src/sim from the object files, so build first.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
build=${QUARRY_BUILD:-build}
export LC_ALL=C

declare -A may_include=(
  [base]="base"
  [space]="base|space"
  [search]="base|space|search"
  [sim]="base|space|search|sim"
  [api]="base|space|search|sim|api"
  [io]="base|space|io"
  [view]="base|space|search|sim|io|view"
  [bind]="base|space|search|sim|io|view|bind"
)

# The Lua half, by folder or file under scripts/quarry. The engine is what a game needs, and it may require
# nothing of the tool. Each file must be in one of the two; the tool's list is tried first. init.lua joins them.
tool=(
  api/experiment api/scenarios api/view cli columns commands completion outputs report results run statistics
  search/bench search/corners search/text_picture search/trace_file sweep templates tune view
)
engine=(
  api behaviours compat core errors escape files formats fsm generators json ldtk limits listing love_files maps modules
  names namespace options repeatable script search text tiled tree world
)

# Whether a module, written as a path, is one of the others or lies within one.
is_among() {
  local module=$1 part
  for part in "${@:2}"; do
    [[ $module != "$part" && $module != "$part"/* ]] || return 0
  done
  return 1
}

is_engine() { ! is_among "$1" "${tool[@]}" && is_among "$1" "${engine[@]}"; }

# `layers.sh --engine` only lists the engine's Lua files.
if [[ ${1:-} == --engine ]]; then
  find scripts/quarry -name '*.lua' -printf '%P\n' | sort | while read -r file; do
    if [[ $file == init.lua ]] || is_engine "${file%.lua}"; then echo "$file"; fi
  done
  exit
fi

lua_faults() {
  local file module line required
  while read -r file; do
    module=${file#scripts/quarry/} module=${module%.lua}
    if [[ $module == init ]] || is_among "$module" "${tool[@]}"; then continue; fi
    is_engine "$module" || echo "$file: add its folder to \`engine\` or \`tool\` in scripts/layers.sh"
    while IFS=: read -r line required; do
      required=${required//.//}
      is_engine "${required%/}" || echo "$file:$line: the engine requires the tool"
    done < <(sed -E 's/^ *--.*//' "$file" | grep -noE '(require|lazy)[ (]*"quarry[.a-z_0-9]*"' |
      sed -E 's/(require|lazy)[ (]*"quarry\.?|"//g')
  done < <(find scripts/quarry -name '*.lua' | sort)
}

# Prints "CALLER DEFINER" for each pair of files of src/sim where one uses a symbol that the other defines.
calls_within_sim() {
  local objects=$build/CMakeFiles/quarry_engine.dir
  find src/sim -name '*.c' | sed 's/$/.o/' | (cd "$objects" && xargs nm --print-file-name --extern-only) | awk '
    { file = $1; sub(/\.o:.*/, "", file) }
    $(NF - 1) == "U" { used[file " " $NF] = 1; next }
    { definer[$NF] = file }
    END {
      for (use in used) {
        split(use, parts, " ")
        if (parts[2] in definer) print parts[1], definer[parts[2]]
      }
    }' | sort -u
}

circles() {
  local calls
  calls=$(calls_within_sim) || echo "the object files of src/sim cannot be read: run scripts/build.sh first"
  { tsort <<<"$calls" >/dev/null || true; } 2>&1 |
    sed -E 's/.*input contains a loop.*/these files call one another in a circle:/; s/^tsort: /  /'
}

# A game can hook the allocator only if nothing goes round it.
bare_allocations() {
  grep -rnE '(^|[^_[:alnum:]])(malloc|calloc|realloc|aligned_alloc|free|strn?dup)\(' src | grep -v '^src/base/memory\.h:' |
    sed 's|$|  <- use base/memory.h|' || true
}

faults() {
  for folder in src/*/; do
    layer=$(basename "$folder")
    grep -rnE '#include "[^"]*/' "$folder" | grep -vE "#include \"(${may_include[$layer]:-none})/" || true
    [[ $layer == bind ]] || grep -rnE '#include <(lua|lauxlib)' "$folder" || true
    [[ $layer == view ]] || grep -rnE '#include <SDL' "$folder" || true
  done
  grep -rnE 'require[ (]*"(scenarios|tests)' scripts --include='*.lua' || true
  grep -rnE 'require[ (]*"quarry\.core"' scenarios --include='*.lua' || true
  bare_allocations
  grep -rnE '\b__(attribute|builtin|typeof|int128|asm)|#include <(pthread|unistd|sys/)' src/{base,space,search,sim,api,include} |
    grep -v '^src/base/system\.' | sed 's/$/ (not plain C11: see base\/system.h)/' || true
  lua_faults
  circles
}

found=$(faults)
[[ -z $found ]] || {
  printf 'These break the layering in docs/architecture.md:\n%s\n' "$found" >&2
  exit 1
}
