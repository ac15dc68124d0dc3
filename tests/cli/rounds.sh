#!/usr/bin/env bash
# The rounds of the default strategy, on a network that none of them can search within the memory.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

needs_data "the rounds"
tight=(lts-check "$data/frontier/tangle40/network.exp" -f 'AG(<true>true | [true][true]false)' --max-memory 1M --timeout 200)

check "a table of bits that cannot grow ends the rounds" prints 3 '^1  unknown .*out of memory' "${tight[@]}"
check "a strategy that drops out while reducing is explained" prints 3 'round 2, on-the-fly' "${tight[@]}" --explain
