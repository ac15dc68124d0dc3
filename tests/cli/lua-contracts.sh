#!/bin/bash
# svl-lua: interfaces, obligations, and the strategies by name.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

aut ab.aut '0 a 1' '1 b 0'
aut ba.aut '0 b 1' '1 a 0'
aut bc.aut '0 b 1' '1 c 0'
aut any.aut '0 a 0' '0 b 0'
aut once.aut '0 a 1' '1 b 2'
aut never.aut '1 a 1'
aut spin.aut '0 i 0' '0 z 0'
aut pause.aut '0 i 1' '2 a 2'
aut rate.aut '0 rate 1 0'

# lua TEXT [OPTION...]: runs it as line 3 of a script in which L loads a graph, and S is ab || bc.
lua() {
    printf '%s\n' 'local function L(name) return svl.load(name .. ".aut") end' \
        'local P, Q = L"ab", L"bc"; local S = svl.par(P, Q)' "$1" >s.lua
    svl-lua "${@:2}" s.lua
}

# prove SYSTEM CLAIM OBLIGATIONS
prove() {
    lua "svl.property('p', ($1):prove($2, { $3 }))"
}

check "a wrong interface is named, with the action" refuses 's.lua:3: guess is wrong for .*refuses "a"' \
    lua 'S:restrict(P, { interface = { L"never", name = "guess" } })'
check "its trace ends in the failure" refuses '^ +1 +fail: a ' lua 'S:restrict(P, { interface = L"never" })'
check "hiding does not hide a failure" refuses 'refuses "a"' lua 'S:hide("a|b|c"):restrict(P, { interface = L"never" })'
check "nor does a label of that name" refuses 'refuses "a"' \
    lua 'S:rename("c", "fail:"):restrict(P, { interface = L"never" })'
check "a guess that cuts nothing is harmless" exits 0 lua 'assert(S:restrict(P, { interface = L"once" }):equals(S))'
check "an unchecked interface is not used" refuses 'cannot be checked' \
    lua "local bus = svl.load('$root/examples/bus/bus.lua') bus:restrict('driver1', { strategy = 'flat',
        interface = svl.process({}, function(s, step) step('grant[1]', s) end) })" --max-memory 20M
check "a restricted system is saved as any other" prints 0 '^true' pipeline \
    "echo 'local P = svl.load(\"any.aut\") svl.par(P, svl.load(\"ab.aut\")):restrict(P, { interface = svl.load(\"ab.aut\") })
        :save(\"r.ltz\"):save(\"r.exp\")' | svl-lua - && lts-compare r.exp ab.aut && lts-compare r.ltz ab.aut"
check "it remembers what was hidden" refuses 'hiding of' \
    lua 'S:hide("a"):restrict(1, { neighbours = 2 }):satisfies("G !a")'
check "a part needs an interface" refuses 'interface = ' lua 'S:restrict(P, {})'
check "a part is not its own neighbour" refuses 'both in the part' lua 'S:restrict(P, { neighbours = { 1, 2 } })'
check "an operand must be there once" refuses 'more than once' lua 'svl.par(P, P, Q):restrict(P, { neighbours = Q })'
check "a position must exist" refuses 'no component 3' lua 'S:restrict(3, { neighbours = 1 })'
check "rates are refused" refuses 'rates' lua 'svl.par(S, L"rate"):restrict(P, { neighbours = Q })'

check "a chain of formulas" prints 0 '^PASS +p +true +by 2 obligations' prove S '"!c W a"' \
    '{ part = Q, assume = "ltl: !b W a -- first", guarantee = "!c W a" }, { part = P, guarantee = "!b W a" }'
check "a failed obligation is unknown, with its trace" prints 3 '^ +1 +c ' prove S '"!c W a"' \
    '{ part = P, guarantee = "!c W a" }'
check "a false claim is unknown too" prints 3 'the property does not follow' prove S '"G !c"' \
    '{ part = P, guarantee = "!b W a" }'
check "an assumption must be discharged" prints 3 'assumption of one does not follow' prove S '"G !c"' \
    '{ name = "one", part = Q, assume = "G !b", guarantee = "G !c" }'
check "formulas form no circle" prints 3 'circular' prove S '"G !b"' \
    '{ part = P, assume = "G !b", guarantee = "G !b" }, { part = Q, assume = "G !b", guarantee = "G !b" }'
check "nor do protocols that break in one step" prints 3 'circular.*in the step' \
    lua 'local A, N = L"any", L"never" svl.property("p", svl.par(A, P):prove(N, {
        { part = A, assume = N, guarantee = N }, { part = P, assume = N, guarantee = N } }))'
