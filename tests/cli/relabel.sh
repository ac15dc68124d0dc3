#!/usr/bin/env bash
# lts-relabel, and the same options of lts-compose.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixtures
aut fan.aut '0 a 1' '0 b 2' '0 c 3' '3 d 4'
aut data.aut '0 put !1 1' '0 put(2) 1' '0 output 1' '0 x=1 1' '1 i 0'

# gives LABELS ARGUMENT...: the labels of the result's transitions, sorted.
gives() {
    exits 0 "$tool" --to aut "${@:2}" &&
        equal "$(sed -E '1d; s/^[^,]*, *"?//; s/"?, *[0-9]+\)$//' "$out" | LC_ALL=C sort | paste -sd ' ')" "$1"
}

for tool in lts-relabel lts-compose; do
    check "$tool --hide" gives 'b c i i' fan.aut --hide a --hide d
    check "$tool --keep is a union" gives 'a d i i' fan.aut --keep a --hide b --keep d
    check "$tool --cut drops what it made unreachable" makes 3 2 "$tool" fan.aut --cut c
    check "$tool --cut wins over an earlier --keep" gives 'a i' fan.aut --keep a --cut c
    check "$tool --hide wins over --keep" gives 'b i i i' fan.aut --keep 'a|b' --hide a
    check "$tool --rename swaps" gives 'a b c' fan.aut --rename a=d --rename d=a --cut d
    check "$tool: a pattern after --rename sees the new name" gives 'i i i z' fan.aut --rename a=z --keep z
    check "$tool: one before it sees the old" gives 'a c d i' fan.aut --hide b --rename b=z
    check "$tool drops duplicates" gives 'i i' data.aut --hide '.*'
    check "$tool refuses --keep around --rename" refuses 'both before and after' \
        "$tool" fan.aut --keep a --rename a=z --keep b
    check "$tool remembers what it hid" prints 0 '"hidden": \["a"\]' pipeline "$tool fan.aut --hide a | lts-info --json"
done

tool=lts-relabel
check "a pattern matches whole gates" gives 'i output x=1' data.aut --cut put
check "or a label that it equals" gives 'i output put !1 x=1' data.aut --cut 'put(2)'
check "no wildcard cuts the internal action" gives 'i' <(printf 'des (0,2,2)\n(0,i,1)\n(1,a,0)\n') --cut '.*'
check "renaming a gate keeps its offers" gives 'i in !1 in(2) output x=1' data.aut --rename put=in
check "a replacement may use groups" gives 'c d xa xb' fan.aut --rename '(a|b)=x\1'
check "both sides may hold =" gives 'i y=2' data.aut --cut '.*put' --rename 'x\=1=y=2'
for rule in a a= =b; do
    check "--rename $rule is refused" refuses 'PATTERN=TEXT' lts-relabel absent.aut --rename "$rule"
done
check "a pattern that matches nothing is reported with the nearest label" warns 'warning: .*gett.*get' \
    lts-relabel cell.aut --hide gett
check "a broken pattern is refused" refuses 'a\(' lts-relabel cell.aut --hide 'a('
check "an LTS stays an LTS" equal "$(lts-relabel cell.aut --hide put | facts kind)" '"lts"'
check "a network stays a network" equal "$(lts-relabel chain.exp --hide link | facts kind)" '"network"'
check "hidden labels still synchronize" makes 4 5 pipeline 'lts-relabel chain.exp --hide link | lts-compose'

aut twice.aut '0 ab 1' '1 c 0'
for pattern in '(a?|b?){22}*' '((a|)(b|)){11,}' 'a????????++++'; do
    check "the idle loop $pattern is refused" refuses 'can match nothing' lts-relabel --hide "$pattern" twice.aut
done
for pattern in '(a?|b?)*' '(a?b?){22}' '((a?|c?){22}b)*'; do
    check "but not $pattern" makes 1 1 lts-compose --hide "$pattern" -e branching twice.aut
done
