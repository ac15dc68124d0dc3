#!/usr/bin/env bash
# Small inputs that ask for far too much end with a message, under a cap on memory and time. Failed writes lose nothing.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixtures

# stops REGEX TOOL ARGUMENT...: it refuses within 64 MB, or what $memory says, and ten seconds of processor time.
stops() {
    (ulimit -t 10 && refuses "$1" "$2" --max-memory "${memory:-64M}" "${@:3}")
}

printf 'des (0, 1, 4000000000)\n(0, a, 1)\n' >states.aut
printf 'des (0, 1, 2000000000)\n(0, a, 1999999999)\n' >sparse.aut
printf 'des (0, 4000000000, 2)\n(0, a, 1)\n' >transitions.aut
printf -- '---\n---\n1 4000000000 "a"\n' >states.fsm
check "four billion states" stops 'states.aut:1: .*more states' lts-info states.aut
check "and in .fsm" stops 'states.fsm:3: ' lts-info states.fsm
check "two billion states" stops 'out of memory' lts-info sparse.aut
check "four billion transitions" stops 'transitions.aut:2: the input ends' lts-info transitions.aut

while read -r file opening; do
    { [[ $file != *.props ]] || printf 'deep: '; } >"$file"
    { repeated 1000000 "$opening " && echo true; } >>"$file"
    memory=256M check "$file with a million of $opening" stops "$file:1: .*(nest|levels|operators|subformulas|tokens)" \
        lts-check cell.aut "$file"
