#!/usr/bin/env bash
# Counts and verdicts for products that cannot be enumerated.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

table=$root/examples/philosophers/table.lua

counts() {
    local wanted=$1
    shift
    exits 0 lts-info --count --json "$@" &&
        equal "$(python3 -c 'import json, sys; print(repr(json.load(sys.stdin)["states"]))' <"$out")" "$wanted"
}

for seats in 3 40 1000; do
    for lefty in true false; do
        check "$seats philosophers, lefty=$lefty" \
            counts "$(python3 "$root/tests/cli/philosophers.py" $seats $lefty)" "$table" n=$seats lefty=$lefty
    done
done

rings rings.exp 3000
check "3000 rings" counts "$(python3 -c 'print(4 ** 3000)')" rings.exp

rings few.exp 31
rings more.exp 32
echo 'print(math.type(svl.load("few.exp"):states()), type(svl.load("more.exp"):states()), svl.load("more.exp"):states())' >count.lua
check "Lua gets digits past its integers" prints 0 '^integer.string.18446744073709551616$' svl-lua count.lua

check "a proof" prints 0 'true .*symbolic' lts-check "$table" n=100 -f 'AG <true>true' --strategy symbolic
check "a run to a deadlock" prints 1 'deadlock: nothing can move' \
    lts-check "$table" n=20 lefty=false -f 'AG <true>true' --strategy symbolic
check "LTL stays unknown" prints 3 'do not decide LTL' lts-check "$table" -f 'G F eat' --strategy symbolic

needs_data "counts of the reference data"
while read -r name states; do
    check "the count of $name" counts "$states" "$data/$name/network.exp"
done <<'END'
rers/2016-101 9
rers/2016-102 72
rers/2016-103 804
rers/2016-104 5426
rers/2016-105 111510
rers/2017-101 5915
rers/2017-102 238504
rers/2019-101 12550
ladder/p08 77512
ladder/p12 76130173
ladder/p16 19277454357
ladder/p20 267622791543
ladder/p34 45438258402188387879
products/tangle10 3549666
frontier/rers2020-103 64657620
END

agrees() {
    exits 1 lts-check "$1/network.exp" "$1/ctl-properties.txt" --strategy symbolic --format csv &&
        equal "$(tail -n +2 "$out" | cut -d, -f1,2)" "$(tr -d '\r' <"$1/expected.csv" | sed -n 's/^ctl,//p' | cut -d, -f1,2)"
}

for name in rers/2019-101 ladder/p08 ladder/p16; do
    check "the CTL of $name" agrees "$data/$name"
done

tangle=$data/frontier/tangle40/network.exp
check "a count heeds the time" refuses 'out of time' lts-info --count --timeout 0.3 "$tangle"
check "a count heeds the memory" refuses 'out of memory' lts-info --count --max-memory 12M "$tangle"
