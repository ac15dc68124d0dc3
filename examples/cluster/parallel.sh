#!/usr/bin/env bash
# Runs a campaign in shards under GNU parallel, merges their reports, and exits with the campaign's status.
#
#     parallel.sh SHARDS FOLDER [OPTION OF parallel...] -- ARGUMENT OF lts-campaign...
set -u
# shellcheck source=examples/cluster/common.sh
. "$(dirname "$(readlink -f "$0")")/common.sh"

read_command_line "$@"
command -v parallel >/dev/null || fail "GNU parallel is not on PATH"
prepare_run

# GNU parallel starts a job for each core, so a shard takes one thread unless the arguments say otherwise. It quotes
# what replaces {1}, except in a command's first word. Its status counts a false property as a failure, so it is unused.
parallel "${options[@]}" --null 'exec {1}/shard {2} 1 >{1}/shard-{2}.log 2>&1' \
    ::: "$run" :::: <(seq "$shards" | tr '\n' '\0')

"$run/merge"
status=$?
((status != 2)) || echo "${0##*/}: the shards' logs are in $run" >&2
exit "$status"
