source "$(dirname "$0")/lib.sh"

has() { grep -Eq -- "$1" "$2" || fail "$2 has no '$1'"; }
lacks() { if grep -Eq -- "$1" "$2"; then fail "$2 has '$1'"; fi; }

# A user's names stay text, and the page needs nothing else.
printf '"<b>&""x",y,<i>\n0,0,<u>\n0,1,b\n1,0,b\n1,1,<u>\n' >xor.csv
prints solved train xor.csv -o xor.json --report xor.html --history xor-history.csv
has '&lt;b&gt;&amp;&quot;x' xor.html
lacks '<b>|<u>|<i>|<script|src=|href=|url\(' xor.html
for part in 'How it learned' 'The network' Confusion 'output map' 'each part' '<title>1: '; do
  has "$part" xor.html
done
has '^1,[0-9]+,2,input,recruit,1,[a-z]+,score,' xor-history.csv

kbcc export xor.json -o alone.html
has 'Outgoing weights' alone.html
lacks 'Confusion|How it learned' alone.html
kbcc export xor.json -o tested.html --test xor.csv
has 'Confusion, on the test rows' tested.html

# A search's curve marks the model's own recruits, and none from its other trials or folds.
awk 'BEGIN { print "a,b,c,y"; for (i = 0; i < 600; i++) { a = i * 7 % 31 / 8; b = i * 5 % 23 / 8; print a "," b "," i % 3 "," sin(a) * b } }' >wave.csv
prints '"recruits":\["' train wave.csv --report wave.html --folds 2 --json
recruits=$(grep -Eo '"recruits":\[[^]]*' out.txt | tr ',' '\n' | wc -l)
has "<title>$((recruits)): [a-z_]+</title>" wave.html
lacks "<title>$((recruits + 1)): [a-z_]+</title>" wave.html
has 'are not drawn' wave.html
has 'Residuals' wave.html

refuses 2 'overwrite' train xor.csv --report xor.csv
refuses 2 'two of the outputs' train xor.csv -o same --report ./same
refuses 1 'folder does not exist' train xor.csv --report absent/xor.html
refuses 2 'only to an .html' export xor.json -o xor.c --test xor.csv
