# Sourced by each NAME_test.sh, which gets the kbcc program and the data folder as arguments, and
# runs in an empty folder of its own.
# shellcheck shell=bash
set -euo pipefail
program=$1
data=$2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

kbcc() { "$program" "$@"; }

fail() {
  echo "line ${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

needs_data() {
  [[ -d $data ]] || { echo "skipped: no data sets in $data" && exit 77; }
}

# prints PATTERN ARGUMENT...: kbcc succeeds, and its output matches the extended regular expression.
prints() {
  kbcc "${@:2}" >out.txt || fail "kbcc ${*:2} exited with $?"
  grep -Eq -- "$1" out.txt || fail "kbcc ${*:2} printed no '$1' but: $(head -c 2000 out.txt)"
}

# refuses STATUS PATTERN ARGUMENT...: kbcc exits so, with a matching message on standard error.
refuses() {
  local status=0
  kbcc "${@:3}" >out.txt 2>err.txt || status=$?
  ((status == $1)) || fail "kbcc ${*:3} exited with $status, not $1: $(cat err.txt)"
  grep -Eq -- "$2" err.txt || fail "kbcc ${*:3} said no '$2' but: $(cat err.txt)"
}

# holds KEY TEST: the last number under KEY in out.txt passes an awk test such as '>= 0.97'.
holds() {
  local value
  value=$(grep -Eo "\"$1\":[-0-9.e+]+" out.txt | tail -n 1 | cut -d: -f2)
  awk "BEGIN { exit !($value $2) }" || fail "$1 is $value, not $2"
}
