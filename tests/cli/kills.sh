#!/usr/bin/env bash
# A campaign that is killed, interrupted, or finds its cache damaged. SEED chooses other moments.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

needs_data "killed campaigns"

campaigns() {
    python3 "$root/tests/cli/campaigns.py" "$1" "$data"
}

check "killed at 20 random moments, it ends with the right verdicts" campaigns kills
check "so it does after cache files are truncated, overwritten or swapped" campaigns damage
check "killed as it writes its reports, it leaves none in part" campaigns reports
check "Ctrl-C prints what is known, and a rerun goes on from there" campaigns interrupt
check "on a terminal, results appear under a progress line that leaves no trace" campaigns terminal
