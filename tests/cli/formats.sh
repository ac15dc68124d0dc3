#!/usr/bin/env bash
# FSM, SEQ as a graph, networks in DOT, and drawings.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixtures

# bad EXTENSION REGEX TEXT: a file with this text, in which \n ends a line, is refused.
bad() {
    printf '%b' "$3" >"bad.$1"
    check ".$1: $2" refuses "bad\\.$1:$2" lts-info "bad.$1"
}

# survives FORMAT GRAPH
survives() {
    lts-convert "$2" -o "copy.$1" && lts-compare "$2" "copy.$1" &&
        equal "$(facts states transitions <"$2")" "$(lts-convert "copy.$1" | facts states transitions)"
}

printf '%s\n' 'on(2) Bool "false" "true"' 'unused(0) Nat' 'n(2) List(Nat) "[]" "[1, 2]"' --- '0 0 0' '1 7 1' --- \
    '1 2 "put(1, 2)"' '2 1 "tau"' --- 2 >lamp.fsm
aut lamp.aut '0 i 1' '1 put(1, 2) 0'
aut quoted.aut '0 say "hi" 1'
echo 'des (0, 0, 3)' >lonely.aut
check "FSM is read, with its initial state" exits 0 lts-compare lamp.fsm lamp.aut
check "and written with its values" equal "$(lts-convert lamp.fsm --to fsm)" \
    "$(sed '/unused/d; s/^0 0 0/0 0/; s/^1 7 1/1 1/' lamp.fsm)"
check "FSM has mCRL2's tau" equal "$(lts-convert lamp.aut --to fsm | xargs)" '--- --- 1 2 tau 2 1 put(1, 2)'
check "FSM keeps a graph" survives fsm cell.aut
check "and states that no transition mentions" survives fsm lonely.aut
check "but no quote" refuses quote lts-convert quoted.aut -o quoted.fsm
bad fsm '3: a distribution' '---\n---\n1 [1 1/2 2 1/2] "a"\n'
bad fsm '5: a distribution' '---\n---\n1 2 "a"\n---\n[1 1/2 2 1/2]\n'
bad fsm '3: states count from 1' '---\n---\n0 1 "a"\n'
bad fsm '3: a label' '---\n---\n1 1 a\n'
bad fsm '3: the number is past' '---\n---\n1 99999999999999999999 "a"\n'
bad fsm '4: both' '---\n---\n1 1 "i"\n1 1 "tau"\n'
bad fsm '1: another value' 'b(2) Bool "F"\n'
bad fsm '3: .b. has 1 values' 'b(1) Bool "F"\n---\n1\n'
bad fsm '5: state 2 is past' 'b(1) Bool "F"\n---\n0\n---\n1 2 "a"\n'
bad fsm '1: the file ends' ''

printf '%s\n' 'a.b[1](2) 0..3 "0" ""' --- 0 1 --- '1 2 "a"' >names.fsm
check "a name and a sort become what mCRL2 reads" prints 0 '^a_b_1_\(2\) Value "0" ""$' lts-convert names.fsm --to fsm
printf 'digraph{subgraph a{s->"\xc3\xa9\xff"}}' >bytes.dot
check "a value that is not UTF-8 is written so that it is read again" prints 0 '"é\?"$' pipeline \
    'lts-convert bytes.dot -o bytes.fsm && lts-convert bytes.fsm --to fsm'

agrees_with_mcrl2() {
    lts-convert lamp.fsm -o ours.fsm && ltsconvert ours.fsm theirs.fsm && lts-compare lamp.fsm theirs.fsm || return
    for graph in lamp.fsm names.fsm cell.aut lonely.aut "$root/examples/abp/protocol.lua"; do
        lts-convert "$graph" -o ours.fsm && ltsconvert ours.fsm theirs.aut && lts-compare ours.fsm theirs.aut || return
    done
}
if command -v ltsconvert >/dev/null; then
    check "mCRL2 and Hone read each other's FSM" agrees_with_mcrl2
else
    skip "mCRL2's FSM" "ltsconvert is not on PATH"
fi

printf '%s\n' '# three runs' '"a"' '"i"' '<deadlock>' '[]' 'then for ever:' '"b"' '"c"' '[]' '"a"' >runs.seq
aut runs.aut '0 a 1' '1 i 2' '0 b 3' '3 c 4' '4 b 3' '0 a 5'
aut choice.aut '0 a 1' '1 b 2' '1 c 2'
aut apart.aut '0 a 1' '2 b 1'
check "sequences part at the initial state, and no cycle returns there" exits 0 lts-compare runs.seq runs.aut
check "SEQ keeps sequences" survives seq runs.aut
check "and a cycle" survives seq cell.aut
check "which replays" exits 0 lts-simulate cell.aut --replay copy.seq
check "but no later choice" refuses 'state 1 is a choice' lts-convert choice.aut -o choice.seq
check "nor what is unreachable" refuses unreachable lts-convert apart.aut -o apart.seq
for label in $'\1' $'a\1b\2'; do
    aut aside.aut "0 $label 1"
    check "nor the label ${label@Q}, which would read as a comment" refuses 'control character' lts-convert aside.aut -o aside.seq
