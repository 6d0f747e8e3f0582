#!/usr/bin/env bash
# kbcc train --method minimal
source "$(dirname "$0")/lib.sh"

kbcc generate parity 2 >xor.csv
minimal=(train xor.csv --method minimal)
prints 'Shrank from 10 hidden units to 2' "${minimal[@]}" --exact --hidden 10 -o small.json
prints '"accuracy":1.0' test small.json xor.csv --json
prints '"unchanged":true' "${minimal[@]}" --exact --from small.json --json
prints '^ +2 +9 .*100% +kept +<- chosen' "${minimal[@]}" --hidden 10 --bias hyperbolic --path --test xor.csv
prints '^Hidden units: +4 ' "${minimal[@]}" --hidden 10 --size 4 --unit tanh --plot path.svg
grep -q 'chosen: 4' path.svg || fail "the plot does not mark the size"

awk 'BEGIN { print "a,b,idle,y"
  for (i = 0; i < 400; ++i) { a = sin(i); b = cos(i * 1.7); print a "," b "," sin(i * i) "," a * b + 0.1 * sin(i * i * i) } }' >bowl.csv
kbcc train bowl.csv -o large.json >/dev/null
prints '"unused_inputs":\["idle"\].*"path":' train bowl.csv --method minimal --from large.json \
  --tolerance 1 -o lean.json --report lean.html --json
grep -q 'Unused inputs</th><td>idle' lean.html && grep -q 'chosen: ' lean.html || fail "the report has no path"
holds r2 '>= 0.95'
(($(wc -c <lean.json) * 2 < $(wc -c <large.json))) || fail "the file has not shrunk"

for flag in --paper --prune --epochs=3 --batch=4 --folds=3 --max-recruits=1 --pool=sine:2; do
  refuses 2 'minimal|cascade method' "${minimal[@]}" $flag
done
for flag in --tolerance=0.1 --size=2 --unit=tanh --path --plot=p.svg; do
  refuses 2 'is for --method minimal' train xor.csv $flag
done
refuses 2 strength "${minimal[@]}" --bias decay --strength 0.1
refuses 2 tolerance "${minimal[@]}" --exact --tolerance 0.1
refuses 2 tolerance "${minimal[@]}" --tolerance nan
refuses 2 'ends in .svg' "${minimal[@]}" --plot xor.csv
refuses 2 'two of the outputs' "${minimal[@]}" --plot m.svg -o ./m.svg
refuses 2 'one of' "${minimal[@]}" --unit cube
refuses 1 'nowhere' "${minimal[@]}" --plot nowhere/p.svg
