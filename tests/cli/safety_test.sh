source "$(dirname "$0")/lib.sh"

kbcc generate parity 4 >small.csv
kbcc generate spirals 2000 >long.csv
kbcc train small.csv -o model.json >/dev/null
cp model.json before.json

# A write that fails part of the way is an error, and leaves the old file whole and nothing else.
(
  trap '' XFSZ
  ulimit -f 4
  refuses 1 "cannot write 'model.json'" train long.csv --method backprop --epochs 1 -o model.json
)
cmp model.json before.json || fail "a failed write changed the old model"
[[ -z $(find . -name '.kbcc*') ]] || fail "a failed write left a temporary file"
status=0
kbcc predict model.json small.csv >/dev/full 2>err.txt || status=$?
((status == 1)) || fail "a failed write of predictions exited with $status"

# So does a limit on file size.
(
  ulimit -c 0 -f 4
  kbcc train long.csv --method backprop --epochs 1 -o model.json
) >/dev/null 2>&1 && fail "the run outlived the limit on file size"
cmp model.json before.json || fail "the limit changed the old model"

# Ctrl-C keeps the model so far. timeout sends it after a second, to a run that would take hours.
timeout --foreground --preserve-status -s INT -k 60 1 \
  "$program" train long.csv --method backprop --epochs 100000000 -o model.json --json >out.txt
grep -q '"stop_reason":"cancelled"' out.txt || fail "Ctrl-C gave: $(head -c 300 out.txt)"
prints 'Hidden units: +128' inspect model.json

# So does SIGTERM.
timeout --foreground --preserve-status -s TERM -k 60 1 \
  "$program" train long.csv --method backprop --epochs 100000000 -o model.json --json >out.txt
grep -q '"stop_reason":"cancelled"' out.txt || fail "SIGTERM gave: $(head -c 300 out.txt)"

# A run that is stopped before it has learned anything leaves the old model, and says so.
cp model.json before.json
refuses 1 'stopped before it had learned' train long.csv --max-seconds 0.000001 -o model.json
cmp model.json before.json || fail "a stopped run replaced the model"
prints '"stop_reason":"time_limit"' train long.csv --max-seconds 0.000001 --from before.json --json

# The budget covers the folds too.
prints '"stop_reason"' train long.csv --from before.json --folds 50 --max-seconds 0.000001 --json
if grep -q cross_validation out.txt; then fail "the folds ran past the budget"; fi