done
bad seq '2: a label needs double quotes' '"a"\nb\n'
bad seq '1: the file has no label' ''
bad seq '2: both' '"i"\n"tau"\n'
bad seq ' one sequence is a deadlock' '<deadlock>\n[]\n"a"\n'

cat >chain.dot <<'DOT'
# 1 "a line of the preprocessor"
DiGraph "two cells" { rankdir = LR; node [label=""]
    subgraph left { label = <the <b>left</b> one>
        start [shape=none]  start -> 0 [label=""]
        0 -> 1 [color="red", label="p" + "ut"; weight=2] // 0 -> 1 [label=no]
        /* 1 -> 1
           [label=no] */ "1":n -> 0 [tooltip="label=\"no\" ]"][label=link]
    }
    subgraph right { 1 -> 0 [label="g\
et"]; s -> 0; edge [label=link]; 0->1 }
}
DOT
echo 'digraph { subgraph a { s->0; 0->1 [label="x(1)"] } subgraph b { s->0; 0->1 [label="x(2)"] } }' >values.dot
check "a network in DOT" exits 0 lts-compare chain.dot chain.exp
check "its components synchronize by label, not by gate" makes 4 4 lts-generate values.dot
bad dot '2: the subgraph has no edge with an empty' 'digraph {\nsubgraph a { 0 -> 1 [label=a] } }'
bad dot '2: only the one edge' 'digraph { subgraph a { s -> 0\n0 -> 1 [label=""] } }'
bad dot '1: the edge without a label' 'digraph { subgraph a { 0 -> 1\n1 -> 0 [label=a] } }'
bad dot '1: a subgraph stands inside' 'digraph { subgraph a { subgraph b {} } }'
bad dot '2: the string lacks' 'digraph {\n"a\n}'
bad dot '2: the comment' 'digraph {\n/* \n}'
bad dot '1: the file ends' 'digraph { subgraph a { s -> 0 }'
for model in cell.aut chain.exp lonely.aut lamp.fsm; do
    lts-convert "$model" -o drawn.dot
    check "the drawing of $model is no input" refuses 'drawn.dot:[0-9]+: .*is a drawing' lts-info drawn.dot
done

# draws TEXTS COMMAND...: the picture that it prints has just these texts, in sorted order and each followed by |.
draws() {
    exits 0 "${@:2}" && equal "$(python3 -c 'import sys, xml.etree.ElementTree as xml
for text in sorted(t.text for t in xml.parse(sys.argv[1]).findall(".//{*}text")): print(text, end="|")' "$out")" "$1"
}

aut odd.aut '0 <b>"&lt;\N 0'
rings wide.exp 4
mkdir broken
printf '#!/bin/sh\necho "Error: no layout" >&2; exit 1\n' >broken/dot
chmod +x broken/dot
convert=$(command -v lts-convert)
echo 'svl.load("chain.exp"):keep("put|get"):minimize("divbranching"):save("service.svg")' >draw.lua
check "a graph is drawn" draws '0|1|get|put|' lts-convert buffer.aut --to svg
check "with its values" draws '0|1|n = [1, 2]|n = []|on = false|on = true|put(1, 2)|tau|' lts-convert lamp.fsm --to svg
check "labels stay text" draws '0|<b>"&lt;\N|' lts-convert odd.aut --to svg
check "a network shows its architecture" draws '2 states|2 states|get|left|link|put|right|' lts-convert chain.dot --to svg
check "with hidden gates dashed" prints 0 'label="link".*dashed' lts-relabel chain.exp --hide link --to dot
check "a script draws" draws '0|1|2|get|get|put|put|' pipeline 'svl-lua draw.lua && cat service.svg'
check "a large graph is not drawn" refuses '256 states.*legible' lts-generate wide.exp -o wide.svg
check "Graphviz is missed" refuses 'install the package graphviz' env PATH=/nonexistent "$convert" cell.aut -o cell.svg
check "its failure is told" refuses 'failed: Error: no layout' env PATH="$PWD/broken" "$convert" cell.aut -o cell.svg
check "and leaves no file" test ! -e cell.svg -a ! -e wide.svg
