# shellcheck shell=bash
# What slurm.sh and parallel.sh share. Both take SHARDS FOLDER [OPTION...] -- ARGUMENT...
#
# Each run gets a new folder, so a report of an earlier run cannot stand in for a shard that fails. The commands go
# into two scripts there, so the arguments pass through no scheduler's quoting.

fail() {
    echo "${0##*/}: $1" >&2
    exit 2
}

# Sets shards, folder, options (the scheduler's) and arguments (those of lts-campaign).
read_command_line() {
    local usage="usage: ${0##*/} SHARDS FOLDER [OPTION...] -- SOURCE... [NAME=VALUE...] [OPTION...]"
    [[ $# -ge 4 && $1 =~ ^[1-9][0-9]{0,5}$ && $2 == [!-]* ]] || fail "$usage"
    shards=$1 folder=$2 options=()
    shift 2

    while (($# > 0)) && [ "$1" != -- ]; do
        options+=("$1")
        shift
    done
    (($# > 1)) || fail "$usage"
    arguments=("${@:2}")
    if given --shard || given --report; then
        fail "--shard and --report are set for each shard, and all reports go to $folder"
    fi
}

# given LONG [SHORT]: whether the arguments have this option.
given() {
    local argument
    for argument in "${arguments[@]}"; do
        [[ $argument == "$1" || $argument == "$1="* || $argument == "${2:-$1=}"* ]] && return
    done
    return 1
}

# Sets run to a new folder with two scripts: `shard K THREADS [MEMORY]` and `merge`. The arguments win over both limits.
prepare_run() {
    local tool defaults=
    tool=$(command -v lts-campaign) || fail "lts-campaign is not on PATH"
    [[ $tool == /* ]] || tool=$PWD/$tool
    [[ $folder == /* ]] || folder=$PWD/$folder

    mkdir -p "$folder" || exit 2
    run=$(mktemp -u "$(date +%Y%m%d-%H%M%S)-XXXX")
    mkdir "$folder/$run" && ln -sfnT "$run" "$folder/latest" || exit 2
    run=$folder/$run

    given --cache || defaults+=" --cache ${folder@Q}/cache"
    given --jobs -j || defaults+=" --jobs \"\$2\""
    given --max-memory || defaults+=" \${3:+--max-memory \"\$3\"}"

    cat >"$run/shard" <<END || exit 2
#!/usr/bin/env bash
cd ${PWD@Q} || exit 2
set -x
exec ${tool@Q}$defaults --shard "\$1/$shards" --report ${run@Q}/"shard-\$1.json" ${arguments[*]@Q}
END

    cat >"$run/merge" <<END || exit 2
#!/usr/bin/env bash
cd ${run@Q} || exit 2
shopt -s nullglob
reports=(shard-*.json)
if ((\${#reports[@]} > 0)); then
    ${tool@Q} --merge "\${reports[@]}" --report=report.{txt,csv,json,xml,html}
else
    echo "all $shards shards are missing; see the logs in \$PWD" >&2
    (exit 2)
fi
status=\$?
echo \$status >status
exit \$status
END
    chmod +x "$run/shard" "$run/merge" || exit 2
}
