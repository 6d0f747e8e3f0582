source "$(dirname "$0")/lib.sh"

# wave FIRST COUNT: y = 10 sin 2a + b^2 on scattered points.
wave() {
  awk -v first="$1" -v count="$2" 'BEGIN { print "a,b,y"; for (i = first; i < first + count; ++i) {
    a = i * 0.618034 % 1 * 4 - 2; b = i * 0.414214 % 1 * 4 - 2; print a "," b "," 10 * sin(2 * a) + b * b } }'
}
# kinds COUNT LABEL...: each class lies around a point of its own.
kinds() {
  awk -v count="$1" -v all="${*:2}" 'BEGIN { n = split(all, label); print "u,v,kind"
    for (i = 0; i < count; ++i) print i % n * 2 + i * 0.618034 % 1 "," i * 0.414214 % 1 "," label[i % n + 1] }'
}
wave 1 300 >wave.csv
wave 400 100 >unseen.csv
wave 600 4 >four.csv
wave 700 12 >twelve.csv
kinds 60 A B >two.csv
kinds 60 A B C >three.csv
kbcc train wave.csv -o wave.json >/dev/null
kbcc train two.csv -o two.json >/dev/null

# Sources get their turn on very few rows, and are always accounted for.
prints '"name":"wave","recruited":true' train four.csv --source wave.json --test unseen.csv --json
holds r2 '> 0.95'
kbcc generate parity 3 | head -n 7 >six.csv
prints '"solved".*"name":"wave","recruited":false' train six.csv --source wave.json --json
prints '"name":"two","recruited":false' train two.csv --exact --source two.json --json

# A model to start from keeps its inputs, so none may be the answer.
refuses 1 "'a' cannot be a target" train wave.csv --from wave.json --target a
refuses 1 "'b' cannot be ignored" train wave.csv --from wave.json --ignore b
awk -F, '{ print (NR == 1 ? "extra" : sin(NR)) "," $0 }' twelve.csv >wider.csv
prints "Left out column 'extra'" train wider.csv --from wave.json
tail -n +2 three.csv >bare.csv
prints 'new outputs.*"accuracy":1.0' train bare.csv --from two.json -o bare.json --json
kinds 80 A B C D >more.csv
prints 'new outputs.*"accuracy":1.0' train more.csv --from bare.json --json
grep -v ',A$' more.csv >later.csv
prints "Kept the class 'A'.*"'"classes":\["B","C","D","A"\]' train later.csv --from bare.json --json
prints '"test"' train twelve.csv --from wave.json --method backprop --test unseen.csv --json
holds r2 '> 0.95'

# Validation rows of an unknown class do not count as another.
prints 'Validation rows: Unseen class' train two.csv --validation three.csv --json
holds log_loss '< 0.1'
kinds 10 X Y >others.csv
refuses 1 'others.csv: no label.*is a class' train two.csv --validation others.csv
refuses 2 'validation' train two.csv --method backprop --epochs 3 --validation two.csv
refuses 2 'exact' train two.csv --method backprop --epochs 3 --exact

# One slip in an input, or a marker in the target, does not spoil the model.
for slip in '$1 = 599' '$3 = -9999'; do
  awk -F, -v OFS=, "NR == 9 { $slip } 1" wave.csv >slip.csv
  prints '"test"' train slip.csv --test unseen.csv --json
  holds r2 '> 0.95'
done

# A model can be shrunk on a table with a missing marker that it has not met.
awk -F, -v OFS=, 'NR % 20 == 0 { $2 = -9999 } 1' wave.csv >coded.csv
prints "Took -9999 as missing in 15 cells" train coded.csv --method minimal --from wave.json -o coded.json
prints 'b +number.*missing: -9999' inspect coded.json

# A class that has one row cannot be held out.
printf '%s\n' a,b,c,d,e,f,g,digit 1,1,1,1,1,1,0,zero 0,1,1,0,0,0,0,one 1,1,0,1,1,0,1,two \
  1,1,1,1,0,0,1,three 0,1,1,0,0,1,1,four 1,0,1,1,0,1,1,five 1,0,1,1,1,1,1,six \
  1,1,1,0,0,0,0,seven 1,1,1,1,1,1,1,eight 1,1,1,1,0,1,1,nine >segments.csv
prints '"solved".*"accuracy":1.0' train segments.csv --json
