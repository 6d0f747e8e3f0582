models=$(cd "$(dirname "$0")/../io/models" && pwd)
source "$(dirname "$0")/lib.sh"

awk 'BEGIN { print "size,colour,*/ cost"
  for (i = 0; i < 90; i++) print 100 + (i * 37 % 90) / 7 "," (i % 2 ? "red" : "blue") "," \
    sin((i * 37 % 90) / 20) + i % 2 }' >cost.csv
kbcc train cost.csv -o cost.json >/dev/null

kbcc export cost.json -o cost.c --prefix cost
grep -q '1 = "red"' cost.c || fail "the categories are not listed"
cat >main.c <<'END'
#include <stdio.h>
#include "cost.c"
int main(void) {
  const float row[cost_inputs] = {104.5f, 1};
  float answer[cost_answers];
  cost_predict(row, answer);
  printf("\"cost\":%f\n", answer[0]);
}
END
cc -std=c99 -Wall -Wextra -pedantic -Werror main.c -o main -lm
printf 'size,colour\n104.5,red\n' >row.csv
wanted=$(kbcc predict cost.json row.csv | tail -n 1)
./main >out.txt
holds cost "> $wanted - 1e-4"
holds cost "< $wanted + 1e-4"

kbcc export cost.json -o cost.onnx
grep -aq 'input.1.category.1' cost.onnx || fail "the ONNX file has no metadata"
kbcc export cost.json -o cost.DOT
grep -q 'colour = red' cost.DOT || fail "the DOT file has no labels"
kbcc export cost.json -o cost.svg
grep -q 'colour = red' cost.svg || fail "the diagram has no labels"
refuses 1 "categories.*'colour'" export cost.json -o cost.net
[[ ! -e cost.net ]] || fail "a refused export left a file"
refuses 2 '\.onnx' export cost.json -o cost.txt
refuses 2 'prefix' export cost.json -o cost.c --prefix 9lives
refuses 2 'prefix' export cost.json -o cost.onnx --prefix cost
refuses 2 'overwrite' export cost.json -o cost.json

# A FANN network is a MODEL everywhere. This one has an output for each class of exclusive or.
printf '4 2 2\n0 0\n1 0\n0 1\n0 1\n1 0\n0 1\n1 1\n1 0\n' >xor.data
cp "$models/xor.net" .
prints '^0,1$' predict xor.net xor.data
prints '"accuracy":1.0' test xor.net xor.data --json
prints 'Hidden units: +2' inspect xor.net
prints '"accuracy":1.0' train xor.data --from xor.net --json
prints '"accuracy":1.0' train xor.data --source xor.net --json
# With one output, training goes on from the network's own weights: one epoch would not find these.
sed 's/=3 3 3/=3 3 2/; s/(3, 4, 1) (0, 0, 0)$/(0, 0, 0)/; s/ (3, -8) (4, 8) (5, 4)//' xor.net >single.net
printf '4 2 1\n0 0\n0\n0 1\n1\n1 0\n1\n1 1\n0\n' >single.data
prints rmse train single.data --from single.net --method backprop --epochs 1 --json
holds rmse '< 0.01'
kbcc export xor.net -o xor.json
kbcc export xor.json -o again.net
cmp <(kbcc predict again.net xor.data) <(kbcc predict xor.net xor.data)
head -c 250 xor.net >cut.net
refuses 1 'cut.net, line 7' inspect cut.net
