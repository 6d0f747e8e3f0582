source "$(dirname "$0")/lib.sh"

for bits in 2 4 8; do kbcc generate parity $bits >parity$bits.csv; done
for side in 4 8; do kbcc generate chessboard $side >board$side.csv; done
kbcc generate spirals >spirals.csv
(($(wc -l <parity8.csv) == 257 && $(wc -l <board8.csv) == 65 && $(wc -l <spirals.csv) == 195)) ||
  fail "a generated table has the wrong length"

# The paper's algorithm, with and without sources.
solved='"stop_reason":"solved".*"accuracy":1.0'
recruited=0
for seed in $(seq 30); do
  for pair in parity4:parity8 board4:board8; do
    prints "$solved" train "${pair%:*}.csv" --paper --seed "$seed" -o small.json --json
    prints "$solved" train "${pair#*:}.csv" --paper --seed "$seed" --json
    prints "$solved" train "${pair#*:}.csv" --paper --seed "$seed" --source small.json:6 --json
    grep -q '"small"' out.txt && ((++recruited))
  done
done
((recruited >= 45)) || fail "the source was recruited in only $recruited of 60 runs"
prints '"recruits":\["gaussian"\]' train parity8.csv --paper --pool gaussian:3 --max-recruits 1 --json
prints '"input_phase":\{"epochs":[1-9]' train parity4.csv --paper --json

# Back-propagation.
prints '"hidden_units":7,.*"epochs":12,' train parity4.csv --paper --method backprop --hidden 4,3 --epochs 12 --batch all --json
prints '"epochs":5,' train spirals.csv --method backprop --epochs 5 --batch 7 --json
prints "$solved" train parity2.csv --paper --method backprop --bias exponential --prune --json
holds hidden_units '<= 4'

# The default, and going on from a model.
prints "$solved" train spirals.csv --exact -o spirals.json --json
prints '"epochs":0,' train spirals.csv --exact --from spirals.json --json
prints '"cross_validation":\{"accuracy":1.0' train parity8.csv --folds 3 --json
kbcc train spirals.csv --threads 1 -o one.json >/dev/null
kbcc train spirals.csv --threads 8 -o eight.json >/dev/null
cmp one.json eight.json || fail "the number of threads changed the model"

# Wrong calls, and errors.
refuses 2 'Describe a model'
refuses 2 'required' train
refuses 2 'hidden' train parity2.csv --hidden 3
refuses 2 'sources' train parity2.csv --method backprop --source absent.json
refuses 2 'gaussian' train parity2.csv --pool gausian:2
refuses 2 'exponential' train parity2.csv --bias expo
refuses 2 'needs a bias' train parity2.csv --bias none --strength 0.1
refuses 2 'whole number' train parity2.csv --seed -1
refuses 2 'threads' train parity2.csv --threads 0
refuses 2 'overwrite' train parity2.csv -o ./parity2.csv
refuses 2 'bits' generate parity 99
refuses 1 'absent.csv' train absent.csv
refuses 1 'folder' train parity2.csv -o absent/model.json
refuses 1 "no column 'colour'" train parity2.csv --target colour
refuses 1 'parity2.csv' train parity8.csv --source parity2.csv

# What scoring would refuse is refused before training, so no model is saved.
printf 'a,y\n1,0\n2,1\n3,0\n4,\n' >gap.csv
refuses 1 'more than the 3 usable rows' train gap.csv --folds 4 -o late.json
refuses 1 'parity2.csv.*x3' train parity4.csv --test parity2.csv -o late.json
refuses 1 'parity2.csv.*x3' train parity4.csv --method minimal --test parity2.csv -o late.json
[[ ! -e late.json ]] || fail "it trained before it refused"
