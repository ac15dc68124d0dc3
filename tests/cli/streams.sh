#!/usr/bin/env bash
# Pipes, terminals, files, budgets and threads.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixtures
rings small.exp 7
rings huge.exp 15

check "a missing model is standard input" makes 2 2 pipeline 'lts-minimize -e branching <cell.aut'
check "so is -" makes 2 2 pipeline 'lts-convert cell.aut | lts-minimize -e branching - -o -'
check "standard input is read once" refuses 'only once' lts-compare - -
check "also by lts-check" refuses 'only once' lts-check - -
check "properties may be standard input" prints 0 '^1 true' pipeline "printf '#1:\nG !bad\n' | lts-check stops.aut -"
check "a missing file is named" refuses 'absent\.aut' lts-info absent.aut

check "a terminal is not waited for" prints 2 'standard input is a terminal' on_terminal lts-info
check "a terminal gets .aut" prints 0 '^des \(0, ?3, ?3\)' on_terminal 'lts-convert cell.aut'
check "a pipe gets .ltz" pipeline 'lts-convert cell.aut -o cell.ltz && lts-convert cell.aut | cmp - cell.ltz'
check "a terminal shows progress" prints 2 $'\e\\[K' on_terminal 'lts-compose -o huge.ltz --timeout 1.6 -j 1 huge.exp'

one_message() {
    refuses "$@" && equal "$(wc -l <"$err")" 1
}

check "other streams show none, and time runs out" one_message 'out of time' lts-compose -o huge.ltz --timeout 1.3 huge.exp

for command in lts-{convert,minimize,compose,relabel,generate,info} 'lts-convert --to aut' 'lts-compare cell.aut' \
    'lts-check -f "AG true"'; do
    check "$command fails on a full standard output" one_message 'standard output' pipeline "$command cell.aut >/dev/full"
done

# The command fails with the message, and changes nothing in the folder `results`.
leaves_nothing() {
    rm -rf results && mkdir results && echo old >results/old.aut &&
        refuses "$@" -o results/new.aut && refuses "$@" -o results/old.aut &&
        equal "$(ls -A results) $(cat results/old.aut)" "old.aut old"
}

with_small_files() {
    (ulimit -f 8 && "$@")
}

printf 'des (0, 2, 2)\n(0, a, 1)\n(1, b, 7)\n' >bad.aut
check "bad input names file and line, and leaves no output" leaves_nothing 'bad\.aut:3' lts-minimize bad.aut
check "nor does the memory budget" leaves_nothing 'max-memory' lts-compose --max-memory 8M huge.exp
check "nor the time budget" leaves_nothing 'out of time' lts-compose --timeout 0.05 huge.exp
check "nor a write that fails half way" leaves_nothing 'results/' with_small_files lts-compose small.exp
check "a missing folder is named" refuses 'absent/' lts-convert cell.aut -o absent/cell.aut
check "the output's extension is checked before the work" refuses 'cell\.xyz' lts-minimize absent.aut -o cell.xyz
check "and so is --to" refuses 'xyz' lts-minimize absent.aut --to xyz
check "a file may be replaced by its own quotient" makes 2 2 \
    pipeline 'cp cell.aut own.aut && lts-minimize -e branching own.aut -o own.aut && cat own.aut'

# Each of several beginnings of a stream is refused.
cut_short() {
    local size length
    lts-compose small.exp --to "$1" >whole && size=$(wc -c <whole) || return
    for length in 0 3 20 $((size / 2)) $((size - 2)); do
        head -c "$length" whole >part
        refuses . lts-minimize <part || return
    done
}

check "half an .ltz stream is refused" cut_short ltz
check "half an .aut stream is refused" cut_short aut
check "a dead upstream fails the next tool" exits 2 bash -c 'lts-convert absent.aut | lts-check - -f "G !bad"'

same_for_any_threads() {
    local threads
    "$@" -j 1 >one || return
    for threads in 2 3 8; do
        "$@" -j "$threads" | cmp - one || return
    done
}

lts-compose --hide 'a.|b[12]' small.exp -o product.ltz
check "a product's bytes do not depend on -j" same_for_any_threads lts-compose small.exp
check "nor its text" same_for_any_threads lts-compose small.exp --to aut
check "nor its compressed text" same_for_any_threads lts-compose small.exp --to aut.gz
for relation in strong branching divbranching 'sharp --strong c1'; do
    read -ra options <<<"-e $relation"
    check "nor a quotient modulo $relation" same_for_any_threads lts-minimize "${options[@]}" product.ltz
    check "nor a composition modulo $relation" same_for_any_threads lts-compose --hide 'a.|b[12]' "${options[@]}" small.exp
done
check "nor verdicts" same_for_any_threads verdicts small.exp -f 'AG EF <a1>true' -f 'AG [a1][a1]false' -f 'G !z' \
    -f 'G(a1 -> (!a1 W b1))'

mkfifo stalled unopened
exec 3<>stalled
check "--timeout ends the wait for a silent pipe" one_message 'out of time' timeout 20 lts-info --timeout 0.05 stalled
check "and for one that stops half way" one_message 'out of time' \
    pipeline 'echo "des (0,1,2)" >&3; timeout 20 lts-info --timeout 0.05 stalled'
check "and for one that nobody opens" one_message 'out of time' timeout 20 lts-info --timeout 0.05 unopened
check "and for one that nobody reads" one_message 'out of time' \
    timeout 20 lts-compose --timeout 0.2 small.exp --to aut -o stalled
exec 3>&-
check "a slow upstream does not use up the time of a property" prints 0 '^1 +true' \
    pipeline '(sleep 0.6; cat cell.aut) | lts-check - --timeout 0.5 -f "AG true"'

echo 'string.rep("a", 60):find(string.rep("a*", 30) .. "b")' >stuck.lua
check "one signal ends a script that cannot notice it" exits 143 timeout --preserve-status -k 20 0.2 svl-lua stuck.lua

check "a warning for a closed stream stays out of the output" makes 3 3 \
    pipeline 'lts-convert cell.aut --tau tau -o closed.aut 2>&- && cat closed.aut'
check "a closed standard output is an error" one_message 'standard output' pipeline 'lts-convert cell.aut >&-'
check "the output's folder is checked before the work" refuses 'absent/' lts-minimize bad.aut -o absent/cell.aut
check "a terminal gets nothing binary" prints 2 'ltz is binary' on_terminal 'lts-convert cell.aut --to ltz'
for path in /dev/stdout '>(cat)'; do
    check "a network goes to $path" prints 0 '^kind +network' pipeline "lts-generate --network chain.exp -o $path | lts-info"
done
