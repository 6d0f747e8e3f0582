# From cells to answers: each kind of column and target that people bring.
source "$(dirname "$0")/lib.sh"

# learns R2 FLAG...: trained on train.csv, the model reaches so much on test.csv.
learns() {
  prints '"test"' train train.csv --test test.csv -o model.json --json "${@:2}"
  holds r2 "> $1"
}

# Between commas an unquoted point is decimal, whatever another column holds.
table 60 days,weight,y 'w = 1 + 5 * u(); printf "\"%s\",%.3f,%.2f\n", n(2) ? "1,2" : "3,4", w, 10 * w' >train.csv
kbcc train train.csv -o model.json >/dev/null
printf 'days,weight\n2,5.123\n2,2.500\n' >new.csv
answers 2 model.json new.csv
answered 'a[1] > 49 && a[1] < 53 && a[2] > 23 && a[2] < 27'

# The model keeps each column's number style.
table 300 'km;rate;price' 'k = 10 + n(190); printf "%d.%03d;%d,%d;%d\n", k, n(1000), n(3), n(10), 30000 - 100 * k' >train.csv
kbcc train train.csv -o model.json >/dev/null
for rate in 1,0 1; do
  printf 'km;rate\n150.000;%s\n' $rate >new.csv
  answers 1 model.json new.csv
  answered 'a[1] > 14700 && a[1] < 15300'
done

# One value with blanks is a tick box.
for tick in yes 1; do
  split_table 300 x,smoker,y "x = g(); s = n(2); print x, (s ? \"$tick\" : \"\"), 100 + 10 * x + 80 * s + g()"
  learns 0.99
done

# Dates, times of day and versions.
split_table 600 date,x,y 'm = n(12); d = n(28); k = n(2); t = (m + d / 30.4) / 12
  printf "%d-%02d-%02d,%f,%f\n", 2022 + k, m + 1, d + 1, g(), 30 * (k + t) + 20 * sin(6.283 * t) + g()'
learns 0.95
prints 'date +date' inspect model.json
split_table 600 slot,x,y 'h = n(24); printf "%02d:00,%f,%f\n", h, g(), (h > 7 && h < 18) * 20 + g()'
learns 0.95
split_table 600 version,x,y 'v = n(4); x = g(); print "1." v "." (v * 3 % 4), x, 5 * (v * 3 % 4) + x'
learns 0.95
table 200 day,y 'm = n(12) + 1; printf "%02d/%02d/2023,%f\n", m, n(12) + 1, m + g() / 10' >train.csv
prints 'cannot be told apart.*--date-order' train train.csv
kbcc train train.csv --date-order mdy -o model.json >/dev/null
printf 'day\n02/11/2023\n' >new.csv
answers 1 model.json new.csv
answered 'a[1] > 1 && a[1] < 3'
answers 1 model.json new.csv --date-order dmy
answered 'a[1] > 10 && a[1] < 12'

# A repeating whole number may be a code.
split_table 1500 store_id,x,y 's = n(40); x = g(); print 10007 + 1931 * s, x, 100 + 40 * sin(s * s) + 5 * x + g()'
learns 0.98

# Numbers with a unit, and the ways to write a missing one.
for cell in 'sprintf("%.2f%%", v)' 'sprintf("\"$%d,%03d\"", v, 1000 * (v - int(v)))' \
  '(i % 25 == 3 ? "None" : v)' '(i % 25 == 3 ? "inf" : v)' '(v < 2 ? "<2" : v > 20 ? ">20" : int(v))'; do
  split_table 200 x,y "v = 1 + 22 * u(); print $cell, v"
  learns 0.85
done
table 200 cylinders,x,y 'print (i == 77 ? "rotary" : 4 + 2 * n(2)), g(), g()' >train.csv
refuses 1 'line 79.*rotary.*--categories' train train.csv
kbcc train train.csv --categories cylinders -o model.json >/dev/null
prints 'cylinders +category' inspect model.json
answers 200 model.json train.csv --categories 1
refuses 1 "reads 'cylinders' as a category" predict model.json train.csv --numbers cylinders
kbcc train train.csv --missing rotary -o model.json >/dev/null
prints 'cylinders +number.*missing: rotary' inspect model.json
printf 'cylinders,x\nrotary,1\nwankel,1\n' >new.csv
refuses 1 'line 3.*wankel' predict model.json new.csv
answers 2 model.json new.csv --missing wankel
answered 'a[1] == a[2]'

