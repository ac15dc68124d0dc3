#!/usr/bin/env bash
# The strategies that search, on networks that reduction leaves in several parts.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# After a, a long row of hidden steps commutes with b.
aut starter.aut '0 a 1' '1 h 1'
aut beside.aut '0 b 0'
awk 'BEGIN { print "des (0,20000,20001)"; for (i = 0; i < 20000; i++) print "(" i ",h," i + 1 ")" }' >row.aut
echo 'hide h in ("starter.aut" |[h]| "row.aut") ||| "beside.aut"' >eager.exp

takes_b_at_once() {
    exits 1 lts-check eager.exp --strategy confluence -f 'AG [a][b]false' --evidence why &&
        [ "$(grep -o '"[a-z]*"' why/1.aut | paste -sd ' ')" = '"a" "b"' ]
}
check "no skipped step comes between two that the formula wants in a row" takes_b_at_once

needs_data "the rounds under a tight memory limit"
tight=(lts-check "$data/frontier/tangle40/network.exp" -f 'AG(<true>true | [true][true]false)' --max-memory 1M --timeout 200)

check "a table of bits that cannot grow ends the rounds" prints 3 '^1  unknown .*out of memory' "${tight[@]}"
check "a strategy that drops out while reducing is explained" prints 3 'round 2, on-the-fly' "${tight[@]}" --explain