check "the rest may stop" prints 3 'unknown' prove 'svl.par(P, L"once")' '"G F b"' '{ part = P, guarantee = "G F b" }'
check "or never start" prints 3 'unknown' lua 'local N = L"never"
    svl.property("p", svl.par(N, P):prove("F(a | b)", { { part = 2, guarantee = "F(a | b)" } }))'
check "or run for ever" prints 3 'unknown' lua 'svl.property("p", svl.par(P, L"spin"):prove("F a",
    { { part = P, guarantee = "F a" } }, { traces = "infinite" }))'
check "its hidden steps count" prints 3 'unknown' lua 'svl.property("p", svl.par(P, L"pause":cut("a")):prove("X b",
    { { part = P, guarantee = "X b" } }))'
check "a diamond is refused" refuses 's.lua:3: the property cannot be split: it has a diamond' \
    prove S '"EF <a>true"' '{ part = P, guarantee = "G true" }'
check "so is freedom from deadlock" refuses 'guarantee of obligation 1 .*deadlock' \
    prove S '"G true"' '{ part = P, guarantee = "AG <true>true" }'
check "and fairness" refuses 'fairness' prove S '"G F a assuming weak a"' '{ part = P, guarantee = "G true" }'
check "and a part under a priority" refuses 'prio' \
    prove 'S:prio({ "a", "c" })' '"G true"' '{ part = P, guarantee = "G true" }'
check "and a formula on what was hidden" refuses 'hiding of' prove 'S:hide("a")' '"G !a"' '{ part = P, guarantee = P }'
check "and a protocol on it" refuses 'hiding of' prove 'S:hide("a"):minimize()' 'L"never"' '{ part = 1, guarantee = Q }'

names=$(lua 'S:satisfies("G true", { strategy = "?" })' 2>&1 | sed 's/.*one of: default//; s/,//g')
check "the strategies are listed" has <(echo "$names") 'measured .*walk'
for name in $names; do
    check "$name is named, or honest" exits 0 lua "local options = { strategy = '$name', quiet = true }
        S = svl.par({ P, Q, Q }, { sync = { 'b' } })
        local _, outcomes = S:check({ 'G !c', '!c W a', 'AG <true>true' }, options)
        local decided = 0
        for index, outcome in ipairs(outcomes) do
          assert(outcome.result == nil and outcome.note and not outcome.method or outcome.result == (index > 1))
          if outcome.method == '$name' then decided = decided + 1 end
        end
        assert(decided > 0)
        if outcomes[1].result ~= nil then assert(S:evidence('G !c', { strategy = '$name' }).length >= 3) end"
done

check "a property's line names the method" prints 0 '^PASS +p .* smart, largest graph' \
    lua 'svl.property("p", S:satisfies("!c W a", { strategy = "smart" }))'
check "so does a batch's" prints 0 '^PASS +1 .* flat, largest graph' lua 'S:check({ "!c W a" }, { strategy = "flat" })'
check "the steps are explained" prints 0 '^ +.*measured.*states' lua 'svl.property("p",
    S:satisfies("!c W a", { explain = true }))'
check "a search does not minimize" refuses 's.lua:3: .*walk' lua 'S:minimize("strong", { strategy = "walk" })'
check "nor compare" refuses 's.lua:3: .*walk' lua 'S:equals(P, "strong", { strategy = "walk" })'
unproved='S:prove("G !c", { { part = P, guarantee = P } })'
for test in 'not %s' '%s == false' 'function() return not %s end'; do
    check "an unknown answer stays so in $test" prints 3 '^\?\?\?\? +p +unknown' \
        lua "svl.property('p', ${test/\%s/$unproved})"
done
