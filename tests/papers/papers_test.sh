#!/usr/bin/env bash
# usage: papers_test.sh quick|speech|scipy|cepstra PROGRAM SPOKEN_DIGITS_FOLDER
set -euo pipefail
program=$2 digits=$3 python=${PYTHON:-python3}
scripts=$(dirname "$0")/../../scripts
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

fail() { echo "$*" >&2 && exit 1; }
skip() { echo "skipped: $*" && exit 77; }
expect() { for file in "$@"; do [[ -s $file ]] || fail "missing: $file"; done; }

case $1 in
  quick)
    "$program" --quick -o "$out/1" --threads 1
    "$program" --quick -o "$out/3" --threads 3 >/dev/null
    diff -rq "$out/1" "$out/3"
    expect "$out"/1/{index.html,statistics.csv} \
      "$out"/1/raw/{parity-8,chessboard,cross,spirals}.csv "$out"/1/raw/{mesh,xor,parity-4}{,-pilots}.csv \
      "$out"/1/figures/{network,cross,chessboards,mesh,bias-derivatives,xor-units,parity-4-units,spirals}.svg
    grep -q 'spirals: 99%' "$out/1/index.html" || fail "the page lacks its claims"
    [[ -f $digits/fsdd_cepstra.csv ]] || grep -q 'Skipped.*github.com' "$out/1/index.html" ||
      fail "the page does not say what was skipped"
    ;;
  speech)
    [[ -f $digits/fsdd_cepstra.csv ]] || skip "no $digits/fsdd_cepstra.csv"
    "$program" --quick -o "$out" >/dev/null
    expect "$out"/raw/speech{,-pilots,-one-sample}.csv "$out/figures/speech-transfer.svg"
    ;;
  scipy)
    "$python" -c 'import scipy' 2>/dev/null || skip "$python has no SciPy; PYTHON names another"
    "$program" --quick -o "$out" >/dev/null
    "$python" "$scripts/check-statistics" "$out"
    sed -i.old 2d "$out/raw/chessboard.csv"
    if "$python" "$scripts/check-statistics" "$out" >/dev/null; then fail "a lost run went unseen"; fi
    ;;
  cepstra)
    [[ -d $digits/recordings && -f $digits/fsdd_cepstra.csv ]] || skip "no recordings in $digits"
    "$python" -c 'import numpy' 2>/dev/null || skip "$python has no NumPy; PYTHON names another"
    "$python" "$scripts/make-cepstra" "$digits/recordings" "$out/table.csv"
    if grep -vFxf "$digits/fsdd_cepstra.csv" "$out/table.csv"; then fail "those rows differ"; fi
    ;;
esac
