# shellcheck shell=bash
# The harness of the command-line tests. A test file is a bash script that sources this file and then states its cases:
#
#     # shellcheck source=tests/cli/lib.sh
#     . "$(dirname "$0")/lib.sh"
#     check "a graph equals itself" exits 0 lts-compare a.aut a.aut
#
# It runs in an empty scratch folder, with the tools on PATH and nothing on standard input. Each case prints one line
# that starts with `ok`, `FAILED` or `skipped`, and the file exits 1 if a case failed.

set -u -o pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
data=$root/../shared/data
PATH=${HONE_BIN:-$root/build/bin}:$PATH
scratch=$(mktemp -d)
failures=0

finish() {
    local status=$?
    rm -rf "$scratch"
    exit $((status ? status : failures > 0))
}
trap finish EXIT

mkdir "$scratch/work"
cd "$scratch/work" || exit 2
exec </dev/null

# What the last command under `exits` printed.
out=$scratch/out
err=$scratch/err

# check NAME COMMAND...: one case, which passes if the command or function succeeds. What it prints is shown otherwise.
check() {
    local name=$1
    shift
    if ("$@") >"$scratch/log" 2>&1; then
        echo "ok $name"
    else
        echo "FAILED $name"
        head -n 40 "$scratch/log" | sed 's/^/    /'
        failures=$((failures + 1))
    fi
}

# skip NAME REASON
skip() {
    echo "skipped $1: $2"
}

# needs_data NAME: skips the rest of the file without the reference data, which is in $data.
needs_data() {
    [ -d "$data" ] && return
    skip "$1" "the reference data is not in ../shared/data"
    exit 0
}

# Whether the tools were built with a sanitizer.
sanitized() {
    grep -qa '__[at]san_init' "$(command -v lts-check)"
}

# needs_speed NAME: skips the rest of the file under a sanitizer.
needs_speed() {
    sanitized || return 0
    skip "$1" "a sanitizer makes it take minutes"
    exit 0
}

# exits CODE COMMAND...
exits() {
    local wanted=$1 status=0
    shift
    "$@" >"$out" 2>"$err" || status=$?
    [ "$status" = "$wanted" ] && return
    echo "exit $status, not $wanted: $*"
    head -n 15 "$err" "$out" | cat -v
    return 1
}

# has FILE REGEX: some line matches the extended regular expression.
has() {
    grep -Eq -e "$2" "$1" && return
    echo "no line matches $2 in:"
    head -n 15 "$1" | cat -v
    return 1
}

# equal FOUND WANTED
equal() {
    [ "$1" = "$2" ] && return
    printf 'found:  %s\nwanted: %s\n' "$1" "$2"
    return 1
}

# prints CODE REGEX COMMAND...: it exits so, and a line of its standard output matches.
prints() {
    exits "$1" "${@:3}" && has "$out" "$2"
}

# warns REGEX COMMAND...: it exits 0, and a line of its standard error matches.
warns() {
    exits 0 "${@:2}" && has "$err" "$1"
}

# refuses REGEX COMMAND...: it exits 2 with a message that matches, and no result.
refuses() {
    exits 2 "${@:2}" && has "$err" "$1" && equal "$(cat -v "$out")" ""
}

# pipeline TEXT: runs a line of shell, which fails with the last of its commands that fails.
pipeline() {
    bash -o pipefail -c "$1"
}

# facts KEY...: the values that `lts-info --json` gives for the LTS on standard input, on one line.
facts() {
    local json key values=()
    json=$(lts-info --json) || return
    for key; do
        values+=("$(sed -n "s/^  \"$key\": \([^,]*\),\{0,1\}$/\1/p" <<<"$json")")
    done
    echo "${values[*]}"
}

# makes STATES TRANSITIONS COMMAND...: it exits 0, and prints an LTS of that size.
makes() {
    exits 0 "${@:3}" && equal "$(facts states transitions <"$out")" "$1 $2"
}

# aut FILE 'SOURCE LABEL TARGET'...: writes a graph whose initial state is 0.
aut() {
    local file=$1
    shift
    printf '%s\n' "$@" | awk '
        {
            label = $0
            sub(/^[0-9]+ /, "", label)
            sub(/ [0-9]+$/, "", label)
            edges = edges "(" $1 ", \"" label "\", " $NF ")\n"
            if ($1 > last) last = $1
            if ($NF > last) last = $NF
        }
        END { printf "des (0, %d, %d)\n%s", NR, last + 1, edges }' >"$file"
}

# repeated COUNT TEXT: in the text, up to two %d stand for the number of the copy.
repeated() {
    awk -v count="$1" -v text="$2" 'BEGIN { for (i = 1; i <= count; i++) printf text, i, i }'
}

# The small models that several test files use.
fixtures() {
    aut cell.aut '0 put 1' '1 i 2' '2 get 0'
    aut buffer.aut '0 put 1' '1 get 0'
    aut lossy.aut '0 put 1' '1 i 1' '1 get 0'
    aut stops.aut '0 bad 1'
    aut left.aut '0 put 1' '1 link 0'
    aut right.aut '0 link 1' '1 get 0'
    echo 'par link in "left.aut" || "right.aut" end par' >chain.exp
}

# rings FILE COUNT: a network of that many independent rings of four states, whose product no relation reduces.
rings() {
    local i operands=
    for ((i = 1; i <= $2; i++)); do
        aut "ring$i.aut" "0 a$i 1" "1 b$i 2" "2 c$i 3" "3 d$i 0"
        operands+="${operands:+ ||| }\"ring$i.aut\""
    done
    echo "$operands" >"$1"
}

# verdicts ARGUMENT...: the rows `property,verdict` that lts-check prints, on one line.
verdicts() {
    { lts-check --format csv "$@" || [ $? != 2 ]; } | tail -n +2 | cut -d, -f1,2 | paste -sd ' '
}

# on_terminal TEXT: runs a line of shell with a terminal for all three streams, and prints what appears there.
on_terminal() {
    python3 -c 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(["bash", "-c", sys.argv[1]])))' "$1"
}
