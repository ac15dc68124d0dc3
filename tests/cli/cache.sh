#!/usr/bin/env bash
# The cache on disk, as the tools use it.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixtures
rings rings.exp 6
tickets=$root/examples/tickets
echo "return svl.load([[$tickets/sale.lua]], { customers = 8, agents = 5 })" >sale.lua

# A report without its times, and without what it says of the cache.
report() {
    { lts-check "$@" || [ $? = 1 ]; } | sed -E 's/ +[0-9]+\.[0-9]{3} s//; s/   cached//; s/; [0-9]+ from the cache//'
}

# hits COUNT ARGUMENT...
hits() {
    lts-check "${@:2}" >"$out" 2>"$err"
    equal "$(grep -c '   cached' "$out")" "$1"
}

entries() {
    find "$1/hone-entries" -type f -name '*.hone'
}

reports_the_same() {
    rm -rf same
    report "$@" | sort >wanted && report --cache same "$@" | sort | diff wanted - &&
        report --cache same "$@" | sort | diff wanted - &&
        { lts-check --cache same "$@" || true; } | grep 'from the cache'
}

check "a hit has the same trace and explanation" reports_the_same chain.exp -f 'G !get' --explain
check "so has a lone refutation" reports_the_same chain.exp -f 'G !get' -f 'EF <get>true' --explain
check "a hit has the same notes" reports_the_same chain.exp -f 'AG [gett]false' -f 'G(none -> F get)'
check "renamings are kept" reports_the_same sale.lua "$tickets/sale.props"

names_what_is_there() {
    local twins=(--cache names --strategy symmetry twins.exp)
    aut twin1.aut '0 a1 1' '1 b1 0' && aut twin2.aut '0 a2 1' '1 b2 0' && aut twin3.aut '0 a3 1' '1 b3 0'
    echo '"twin1.aut" ||| "twin2.aut" ||| "twin3.aut"' >twins.exp
    printf '%s: %s\n' one 'AG EF <a1>true' two 'AG EF <a2>true' >both.props
    sed 's/one/first/' both.props >renamed.props
    prints 0 'as one' lts-check "${twins[@]}" both.props && hits 2 "${twins[@]}" both.props && has "$out" 'as one' &&
        hits 1 "${twins[@]}" renamed.props && ! grep 'as one' "$out"
}
check "a note names no property that is gone" names_what_is_there

misses_after() {
    rm -rf options
    hits 0 --cache options chain.exp -f 'G F put' && hits 0 --cache options chain.exp -f 'G F put' "$@" &&
        hits 1 --cache options chain.exp -f 'G F put' "$@" && hits 1 --cache options chain.exp -f 'G F put' --timeout 50
}
for option in --as-is --strategy=walk --equivalence=strong --traces=infinite --explain --show=all; do
    check "$option is a miss" misses_after "$option"
done

sees_tau() {
    exits 0 lts-check --cache tau cell.aut -f 'EF <tau>true' && exits 1 lts-check --cache tau cell.aut -f 'EF <tau>true' --tau=x
}
check "so is another internal action" sees_tau

sees_the_kind_of_fairness() {
    aut flickers.aut '0 tick 1' '1 tick 0' '0 get 0'
    exits 0 lts-check --cache fairness flickers.aut -f 'G F get assuming strong get' &&
        exits 1 lts-check --cache fairness flickers.aut -f 'G F get assuming weak get'
}
check "and weak fairness in place of strong" sees_the_kind_of_fairness

sees_a_library() {
    echo 'library steps.mcl end_library STEP ()' >uses.mcl
    echo 'macro STEP () = <"put">true end_macro' >steps.mcl
    exits 0 lts-check --cache library chain.exp uses.mcl && sed -i s/put/get/ steps.mcl &&
        exits 1 lts-check --cache library chain.exp uses.mcl
}
check "and a changed library" sees_a_library

# ring FILE LENGTH FIRST OTHERS
ring() {
    local state steps=("0 $3 1")
    for ((state = 1; state < $2; state++)); do
        steps+=("$state $4 $(((state + 1) % $2))")
    done
    aut "$1" "${steps[@]}"
}

