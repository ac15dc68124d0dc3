#!/usr/bin/env bash
# The examples at their smallest and at large sizes, from another working directory.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

examples=$root/examples

# verifies NAME [PARAMETER...]: every property passes, and none because of an action that never happens.
verifies() {
    svl-lua "$examples/$1/verify.lua" "${@:2}" >report 2>&1 &&
        grep -q ' passed, 0 failed$' report && ! grep 'no action matches' report
}

starts_in_order() {
    {
        echo 'des (0,100,100)'
        for task in {1..100}; do echo "($((task - 1)),\"start($task)\",$((task % 100)))"; done
    } >in-order.aut
    lts-compose --keep start -e divbranching "$examples/scheduler/scheduler.lua" n=100 "$@" |
        lts-compare -e divbranching - in-order.aut
}

no_deadlock() {
    lts-check "$examples/philosophers/table.lua" "$@" -f 'AG <true>true'
}

readme_works() {
    sed -n '/^.\{3\}sh$/,/^.\{3\}$/{/^[`]/!p}' "$examples/$1/README.md" >commands
    [ -s commands ] && bash -e -o pipefail commands
}

check "100 cyclers start their tasks in order" prints 0 '^true' starts_in_order
check "hasty ones do not" prints 1 '^false' starts_in_order hasty=true
check "1,000 philosophers, one left-handed, have no deadlock" prints 0 '^1  true' no_deadlock n=1000
check "100 right-handed ones take 100 forks to theirs" prints 1 '^ +100  take\(' no_deadlock n=100 lefty=false

for sizes in "bus n=2" "bus n=60" controller "controller method=compositional" \
    "brp chunks=2 retries=0" "brp chunks=5 retries=3" "peterson n=2" "philosophers n=3" "philosophers n=100" \
    "scheduler n=2" "scheduler n=100" "leader stations=2" "leader stations=7 seed=2" "challenge workers=1" \
    "challenge workers=40 seed=2 questions=500" "tickets customers=1" "tickets customers=3 agents=1 tickets=1"; do
    read -ra words <<<"$sizes"
    check "verify.lua of $sizes" verifies "${words[@]}"
done

ln -s "$examples" .
for name in brp bus challenge controller leader peterson philosophers scheduler tickets; do
    check "the commands in the README of $name work" readme_works "$name"
done
