#!/usr/bin/env bash
# Submits a campaign as a Slurm job array, and a job that merges its reports. With --wait among the options, it waits
# for the merge, prints it, and exits with the campaign's status.
#
#     slurm.sh SHARDS FOLDER [OPTION OF sbatch...] -- ARGUMENT OF lts-campaign...
set -u
# shellcheck source=examples/cluster/common.sh
. "$(dirname "$(readlink -f "$0")")/common.sh"

read_command_line "$@"
command -v sbatch >/dev/null || fail "sbatch is not on PATH"
prepare_run

wait=() common=()
for option in "${options[@]}"; do
    case $option in
    -W | --wait) wait=(--wait) ;;
    *) common+=("$option") ;;
    esac
done

# Slurm reads the whole path of a log as a pattern. A backslash in it turns the other escape off.
case $run in
*\\*) logs=${run//\\/\\\\} ;;
*) logs=${run//%/%%} ;;
esac

submit() {
    sbatch --job-name=lts-campaign "${common[@]}" --parsable --chdir="$run" "$@"
}

# Slurm counts memory in megabytes, and 0 is the whole node's. An eighth is left for what the budget does not count.
array=$(
    submit --array="1-$shards" --output="$logs/slurm.log" --open-mode=append <<'END'
#!/usr/bin/env bash
exec >"shard-$SLURM_ARRAY_TASK_ID.log" 2>&1
cores=${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}
megabytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * cores))}
((megabytes > 0)) && memory=$((megabytes * 7 / 8))M || memory=
exec ./shard "$SLURM_ARRAY_TASK_ID" "$((cores < 256 ? cores : 256))" "$memory"
END
) || fail "the shards were not submitted"
array=${array%%;*}
echo "${0##*/}: the shards are job $array, and their logs and reports go to $run" >&2

# A shard that finds a false property exits 1, and one that fails must be reported, so the merge follows any end.
merge=$(submit --dependency="afterany:$array" --cpus-per-task=1 --output="$logs/merge.log" "${wait[@]}" "$run/merge")
[ -n "$merge" ] || fail "the merge was not submitted; when job $array has ended, run $run/merge"
((${#wait[@]} > 0)) || exit 0

# The status of sbatch is 1 for a job that was killed, which would read as a false property.
[ -s "$run/status" ] || fail "the merge, job ${merge%%;*}, did not finish; run $run/merge"
cat "$run/merge.log"
exit "$(<"$run/status")"
