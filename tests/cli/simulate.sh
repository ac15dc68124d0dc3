#!/usr/bin/env bash
# lts-simulate: commands, walks and replays.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixtures
rings rings.exp 70
aut fork.aut '0 a 1' '0 a 2' '1 b 0' '2 c 3'
aut twice.aut '0 a 1' '1 a 2'
aut words.aut '0 quit 1' '1 7 2' '2 send it 3'
echo 'hide link in par link in "left.aut" || "right.aut" end par end hide' >hidden.exp
{
    echo 'des (0, 3000, 1)'
    printf '(0, "pick(%d)", 0)\n' {1..3000}
} >wide.aut

# says COMMANDS ARGUMENT...: with a comma between commands.
says() {
    tr , '\n' <<<"$1" | lts-simulate "${@:2}"
}

# gives LINES COMMAND...: it exits 0, and the SEQ that it writes has these lines.
gives() {
    exits 0 "${@:2}" --to seq && equal "$(tr -d '"' <"$out" | paste -sd ' ')" "$1"
}

# fails REGEX COMMAND...: it exits 1, with a message that matches.
fails() {
    exits 1 "${@:2}" && has <(paste -sd ' ' "$err") "$1"
}

# follows TEXT ARGUMENT...: replays a SEQ file with this text.
follows() {
    printf '%b' "$1" >trace.seq && lts-simulate --replay trace.seq "${@:2}"
}

check "choices have labels and components" prints 0 '^  1  link \(hidden\) +left, right$' says put hidden.exp
check "steps go by number or label" gives 'put link get' says '1,link, get ' chain.exp
check "a hidden step goes by either name" gives 'put link put get link' says put,link,put,get,tau hidden.exp
check "quotes make a label of a command" gives 'quit 7 send it <deadlock>' says '"quit","7",send it' words.aut
check "undo" gives 'put link put' says 'put,link,get,put,undo 2,put' chain.exp
check "undo stops at the start" gives put says 'put,undo 9,put' chain.exp
check "reset, comments and quit" gives put says $'put\r,link,,# again,reset,put,quit,link' chain.exp
check "state" prints 0 'right: state 1$' says put,link,state chain.exp
check "help" prints 0 '^  undo ' says help chain.exp
check "an impossible label ends a script" fails "input:2: 'get' is neither" says put,get chain.exp
check "and so does a number" fails 'no choice 2: they go from 1 to 1' says 2 chain.exp
check "an ambiguous label is not guessed" refuses "2 choices have the label 'a'" says a fork.aut --to seq
check "a wrong count" refuses "input:1: 'x' is not a number" says 'undo x' fork.aut --to seq
check "many choices take a page" equal "$(lts-simulate wide.aut | grep -c pick)" 15
check "and can be searched" prints 0 '^ +2999  pick\(2999\)' says 'list 999' wide.aut
check "a piped model leaves no input for commands" refuses 'use --walk or --replay' pipeline 'lts-simulate <cell.aut'
check "a wrong output is refused before any step" refuses 'aut, txt, seq or svg' lts-simulate cell.aut -o x.pdf

saves() {
    exits 0 says 'put,save one.aut,link' chain.exp -o two.svg && has one.aut '^des \(0, ?1, ?2\)' && has two.svg link &&
        exits 1 says get chain.exp -o none.aut && [ ! -e none.aut ]
}

converses() {
    printf '%s\n' wrong put quit | on_terminal "$1 -o typed.seq" && equal "$(cat typed.seq)" '"put"' && rm typed.seq
}

check "save and -o" saves
check "a terminal forgives a wrong command" converses 'lts-simulate chain.exp'
check "and serves when the model is piped" converses 'lts-convert chain.exp | lts-simulate'

names_its_seed() {
    warns 'seed [0-9]+' lts-simulate rings.exp --walk 200 &&
        cmp "$out" <(lts-simulate rings.exp --walk 200 -j 3 --seed "$(grep -oE '[0-9]+' "$err")")
}

round_trip() {
    lts-simulate rings.exp --walk 2000 --seed 1 -o "walk.$1" &&
        cmp <(lts-simulate rings.exp --replay "walk.$1") <(lts-simulate rings.exp --walk 2000 --seed 1 -j 1)
}

