#!/usr/bin/env bash
# lts-check: verdicts, reports, exit codes and refusals.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixtures
printf '#1:\nG !bad\n' >rers.txt
printf '#1:\nF bad\n\n#2:\nG bad\n' >more.txt

check "a true property exits 0" \
    prints 0 '^1  true +[0-9.]+ s   measured   largest graph [0-9]+ states?   1 of 3 actions visible, 0 strong$' \
    lts-check chain.exp -f 'AG EF <get>true'
check "a false one exits 1" prints 1 '^1 true, 1 false$' lts-check chain.exp -f 'AG EF <get>true' --formula 'AG [get]false'
check "the model may be piped in" prints 0 '^1 true' pipeline "lts-convert chain.exp | lts-check -f 'AG EF <get>true'"

check "a run that stops counts" prints 1 '^1  false .* maximal traces' lts-check stops.aut -f 'G !bad'
check "but not on infinite traces" prints 0 '^1  true .* infinite traces' lts-check stops.aut -f 'G !bad' --traces infinite
check "which a RERS file has" prints 0 'infinite traces' lts-check stops.aut rers.txt
check "unless --traces overrides it" prints 1 'maximal traces' lts-check stops.aut rers.txt --traces maximal
check "an absent action is noted on the verdict's line" prints 0 '^1  true .*gett.*get' lts-check cell.aut -f 'G !gett'

check "--logic names the logic" prints 0 '^1,true,ltl,' lts-check cell.aut -f true --logic ltl --format csv
check "and is enforced" refuses . lts-check cell.aut -f 'G !bad' --logic ctl
check "a broken formula is refused before the model is read" refuses 'broken\.txt:2' \
    pipeline "printf '#1:\nG (a\n' >broken.txt; lts-check absent.aut broken.txt"
check "a property is needed" refuses 'no property' lts-check cell.aut
check "-e is used where it preserves the property" prints 0 '^1,true,ctl,,,strong,' \
    lts-check chain.exp -f 'AG EF <get>true' -e strong --format csv
check "and only there" prints 1 '^1,false' lts-check lossy.aut -f 'G(put -> F get)' -e branching --format csv
check "--strategy flat reduces nothing" prints 0 '^1,true,ctl,,,,4,' \
    lts-check chain.exp -f 'AG EF <get>true' --strategy flat --format csv
check "and excludes -e" refuses 'flat' lts-check chain.exp -f true --strategy flat -e strong

check "CSV has a header" prints 0 '^property,verdict,logic,traces,' lts-check stops.aut rers.txt --format csv
check "one file's properties go by number" equal "$(verdicts stops.aut more.txt --traces maximal)" '1,true 2,false'
check "several files' by stem, in the order of the command line" \
    equal "$(verdicts stops.aut more.txt -f 'G !bad' rers.txt --traces maximal)" \
    'more.1,true more.2,false inline.1,false rers.1,false'
check "two of one name are refused" refuses 'rers\.1' lts-check stops.aut rers.txt rers.txt

names_stay_text() {
    local stem
    for stem in '=a,"b"' +a -a @a; do
        cp rers.txt "./$stem.txt"
        lts-check --format csv cell.aut "./$stem.txt" rers.txt | python3 -c '
import csv, sys
rows = list(csv.reader(sys.stdin))
assert rows[1][0] == chr(39) + sys.argv[1] + ".1" and len({len(row) for row in rows}) == 1, rows' "$stem" || return
    done
}

check "names and notes stay text in CSV" names_stay_text

echo 'stops: G !bad expect false' >met.ltl
echo 'starts: F bad expect false' >missed.ltl
check "a false property that was expected holds" prints 0 '^stops  false .* as expected' lts-check stops.aut met.ltl
check "a true one that was not fails" prints 1 '^starts  true .* but expected false' lts-check stops.aut missed.ltl
check "expectations are summed up" prints 1 '; 1 of 2 expectations met$' lts-check stops.aut met.ltl missed.ltl
check "and have a column" prints 0 '^stops,false,ltl,maximal,false,' lts-check stops.aut met.ltl --format csv

lts-minimize -e branching lossy.aut -o reduced.ltz
lts-relabel --hide get lossy.aut -o hidden.ltz
check "a question that a reduction changes is refused" refuses 'branching' lts-check reduced.ltz -f 'G(put -> F get)'
check "with no header in CSV" refuses 'branching' lts-check reduced.ltz -f 'G(put -> F get)' --format csv
check "--as-is asks all the same" exits 0 lts-check reduced.ltz -f 'G(put -> F get)' --as-is
check "a hidden action is refused" refuses 'get' lts-check hidden.ltz -f 'G !get'
check "others are not" exits 0 lts-check hidden.ltz -f 'AG EF <put>true'

rings huge.exp 15
flat=(lts-check huge.exp --strategy flat -f 'AG EF <a1>true')
check "a product that is never built needs no memory" exits 0 lts-check huge.exp -f 'AG EF <a1>true' --max-memory 32M
check "out of time is unknown" prints 3 '^1  unknown .*time' "${flat[@]}" --timeout 0.1
check "out of memory is unknown" prints 3 '^1  unknown .*memory' "${flat[@]}" --max-memory 16M
check "and is counted" prints 3 '^0 true, 0 false, 1 unknown$' "${flat[@]}" --timeout 0.1

aut again.aut '0 a 0'
check "a formula that stands inside its own fixpoint too is decided" \
    exits 0 lts-check again.aut --logic mcf -f '(nu X . [a]false || <true>(X && <a>true)) && <a>true'

# A set of so many obligations takes three words.
mapfile -t steps < <(seq 0 139 | awk '{ print $1, $1 ? "b" : "a", ($1 + 1) % 140 }')
aut round.aut "${steps[@]}"
later=$(printf 'X %.0s' {1..139})
check "an obligation waits 140 steps" exits 0 lts-check round.aut -f "G(a -> X $later a)"
check "and is then not forgotten" exits 1 lts-check round.aut -f "G(a -> $later a)"
