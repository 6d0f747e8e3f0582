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

# table ROWS HEADER STATEMENTS [SEED]: prints a table, whose row i the awk statements print. u() is
# uniform in 0 to 1, g() standard normal, and n(k) whole in 0 to k - 1, alike in every awk.
table() {
  LC_ALL=C awk -v OFS=, -v rows="$1" -v header="$2" -v state="${4:-1}" '
    function u() { state = state * 48271 % 2147483647; return state / 2147483647 }
    function g() { return sqrt(-2 * log(u())) * cos(6.2831853 * u()) }
    function n(k) { return int(k * u()) }
    BEGIN { u(); u(); if (header != "") print header; for (i = 0; i < rows; i++) { '"$3"' } }'
}

# split_table ROWS HEADER STATEMENTS: as table, into train.csv and, for a quarter as many, test.csv.
split_table() {
  table "$1" "$2" "$3" >train.csv
  table $(($1 / 4)) "$2" "$3" 2 >test.csv
}

# answers COUNT ARGUMENT...: kbcc predict prints a header and so many lines, into out.txt, and its
# notes into err.txt.
answers() {
  kbcc predict "${@:2}" >out.txt 2>err.txt || fail "kbcc predict ${*:2}: $(cat err.txt)"
  (($(wc -l <out.txt) == $1 + 1)) || fail "kbcc predict ${*:2} printed $(wc -l <out.txt) lines"
}

# answered TEST: an awk test holds of the answers in out.txt: a[1], a[2], ..., low, high and mean.
answered() {
  awk -F, 'NR > 1 { v = a[NR - 1] = $1 + 0; sum += v; if (NR == 2 || v < low) low = v
      if (NR == 2 || v > high) high = v }
    END { mean = sum / (NR - 1); if ('"$1"') exit; print "mean", mean, "from", low, "to", high; exit 1 }' \
    out.txt || fail "not $1: $(head -n 6 out.txt)"
}

# said PATTERN FILE: the file matches the extended regular expression.
said() { grep -Eq -- "$1" "$2" || fail "no '$1' in: $(head -c 2000 "$2")"; }