# SplitMix64 from 0 gives 0xe220a8397b1dcdaf and then 0x6e789e6aa1b965f4.
check "a seed means one walk" gives "pick(536) pick(2701)" lts-simulate wide.aut --walk 2 --seed 0
check "random is the same walk" gives "pick(536) pick(2701)" says random,random wide.aut --seed 0
check "a walk names its seed" names_its_seed
check "a walk stops in a deadlock" gives 'bad <deadlock>' lts-simulate stops.aut --walk 9
check "a walk of 4^70 states replays from .aut" round_trip aut
check "and from SEQ" round_trip seq
for value in -1 1.5 ten 10000001; do
    check "--walk $value is refused" refuses '--walk takes a number' lts-simulate cell.aut --walk "$value"
done

aut lasso.aut '0 a 1' '1 b 0'
aut spin.aut '0 a 0'
aut apart.aut '0 a 1' '2 b 3'
check "any run will do" gives 'a b a c <deadlock>' follows '"a"\n"b"\n"a"\n"c"\n<deadlock>\n' fork.aut
check "a failure tells what all runs offer" fails 'step 2, "a", is not possible .*instead: "b", "c"$' \
    follows '"a"\n"a"' fork.aut
check "an unknown label is named" fails 'no such label' follows '"z"' fork.aut
check "a deadlock must be one" fails 'no deadlock after step 1' follows '"put"\n<deadlock>' cell.aut
check "a lasso" prints 0 'for ever' lts-simulate fork.aut --replay lasso.aut
check "a cycle must repeat" fails 'in round 3 .*deadlock' lts-simulate twice.aut --replay spin.aut
check "in SEQ too" fails 'in round 3' pipeline 'lts-simulate spin.aut --replay spin.aut --to seq |
    lts-simulate twice.aut --replay -'
for middle in '"link"\n' '"i"\n' '"tau"\n' ''; do
    check "a hidden rule as '$middle'" gives 'put link get' follows "\"put\"\n$middle\"get\"" hidden.exp
done
check "--exact leaves nothing out" fails 'instead: "link"' follows '"put"\n"get"' hidden.exp --exact
check "a visible step is never left out" fails 'step 2' follows '"put"\n"get"' chain.exp
check "every sequence counts" fails 'sequence 2: step 1' follows '"a"\n[]\n"b"\n[]\n"a"' fork.aut
check "but -o takes one" refuses 'has 2 sequences' follows '"a"\n[]\n"a"' fork.aut -o x.aut
check "a graph that branches is no trace" refuses 'neither a path nor' lts-simulate fork.aut --replay fork.aut
check "nor is one in pieces" refuses 'does not reach 1' lts-simulate fork.aut --replay apart.aut

check "SEQ as people save it" gives 'a b' follows '\xef\xbb\xbf "a" \r\n\r\n# so\r\n\x01<x>\n"c"\x02\t"b"' fork.aut
aut both.aut '0 a|b 1'
check "a multi-action in any order" gives 'a|b <deadlock>' follows '"b|a"' both.aut
check "also when it is typed" gives 'a|b <deadlock>' says 'b|a' both.aut
check "an empty trace is pointed out" warns 'is empty' follows '' fork.aut
check "prose is a comment" warns 'trace.seq:1: .*skipped' follows 'Found by hand\n"a"' fork.aut
for line in b wrong 'send !1' 'b now' 'f(1, 2)' "'b'" '“b”' '2 "b"' '"b' '"b" "a"' '"b"*' '<any>' '~"b"' '[b.*]'; do
    check "the line $line is not skipped" refuses '^lts-simulate: trace.seq:2: ' follows "\"a\"\n$line\n" fork.aut
done
check "nothing follows a deadlock" refuses 'trace.seq:2: ' follows '<deadlock>\n"a"' fork.aut
check "a cycle has a step" refuses 'trace.seq:2: ' follows '"a"\nthen for ever:\n' fork.aut
check "a comment must end" refuses 'trace.seq:2: ' follows '"a"\n\x01\n"z"' fork.aut
