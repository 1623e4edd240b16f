#!/usr/bin/env bash
# Runs the formatters, the linters, the type checker and the layering rules.
#   lint.sh [--fix] [FILE...]    --fix lets the formatters rewrite; with files, only those are checked
#   lint.sh --since COMMIT       checks all files, but follows the paths through C code only where it has changed
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=${QUARRY_TOOLS:-$root/.tools}
build=${QUARRY_BUILD:-$root/build}
cd "$root"
source scripts/packages.sh

install_tools() {
  need git clang-format clang-tidy libboost-graph-dev libtcod-dev lua-check shellcheck
  PATH=$tools/node_modules/.bin:$tools/conda/bin:$PATH
  if ! command -v stylua >/dev/null; then
    command -v npm >/dev/null || need npm
    npm install --silent --no-save --prefix "$tools" @johnnymorganz/stylua-bin@2.5.2 >&2
  fi
  if ! command -v lua-language-server >/dev/null; then
    if ! command -v micromamba >/dev/null; then
      echo "quarry: install lua-language-server, or micromamba so that this script can" >&2
      exit 1
    fi
    micromamba create --quiet -y -p "$tools/conda" -c conda-forge lua-language-server=3.17.1 >&2
  fi
}

# each PATTERN COMMAND...: runs the command on the chosen files that match.
each() {
  local pattern=$1
  shift
  printf '%s\n' "${files[@]}" | { grep -E "$pattern" || true; } | xargs -r -d '\n' "$@" || status=1
}

check_types() {
  local logs report
  logs=$(mktemp -d)
  report=$(lua-language-server --check . --checklevel Warning --logpath "$logs" --metapath "$logs/meta") || {
    tr '\r' '\n' <<<"$report" | grep -vE '^[> =]*([0-9]+/[0-9]+.*)?$' >&2
    status=1
  }
  rm -rf "$logs"
}

# The files that differ from a commit, and the sources that the compiler saw include one of them.
affected_since() {
  local changed
  changed=$(git diff --name-only "$1" && git ls-files --others --exclude-standard)
  echo "$changed"
  grep '\.h$' <<<"$changed" | sed "s|^|$root/|" | grep -rlFf - --include='*.o.d' "$build/CMakeFiles" |
    sed -E 's|.*\.dir/(.*)\.o\.d$|\1|' || true
}

# clang-tidy's analysis of paths takes twenty times as long as all its other checks together.
check_c() {
  local tidy=(-P "$(nproc)" -n 1 clang-tidy --quiet -p "$build" --extra-arg=-fno-caret-diagnostics) affected
  if [[ $since ]]; then
    mapfile -t affected < <(affected_since "$since" | sort -u | existing)
    mapfile -t files < <(comm -23 <(printf '%s\n' "${files[@]}" | sort) <(printf '%s\n' "${affected[@]}"))
    each '\.(c|cpp)$' "${tidy[@]}" '--checks=-clang-analyzer-*'
    files=("${affected[@]}")
  fi
  each '\.(c|cpp)$' "${tidy[@]}"
}

existing() { while read -r file; do [[ ! -f $file ]] || echo "$file"; done; }

install_tools
c_format=(--dry-run --Werror) lua_format=(--check) since='' status=0
if [[ ${1:-} == --fix ]]; then
  c_format=(-i) lua_format=()
  shift
fi
if [[ ${1:-} == --since ]]; then
  git cat-file -e "$2^{commit}" 2>/dev/null && since=$2
  shift 2
fi
files=("$@")
(($#)) || mapfile -t files < <(git ls-files --cached --others --exclude-standard | existing)

scripts/build.sh
scripts/layers.sh || status=1
scripts/check_luajit.sh || status=1
each '\.(c|h|cpp)$' clang-format "${c_format[@]}"
each '\.lua$' stylua "${lua_format[@]}"
each '\.lua$' luacheck --quiet --no-color
each '\.sh$|^\.ci/' shellcheck --external-sources --exclude=SC1091
if printf '%s\n' "${files[@]}" | grep -E '^(scripts|scenarios)/.*\.lua$' >/dev/null; then check_types; fi
check_c
exit "$status"
