source "$(dirname "$0")/lib.sh"

awk 'BEGIN { print "size,colour,kind"
  for (i = 0; i < 90; i++) print (i * 37 % 90) / 7 "," (i % 2 ? "red" : "blue") "," \
    (i * 37 % 90 < 45 ? "small" : i % 2 ? "\"big, red\"" : "big") }' >shapes.csv
kbcc train shapes.csv -o shapes.json >/dev/null

printf 'Colour;size\nred;12,5\nblue;0,5\ngreen;1\n' >new.csv
kbcc predict shapes.json new.csv >answers.csv 2>notes.txt
[[ $(head -n 1 answers.csv) == 'kind,p(big),"p(big, red)",p(small)' ]] || fail "$(cat answers.csv)"
[[ $(tail -n +2 answers.csv | cut -c1-5 | tr '\n' ' ') == '"big, small small ' ]] || fail "$(cat answers.csv)"
grep -q green notes.txt || fail "the unseen category went unreported"
prints '^\{"accuracy":' test shapes.json shapes.csv --json
holds accuracy '> 0.95'
prints 'small +0 +[01] +4[45]' test shapes.json shapes.csv
prints 'colour +category \{blue, red\}' inspect shapes.json
refuses 1 'kind' test shapes.json new.csv

# A large offset with a small spread keeps its digits.
awk 'BEGIN { print "x,time"; for (i = 0; i < 50; i++) printf "%f,%f\n", i * 7 % 50 / 4, 1.7e9 + i * 7 % 50 / 2 }' >time.csv
prints '"rmse"' train time.csv -o time.json --json
holds r2 '> 0.9999'
printf 'x\n5\n' >one.csv
prints '^17000000(09\.99|10(\.00|$))' predict time.json one.csv

printf '4 2 2\n0 0\n1 0\n0 1\n0 1\n1 0\n0 1\n1 1\n1 0\n' >xor.data
prints '"task":"classify".*"accuracy":1.0' train xor.data --json
head -c 200 shapes.json >cut.json
refuses 1 'cut.json' inspect cut.json
