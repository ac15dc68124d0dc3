#!/usr/bin/env bash
# What a graph remembers, through every kind of step.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"
fixtures

aut both.aut '0 a|b 0'
check "what is left of a multi-action is no evidence of that label" refuses 'hiding' \
    pipeline "lts-relabel --hide a both.aut | lts-check - -f 'G !\"b\"'"

aut dots.aut '0 axb 1' '1 a.b 1'
spelt="<'a.b' || tau> true"
lts-compose -f "$spelt" dots.aut -o dots.ltz
check "a pattern that spells a label matches that alone" exits 1 lts-check dots.aut -f "$spelt"
check "also once the label is hidden" exits 1 lts-check dots.ltz -f "$spelt"

aut three.aut '0 a 1' '1 a|b|c 1'
lts-relabel --hide c three.aut -o three.ltz
check "hiding cannot make a pattern spell a label" refuses 'hiding' lts-check three.ltz -f "<'b|a' || c || tau> true"

aut errors.aut '0 error(1) 0' '1 error(2) 1'
lts-relabel --hide 'error(1)' --rename error=bad errors.aut -o errors.ltz
check "a hidden label follows a renaming" refuses 'bad\(1\)' lts-check errors.ltz -f 'G !bad'
check "and others are admitted" exits 0 lts-check errors.ltz -f 'G !bad(2)'

lts-minimize -e branching lossy.aut -o lossy.ltz
echo '"lossy.ltz" ||| "stops.aut"' >beside.exp
echo 'par using put * _ -> enter, get * _ -> out in "lossy.ltz" || "stops.aut" end par' >vectors.exp
echo 'return svl.load("lossy.ltz")' >loads.lua
check "an operand's reduction is remembered" refuses 'branching' lts-check beside.exp -f 'G(put -> F get)'
check "through vectors" refuses 'branching' lts-check vectors.exp -f 'G(enter -> F out)'
check "through a Lua model" refuses 'branching' lts-check loads.lua -f 'G(put -> F get)'
check "through every tool" refuses 'branching' pipeline \
    "lts-convert lossy.ltz | lts-relabel --cut put | lts-compose | lts-minimize | lts-check - -f 'F get'"

# ask FILE RELATION QUESTION: asks it in Lua about the reduced graph.
ask() {
    echo "print((svl.load('$1'):minimize('$2'):$3))" >ask.lua
    svl-lua ask.lua
}

aut choice.aut '0 a 1' '0 a 2' '2 i 2'
for relation in trace simulation branching weak weak-trace safety tau-star; do
    check "a deadlock is not sought after $relation" refuses 'deadlock may have been changed' \
        ask choice.aut $relation 'deadlock()'
done
for relation in strong divbranching divweak; do
    check "it is after $relation" prints 0 '^true$' ask choice.aut $relation 'deadlock()'
done
check "and a livelock after trace" prints 0 '^true$' ask choice.aut trace 'livelock()'
check "as_is asks all the same" prints 0 '^false$' ask choice.aut trace 'deadlock({ as_is = true })'
aut preempted.aut '0 i 0' '0 rate 1 1'
check "lumping may drop the way to a deadlock" refuses 'lumping' ask preempted.aut strong 'deadlock()'

# replay FILE STEP OPTIONS LINE...: replays the lines of SEQ on what the step makes of the file.
replay() {
    printf '%s\n' "${@:4}" >trace.seq
    pipeline "$2 $1 | lts-simulate --replay trace.seq $3"
}

aut spins.aut '0 a 1' '1 i 2' '2 i 1'
check "a replay finds no deadlock that branching made" refuses 'lost the cycles' \
    replay spins.aut 'lts-minimize -e branching' '' '"a"' '<deadlock>'
check "unless it is asked as is" prints 0 deadlock \
    replay spins.aut 'lts-minimize -e branching' --as-is '"a"' '<deadlock>'
check "nor misses one after trace" refuses 'not keep deadlocks' \
    replay choice.aut 'lts-minimize -e trace' '' '"a"' '<deadlock>'
check "divbranching keeps that there is none" exits 1 \
    replay spins.aut 'lts-minimize -e divbranching' '' '"a"' '<deadlock>'
check "but not the internal steps" refuses 'internal steps' \
    replay spins.aut 'lts-minimize -e divbranching' '' '"a"' '"i"'
check "nor their absence" refuses 'internal steps' replay spins.aut 'lts-minimize -e divbranching' --exact '"a"'
check "which trace does" exits 0 replay spins.aut 'lts-minimize -e trace' '' '"a"' '"i"'
check "visible steps replay after any relation" exits 0 replay spins.aut 'lts-minimize -e weak-trace' '' '"a"'
check "but not after lumping" refuses lumping replay preempted.aut lts-minimize '' '"rate 1"'
echo '"spins.aut" ||| "spins.aut"' >spins.exp
check "a hidden label replays in a network" exits 0 replay spins.exp 'lts-relabel --hide a' '' '"a"'
check "and is refused in its product" refuses 'hiding of "a"' replay spins.exp 'lts-compose --hide a' '' '"a"'

# proves PROTOCOL: whether it holds of a reduced system that does go and then a hidden link for ever.
proves() {
    echo "local system, goal = svl.load('links.exp'):minimize(), $1
        print((system:prove(goal, { { part = 1, guarantee = goal } })))" >ask.lua
    svl-lua ask.lua
}

aut links.aut '0 go 1' '1 link 1' && aut link.aut '0 link 1' && aut go.aut '0 go 1'
echo 'hide link in "links.aut"' >links.exp
check "no protocol is proved of forgotten labels" refuses 'if "link" was hidden' proves 'svl.load("link.aut")'
check "also by a pattern" refuses 'if "l.*" was hidden' proves '{ svl.load("go.aut"), sync = { "go", "l.*" } }'
check "one of visible steps is" prints 0 '^true$' proves 'svl.load("go.aut")'
check "by a pattern too" prints 0 '^true$' proves '{ svl.load("go.aut"), sync = "g." }'
