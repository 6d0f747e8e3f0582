# From bytes to rows: formats, headers, and the flags that overrule the guesses.
source "$(dirname "$0")/lib.sh"

# Rows that start with #, or are blank, get answers too.
table 70 grade,x,y 'k = n(3); x = g(); print (k == 0 ? "\"# 2 pencil\"" : k == 1 ? "# 4 pencil" : "HB"), x, x + k' >hash.csv
prints '"rows":70' train hash.csv -o hash.json --json
answers 70 hash.json hash.csv
table 50 x,y 'x = g(); print x, 2 * x' >line.csv
kbcc train line.csv -o line.json >/dev/null
printf 'x,y\n,\n1,2\n,\n0.5,1\n,\n' >edges.csv
answers 5 line.json edges.csv
answered 'a[2] > 1.9 && a[2] < 2.1 && a[4] > 0.9 && a[4] < 1.1'
printf 'x\n1\n\n-1\n' >gap.csv
answers 3 line.json gap.csv
answered 'a[1] > 1.9 && a[3] < -1.9'

# R's write.table gives the model of its write.csv. The row numbers here would give the class away.
table 70 '"","x","cls"' 'k = n(2); print "\"" (k * 100 + i * 37 % 70 + 1) "\"", g(), (k ? "\"a\"" : "\"b\"")' >r.csv
prints '"left_out":\["column 1"\]' train r.csv -o r.json --json
kbcc predict r.json r.csv >expected.txt
for separator in ' ' '\t'; do
  sed '1s/^"",//' r.csv | tr , "$separator" >r.txt
  prints '"left_out":\["column 1"\]' train r.txt -o r2.json --json
  answers 70 r2.json r.txt
  cmp out.txt expected.txt || fail "write.table gave other answers"
done

# One table in every format gives the same answers.
table 60 x,z,y 'x = n(400) / 100 - 2; z = n(3) * n(9) / 4; print x, z, (x + z > 1 ? 1 : -1)' >plain.csv
kbcc train plain.csv -o plain.json >/dev/null
kbcc predict plain.json plain.csv | tail -n +2 >expected.txt
# same FILE FLAG...: a model trained on the file, and the model of plain.csv, answer it as expected.
same() {
  kbcc train "$@" -o same.json >/dev/null || fail "could not train on $1"
  for model in same.json plain.json; do
    answers 60 "$model" "$@"
    tail -n +2 out.txt | cmp - expected.txt || fail "$model gave other answers for $1"
  done
}
rows() { tail -n +2 plain.csv; }
gzip -c plain.csv >plain.csv.gz && same plain.csv.gz
{ printf '%% c\n@relation r\n@attribute x real\n@attribute z real\n@attribute y {-1,1}\n@data\n'; } >head.arff
{ cat head.arff && rows; } >dense.arff && same dense.arff
{ cat head.arff && rows | awk -F, '{ print "{0 " $1 ($2 ? ", 1 " $2 : "") ($3 > 0 ? ", 2 1" : "") "}" }'; } >sparse.arff
same sparse.arff
rows | awk -F, '{ print ($3 > 0 ? "+1" : "-1") " 1:" $1 ($2 ? " 2:" $2 : "") }' >rows.svm && same rows.svm
rows | sed 's/,/   /; s/,\(.*\)/\t"\1"/' >spaced.data && same spaced.data
sed "s/[^,]*/'&'/g" plain.csv >weka.csv && same weka.csv
iconv -t UTF-16 plain.csv | gzip >wide.csv.gz && same wide.csv.gz --encoding UTF-16
tr ,. :, <plain.csv >colons.txt && same colons.txt --separator : --decimal , --header yes
kbcc train - -o piped.json <plain.csv.gz >/dev/null && cmp piped.json plain.json

# LIBSVM rows may name fewer columns than the model has.
kbcc train rows.svm -o svm.json >/dev/null
printf -- '+1 1:1.9\n-1 1:-1.9\n' >few.svm
answers 2 svm.json few.svm
answered 'a[1] == 1 && a[2] == -1'
prints '"test":\{"accuracy":1.0' train rows.svm --test few.svm --validation few.svm --json

# ARFF's nominal attributes are categories, and its weights count.
table 90 '@relation r\n@attribute k {1,2,3}\n@attribute y real\n@data' 'k = n(3) + 1; print k, (i % 2 ? k % 2 + u() / 100 : 50), "{" i % 2 "}"' >nominal.arff
prints '"train":\{[^}]*"r2":0\.99' train nominal.arff -o nominal.json --json
prints 'k +category \{1, 2, 3\}' inspect nominal.json
answers 90 nominal.json nominal.arff
answered 'high < 1.5'

table 40 "x,town" "x = g(); print x, (x > 0 ? \"'York, UK'\" : \"Paris\")" >towns.csv
prints '"classes":\["Paris","York, UK"\]' train towns.csv --json

# Other encodings are named, never guessed.
sed '1s/x/Temp(\xB0C)/' plain.csv >cp1252.csv
refuses 1 'line 1.*not UTF-8.*--encoding' train cp1252.csv
kbcc train cp1252.csv --encoding cp1252 -o cp.json >/dev/null
prints 'Temp\(°C\)' inspect cp.json
prints '"accuracy"' test cp.json cp1252.csv --encoding cp1252 --json
kbcc export cp.json -o cp.html --test cp1252.csv --encoding cp1252
refuses 1 'line 1: the text is not ascii' train cp1252.csv --encoding ascii
refuses 2 'iconv -l' train cp1252.csv --encoding klingon
head -c 150 plain.csv.gz >cut.gz
refuses 1 "cut.gz.*cut short" train cut.gz
refuses 1 'folder' train .
refuses 1 'standard input is empty' train - </dev/null
refuses 2 'only one table' train - --test -
# shellcheck disable=SC2094
refuses 2 'overwrite standard input' train - -o plain.csv <plain.csv
refuses 2 'one character' train plain.csv --separator ab
refuses 2 'decimal' train plain.csv --decimal ';'

# A first row that looks like names stays a row on request, and the model then knows it.
{ echo 0,1,2 && table 30 '' 'x = g(); print x, g(), x'; } >counting.csv
prints 'Took line 1 as.*--header no' train counting.csv
prints '"rows":31' train counting.csv --header no -o counting.json --json
answers 31 counting.json counting.csv