sees_the_last_rules() {
    local question=(--cache rules --strategy measured --show none -f '<a><c>true & EF <b><d>true')
    ring x.aut 70 a c && ring y.aut 71 b d
    echo 'par using a * _ -> a, _ * b -> b, c * _ -> c, _ * d -> d in "x.aut" || "y.aut" end par' >straight.exp
    sed 's/a \* _ -> a, _ \* b -> b/_ * b -> a, a * _ -> b/' straight.exp >crossed.exp
    exits 0 lts-check "${question[@]}" straight.exp && exits 1 lts-check "${question[@]}" crossed.exp
}
check "the same parts under other rules have their own verdict" sees_the_last_rules

still_refuses() {
    lts-compose --hide get -e branching chain.exp -o hidden.ltz && exits 1 lts-check --cache refusal --as-is hidden.ltz -f 'EF <get>true' &&
        refuses 'may have been changed' lts-check --cache refusal hidden.ltz -f 'EF <get>true'
}
check "a refusal still comes" still_refuses

keeps_no_unknown() {
    exits 3 lts-check --cache unknown rings.exp -f 'AG EF <a1>true' --strategy flat --timeout 0.000001 && equal "$(entries unknown)" ""
}
check "unknown is not kept" keeps_no_unknown

writes_the_same() {
    lts-minimize -e strong rings.exp >wanted.aut && lts-minimize -e strong rings.exp --cache graphs | cmp - wanted.aut &&
        warns 'compose: cached' lts-minimize -e strong rings.exp --cache graphs --stats && cmp "$out" wanted.aut &&
        entries graphs | xargs truncate -s -1 && lts-minimize -e strong rings.exp --cache graphs | cmp - wanted.aut &&
        warns 'compose: cached' lts-compose -e strong rings.exp --cache graphs --stats &&
        exits 0 lts-compare -e strong rings.exp wanted.aut --cache graphs
}
check "a quotient is the same, and is repaired" writes_the_same

shares() {
    local run
    report sale.lua "$tickets/sale.props" | grep -oE '^[^ ]+ +(true|false)' | sort >wanted
    for run in 1 2 3; do
        report --cache shared --cache-size 64K sale.lua "$tickets/sale.props" >"run$run" 2>"err$run" &
    done
    wait
    for run in 1 2 3; do
        grep -oE '^[^ ]+ +(true|false)' "run$run" | sort | diff wanted - && equal "$(cat "err$run")" "" || return
    done
}
check "processes share a cache that is too small" shares

tidies() {
    local own others=(small/notes small/hone-entries/notes.hone small/hone-unfinished/notes)
    own=small/hone-unfinished/$(printf '%064d' 0).hone
    exits 0 lts-check --cache small sale.lua "$tickets/sale.props" && (($(entries small | wc -l) > 8)) &&
        touch -d yesterday "$own" "${others[@]}" && touch "${own/0./1.}" &&
        exits 0 lts-check --cache small --cache-size 16K chain.exp -f true &&
        ls "${others[@]}" "${own/0./1.}" && [ ! -e "$own" ] && (($(entries small | wc -l) <= 5))
}
check "a lower limit and strays cost only the cache's own files" tidies

warns_once() {
    mkdir blocked && touch blocked/hone-unfinished &&
        warns 'blocked: cannot write to the cache' lts-check --cache blocked chain.exp -f true -f 'EF <get>true' &&
        equal "$(wc -l <"$err")" 1
}
check "a cache that cannot be written warns once" warns_once
check "a folder that cannot be made is an error" refuses 'cell.aut/cache: cannot make' lts-check --cache cell.aut/cache chain.exp -f true
check "a size needs a cache" refuses 'needs --cache' lts-check --cache-size 1G chain.exp -f true

needs_data "the cache after a change"

survives_a_change() {
    local tree=(tree/network.exp tree/ltl-properties.txt)
    cp -r --no-preserve=mode "$data/frontier/tree70" tree && verdicts --cache trees "${tree[@]}" >before &&
        sed -i '2s/, [0-9]*)/, 0)/' tree/c5.aut &&
        equal "$(verdicts --cache trees "${tree[@]}" | xargs -n1 | sort)" "$(verdicts "${tree[@]}" | xargs -n1 | sort)"
}
check "tree70 has the right verdicts after a change" survives_a_change
