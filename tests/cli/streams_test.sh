# What goes in and out: long pipes, terminals, many classes and little memory.
source "$(dirname "$0")/lib.sh"

quick=(--method backprop --hidden 2 --epochs 1)

# Every row of a pipe gets its own answer, in order. Notes count over all the pieces.
table 100 kind,x,y 'x = 10 * u(); print (n(2) ? "a" : "b"), x, x' >line.csv
kbcc train line.csv -o line.json >/dev/null
table 20000 x,kind 'print 1 + i % 9, (i % 1000 == 999 ? "c" : "a")' | answers 20000 line.json -
awk 'NR > 1 && ($1 - 1 - (NR - 2) % 9) ^ 2 > 0.1 { exit 1 }' out.txt || fail "the answers are out of order"
said "20 rows.*'c' on line 1001" err.txt
(($(wc -l <err.txt) == 1)) || fail "$(cat err.txt)"
table 20000 x,kind 'print (i == 15000 ? "1O" : 1), "a"' >slip.csv
refuses 1 'slip.csv, line 15002' predict line.json slip.csv

# Answers come while the rows are still arriving.
count=$( (echo x,kind && yes 5,a) | kbcc predict line.json - | head -n 10 | wc -l) || true
((count == 10)) || fail "an endless pipe gave $count lines"

# Numbers in flags are decimal.
prints '"hidden_units":10,.*"epochs":100,' train line.csv --method backprop --hidden 010 --epochs 0100 --json
(($(kbcc generate parity 010 | wc -l) == 1025)) || fail "parity 010 was not of 10 bits"
refuses 2 'whole number' train line.csv --seed 0x10
refuses 2 'expected a number' train line.csv --max-seconds 0x10

# No command prints a table's control characters: ESC, BEL, DEL or the C1 control CSI.
evil=$'\e[2J\a\x7F\xC2\x9B'
table 60 "a$evil,x,c$evil,y$evil" "x = g(); print \"k$evil\" n(2), x, \"same\", \"l$evil\" (x > 0)" >evil.csv
sed "2s/^k/new$evil/" evil.csv >new.csv
kbcc train evil.csv -o "s$evil.json" >/dev/null
{
  kbcc train evil.csv --test new.csv --source "s$evil.json" -o evil.json
  kbcc train evil.csv --json
  kbcc train evil.csv --method minimal --max-seconds 1
  kbcc train evil.csv --target "absent$evil" || true
  kbcc inspect evil.json
  kbcc test evil.json new.csv
  kbcc test evil.json new.csv --json
  if command -v script >/dev/null; then script -qec "'$program' predict evil.json new.csv" /dev/null </dev/null; fi
} >shown.txt 2>&1
said 'l\\u001b\[2J\\u0007\\u007f\\u009b1' shown.txt
! LC_ALL=C grep -n $'[\e\a\x7F]\\|\xC2\x9B' shown.txt >raw.txt || fail "$(cat -v raw.txt)"
answers 60 evil.json evil.csv
grep -qF "l${evil}1" out.txt || fail "a label in a file was changed"

# A thousand classes.
table 3000 x,y 'print g(), "c" i % 1000' >many.csv
prints '"mistakes":\[\{"true":"c' train many.csv "${quick[@]}" -o many.json --json
(($(wc -c <out.txt) < 20000)) || fail "the JSON has $(wc -c <out.txt) bytes"
prints 'taken for' test many.json many.csv
(($(wc -c <out.txt) < 2000)) || fail "the confusion table has $(wc -c <out.txt) bytes"

# The sanitizers need more address space than any limit below.
! grep -qE '__[at]san_init' "$program" || exit 0

# A million rows are predicted within 100 MB, which a whole table of these would pass.
table 1000000 x,kind,note 'print i % 10, "a", "row " i " of many, with some words"' |
  sed '2,$s/row.*/"&"/' | (ulimit -d 100000 && answers 1000000 line.json -)

# With little address space, a command ends: with its result, or with a message.
for limit in 150000 200000 250000 300000 600000; do
  (ulimit -v $limit && timeout 20 "$program" --version) >/dev/null || fail "--version under $limit"
  status=0
  (ulimit -v $limit && timeout 60 "$program" train line.csv --threads 4) >out.txt 2>&1 || status=$?
  ((status == 0)) || { ((status == 1 && limit < 250000)) && grep -q 'out of memory' out.txt; } ||
    fail "under $limit, train exited with $status: $(cat out.txt)"
done
