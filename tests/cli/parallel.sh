#!/usr/bin/env bash
# A campaign under GNU parallel.
# shellcheck source=tests/cli/shards.bash
. "$(dirname "$0")/shards.bash"

if ! parallel --version 2>/dev/null | grep -q '^GNU parallel'; then
    skip "GNU parallel" "it needs Debian's parallel"
    exit 0
fi
export PARALLEL_HOME=$scratch
unset PARALLEL

launch() {
    "$cluster/parallel.sh" 4 "$results" --jobs 2 -- "$@"
}

own_options_win() {
    exits 0 launch "$cluster/campaign.lua" -j2 --cache=elsewhere && [ -d elsewhere ]
}

readme_works() {
    ln -s "$root/examples" .
    grep -E '^(lts-campaign|examples/cluster/parallel.sh 4) ' "$cluster/README.md" >commands && bash -e commands
}

check_launcher
check "the arguments win over the script's defaults" own_options_win
check "no shard at all is an error" refuses 'all 4 shards are missing' launch nowhere.lua
check "one report for all shards is refused" refuses 'report' launch "$cluster/campaign.lua" --report all.json
check "so is a command line without a campaign" refuses usage "$cluster/parallel.sh" 4 folder --jobs 2
check "the commands in the README work" readme_works