# Rare large inputs are trained on, and rows like them get answers within the targets' range.
split_table 600 x,idle,y 'x = g(); w = i % 140 == 70 ? 150 + 150 * u() : n(17) / 2
  print x, w, 0.8 + 0.1 * x - 0.3 * w / (w + 4) + 0.02 * g()'
learns 0.7
said '"rows":600' out.txt
printf 'x,idle\n0,0\n0,8\n0,150\n0,300\n' >new.csv
answers 4 model.json new.csv
answered 'low > 0.2 && high < 1.2'

# A slip or a code at prediction gets a bounded answer, and a message.
table 300 width,x,price 'w = 4 + 4 * u(); print w, g(), 30 * w * w * w' >train.csv
kbcc train train.csv -o model.json >/dev/null
printf 'width,x\n5.9,0\n59,0\n-9999,0\n' >new.csv
answers 3 model.json new.csv
answered 'a[1] > 5800 && a[1] < 6500 && low >= 0 && high < 50000'
said "'width'.*line 3" err.txt

# True large targets count towards the mean.
table 1000 risk,claim 'r = g(); print r, (i % 200 == 7 ? 9999 : int(80 * exp(r / 2) + 20 * u()))' >train.csv
kbcc train train.csv -o model.json >/dev/null
answers 1000 model.json train.csv
truth=$(awk -F, 'NR > 1 { sum += $2 } END { print int(sum / 1000) }' train.csv)
answered "mean > 0.9 * $truth && mean < 1.1 * $truth"

# Counts are numbers, and are not predicted below 0.
poisson='for (k = 0; (p *= u()) > exp(-rate); ) k++'
table 1200 x,claims "x = g(); rate = 0.3 * exp(0.6 * x); p = 1; $poisson; print x, k" >train.csv
prints '"task":"regress"' train train.csv -o model.json --json
answers 1200 model.json train.csv
truth=$(awk -F, 'NR > 1 { sum += $2 } END { print sum }' train.csv)
answered "mean * 1200 > 0.9 * $truth && mean * 1200 < 1.1 * $truth"
table 400 x,z,y "x = g(); z = g(); rate = exp(1.2 * x + 0.5 * z); p = 1; $poisson; print x, z, k" >train.csv
kbcc train train.csv -o model.json >/dev/null
answers 400 model.json train.csv
answered 'low >= 0'

# Labels.
table 300 x,y 'x = g(); print x, (x < 0 ? "No" : n(4) ? "Yes" : "yes")' >train.csv
prints "'Yes' and 'yes'|'yes' and 'Yes'" train train.csv
table 100 x,y 'x = g(); print x, (x < 0 ? "low" : "high")' >train.csv
sed '2,$s/$/./' train.csv >test.csv
refuses 1 'test.csv' train train.csv --test test.csv -o late.json
said "high\\..*low\\.|low\\..*high\\." err.txt
said "high[^.]" err.txt
[[ ! -e late.json ]] || fail "it trained before it refused"
table 90 x,y 'x = g(); print x, (x > 0.5 ? "+ve" : x < -0.5 ? "-ve" : "=1+1")' >train.csv
kbcc train train.csv -o model.json >/dev/null
printf 'x\n2\n-2\n0\n' >new.csv
answers 3 model.json new.csv
[[ $(cut -d, -f1 out.txt | tr '\n' ' ') == "y +ve -ve '=1+1 " ]] || fail "$(cat out.txt)"

# The summary: the target first, every column left out, and the missing cells on one line.
table 300 "id,$(echo m{0..17} t{0..11} | tr ' ' ,),outcome" 'line = i; x = g()
  for (c = 0; c < 18; c++) line = line "," (n(20) ? (c ? g() : x) : "")
  for (c = 0; c < 12; c++) line = line ",w" c "x" i
  print line, (x > 0 ? "a" : "b")' >train.csv
prints 'Left out' train train.csv --max-seconds 2
[[ $(head -n 1 out.txt) == Target:*outcome* ]] || fail "$(cat out.txt)"
for name in id t{0..11}; do said "Left out.*\\b$name\\b" out.txt; done
said "Left out.*'id'.*--numbers" out.txt
said "Left out.*'t0'.*--categories" out.txt
(($(grep -c 'missing cell' out.txt) == 1)) || fail "$(cat out.txt)"
kbcc train train.csv --numbers id --groups t0 --max-seconds 1 -o model.json >/dev/null
prints 'id +number' inspect model.json
said 't0 +not read' out.txt

# More than a thousand categories.
split_table 7500 sku,x,y 's = n(1100); x = g(); print "S" s, x, 100 + 40 * sin(s * s) + 5 * x + 2 * g()'
learns 0.9