done <<'END'
deep.props (
deep.props !
deep.props AG
deep.props X
deep.props put U
deep.props put ->
deep.mcl (
deep.mcl <put>
deep.mcl true implies
deep.mcf !
deep.mcf [put]
deep.mcf true =>
END

{
    echo 'macro M0 (F) = F and F end_macro'
    for ((i = 1; i <= 40; i++)); do
        echo "macro M$i (F) = M$((i - 1)) (M$((i - 1)) (F)) end_macro"
    done
    echo 'M40 (true)'
} >doubling.mcl
check "macros that double forty times" stops 'doubling.mcl:.*(tokens|deep|levels)' lts-check cell.aut doubling.mcl

echo '"itself.exp" ||| "cell.aut"' >itself.exp
check "an .exp that includes itself" stops 'itself.exp:1: .*includes itself' lts-info itself.exp
echo '"cell.aut"' >level0.exp
for ((i = 1; i <= 40; i++)); do
    echo "\"level$((i - 1)).exp\" ||| \"level$((i - 1)).exp\"" >"level$i.exp"
done
check "includes that double forty times" stops 'level[0-9]+.exp:1: |out of memory' lts-info level40.exp
repeated 1000000 '(' >deep.exp
check "an .exp nested a million deep" stops 'deep.exp:1: .*nested' lts-info deep.exp

{
    echo '<!DOCTYPE pnml [<!ENTITY e0 "text">'
    for ((i = 1; i <= 40; i++)); do
        echo "<!ENTITY e$i \"&e$((i - 1));&e$((i - 1));\">"
    done
    echo ']><pnml>&e40;</pnml>'
} >entities.pnml
check "entities that double forty times" stops 'entities.pnml:[0-9]+: ' lts-info entities.pnml

# inflating REGEX START FILLER OPTION...: it stops on a compressed stream that never ends.
inflating() {
    printf '%b' "$2" | gzip >start.gz
    repeated 1000000 "$3" | gzip >filler.gz
    rm -f endless.aut.gz && mkfifo endless.aut.gz
    { cat start.gz && while cat filler.gz; do :; done; } >endless.aut.gz 2>/dev/null &
    stops "$1" lts-info endless.aut.gz "${@:4}"
}

check "a label that inflates without end" inflating 'endless.aut.gz:2: ' 'des (0,1,1)\n(0,"' a
check "a header that does" inflating 'endless.aut.gz:1: ' 'des (' 0
check "more transitions than were declared" inflating 'endless.aut.gz:[0-9]+: ' 'des (0,1,1)\n' '(0,a,0)\n'
check "as many as were declared" inflating 'out of memory' 'des (0,4000000000,1)\n' '(0,a,0)\n'
check "blank lines without end" inflating 'out of time' 'des (0,1,1)\n' '\n' --timeout 0.2

echo 'while true do end' >loop.lua
echo 'local function f() return 1 + f() end f()' >recursion.lua
echo 'return svl.process({ n = 0 }, function(state, step) step("up", { n = state.n + 1 }) end)' >counter.lua
check "a model that loops for ever" stops 'loop.lua:1: out of time' lts-generate --timeout 0.1 loop.lua
check "or recurses" stops 'recursion.lua:.*(stack overflow|out of memory)' lts-generate recursion.lua
check "or has no last state" stops 'counter.lua.*out of (memory|time)' lts-generate --timeout 0.3 counter.lua

# endless TEXT: a model that starts so is ended by its timeout.
endless() {
    echo "$1" >endless.lua && stops 'endless.lua.*out of time' lts-generate --timeout 0.1 endless.lua
}

check "or catches the error" endless 'while true do pcall(function() while true do end end) end'
check "or handles it" endless 'local function f() while true do end end xpcall(f, f)'
check "or loops in coroutines" endless \
    'while true do coroutine.resume(coroutine.create(function() repeat until false end)) end'
check "or as it closes a variable" endless \
    'local function f() repeat until false end local _ <close> = setmetatable({}, { __close = f }) f()'
check "or in a pattern match" endless '("a"):rep(99):find(("a*"):rep(30) .. "b")'
check "a model that loops ends with no timeout too" refuses 'loop.lua:1: .*loop for ever' lts-generate loop.lua

check "the memory of a regular expression counts" stops 'out of memory.*pattern' lts-relabel --hide '(a*){1,900}' cell.aut
for pattern in '(\b){40}' '(^|$){40}' '(^){800}' '^(a?){1,300}$' '(()*|(a*)?|a?){50}'; do
    check "anchors that multiply: $pattern" stops 'anchors' lts-relabel --hide "$pattern" cell.aut
done
check "anchors in a loop" stops 'optional pieces' lts-relabel --hide '(\b\b\B|^\B^\b|(\<){4,})*' cell.aut
check "anchors that are harmless" exits 0 lts-relabel --max-memory 64M --hide "$(repeated 300 '^a.$|')^p.{0,255}\$" cell.aut

rings large.exp 7
lts-compose large.exp -o large.aut

# unchanged COMMAND...: it succeeds, and the folder `kept` has just its copy of large.aut afterwards.
unchanged() {
    rm -rf kept && mkdir kept && cp large.aut kept/own.aut &&
        "$@" && equal "$(ls -A kept)" own.aut && cmp large.aut kept/own.aut
}

on_a_full_disk() {
    (ulimit -f 1 && refuses 'kept/' "$@")
}

for format in aut aut.gz ltz exp fsm; do
    check "a full disk leaves no .$format, and keeps an input that is the output" \
        unchanged on_a_full_disk lts-convert kept/own.aut -o "kept/own.$format"
done

# signalled SIGNAL: the tool gets it while it waits for the rest of its input.
signalled() {
    local tool status=0
    rm -f slow && mkfifo slow
    env --default-signal lts-convert slow -o kept/own.aut &
    tool=$!
    exec 3>slow
    head -n 1000 large.aut >&3
    kill -s "$1" "$tool"
    wait "$tool" || status=$?
    ((status > 1))
}

for signal in INT TERM HUP KILL; do
    check "SIG$signal keeps the old output" unchanged signalled "$signal"
done

closed_pipe() {
    lts-convert large.aut --to aut | true
    ((PIPESTATUS[0] > 1))
}

check "a closed pipe is no success" closed_pipe
