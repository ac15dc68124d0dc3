#!/usr/bin/env bash
# Comparing by every relation: the verdict, the reason, and that the saved evidence shows it.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixtures
aut late.aut '0 a 1' '1 b 2' '1 c 2'
aut early.aut '0 a 1' '0 a 2' '1 b 3' '2 c 3'
aut only.aut '0 a 1' '1 b 2'
aut bare.aut '0 put 1'
aut valued.aut '0 put(1, 2) 1'
aut tight.aut '0 put(1,2) 1'
aut nothing.aut '0 i 1'
ln -s "$root/examples/abp" .

cat >shows.lua <<'END'
return svl.load("chain.exp")
END
cat >hides.lua <<'END'
return svl.load("chain.exp"):hide("link")
END

# says CODE TEXT ARGUMENT...: the whole output, with blanks squeezed.
says() {
    exits "$1" lts-compare "${@:3}" && equal "$(tr -s ' ' <"$out")" "$2"
}

# shown OPTION RELATION A B: they differ, and the one saved file is true of the side that is named and not of the other.
shown() {
    exits 1 lts-compare --evidence why "$@" || return
    local said own other
    cp "$out" "$scratch/said"
    said=$(sed -n 2p "$out")
    own=$(sed -E 's/^  (this formula is true of )?([^ ,]*).*/\2/' <<<"$said")
    other=$([ "$own" = "$3" ] && echo "$4" || echo "$3")
    if [[ $said == *formula* ]]; then
        equal "$(ls why)" difference.mcl &&
            exits 0 lts-check "$own" why/difference.mcl && exits 1 lts-check "$other" why/difference.mcl
    else
        equal "$(ls why)" difference.aut && exits 0 lts-simulate --replay why/difference.aut "$own" || return
        # A hidden step is saved under its real label, which the other side may show.
        [[ $said != *'this trace, and'* ]] || grep -q '(hidden)' "$scratch/said" ||
            exits 1 lts-simulate --replay why/difference.aut "$other"
    fi
}

check "an equivalence that holds" says 0 "true: equivalent modulo trace equivalence" -e trace late.aut early.aut
check "a preorder that holds" says 0 "true: related by the simulation preorder" -p sim early.aut late.aut
check "a preorder has a direction" says 1 "false: not related by the simulation preorder" -qp sim late.aut early.aut
check "a trace says whose it is" prints 1 '^  late.aut has this trace, and only.aut does not:$' \
    lts-compare -e trace only.aut late.aut
check "a refusal is listed" prints 1 '^  refused: .*"[bc]"' lts-compare -p failures early.aut late.aut
check "a divergence is named" prints 1 '^  lossy.aut has this divergence' \
    lts-compare -p failures-divergence lossy.aut buffer.aut
check "a formula says whose it is" prints 1 '^  this formula is true of late.aut, and false of standard input:$' \
    pipeline 'lts-compare -p simulation late.aut - <early.aut'
check "a trace has the real label of a hidden step" prints 1 ' link' lts-compare -p weak-trace hides.lua buffer.aut

for relation in strong sharp divbranching branching weak divweak tau-star safety simulation trace weak-trace \
    ready-simulation failures weak-failures failures-divergence; do
    check "$relation: an action that one side lacks" shown -e "$relation" only.aut late.aut
    check "$relation: a gate that one side hides" shown -e "$relation" hides.lua shows.lua
    check "$relation: declared gates" shown -e "$relation" abp/protocol.lua abp/buffer.lua
done
for relation in safety simulation ready-simulation failures weak-failures failures-divergence; do
    check "$relation: the moment of a choice" shown -e "$relation" early.aut late.aut
done
lts-relabel --keep 'put|get' abp/protocol.lua -o outside.ltz
for relation in strong divbranching divweak simulation failures-divergence; do
    check "$relation: a graph that remembers its hiding" shown -e "$relation" outside.ltz abp/buffer.lua
done

minds_reduction() {
    shown -e strong cell.aut buffer.aut && lts-minimize -e branching cell.aut -o reduced.ltz &&
        refuses 'changed by the reduction' lts-check reduced.ltz why/difference.mcl
}
check "a saved formula is refused after a reduction that may change it" minds_reduction
check "a divergence replays" shown -p failures-divergence lossy.aut buffer.aut
check "a refusal at the start replays" shown -p failures nothing.aut bare.aut
check "a gate that has values on one side" shown -e strong bare.aut valued.aut
check "a label that one side spells otherwise" shown -e strong tight.aut valued.aut

leaves_nothing() {
    touch why/difference.aut why/difference.mcl why/mine.aut
    exits 0 lts-compare --evidence why late.aut late.aut && equal "$(ls why)" mine.aut
}
check "a true verdict leaves no old evidence" leaves_nothing

spares_input() {
    cp late.aut why/difference.aut
    refuses 'is an input' lts-compare --evidence why only.aut why/difference.aut && cmp late.aut why/difference.aut
}
check "evidence does not replace an input" spares_input

saves_quietly() {
    says 1 "false: not related by trace inclusion" -q --evidence quiet -p trace late.aut only.aut &&
        equal "$(ls quiet)" difference.aut
}
check "-q still saves the evidence" saves_quietly

# stem FILE STEP...: six steps a lead to state 6, and from there one step c and twenty steps a lead to state 27.
stem() {
    local state steps=('6 c 7')
    for state in {0..5} {7..26}; do
        steps+=("$state a $((state + 1))")
    done
    aut "$1" "${steps[@]}" "${@:2}"
}

# They part at state 6 in a way that no failure shows, and far beyond it in one that only a failure does.
stem meagre.aut '6 b 28' '27 d 28'
stem rich.aut '6 b 28' '6 b 29' '29 e 28' '27 d 28' '27 e 28'
check "a late refusal is no matter for simulation" prints 0 '^true' lts-compare -p simulation meagre.aut rich.aut
check "but it is for failures" prints 1 '^  refused: "e"' lts-compare -p failures meagre.aut rich.aut

# row STEPS: so many steps a, one after the other.
row() {
    local steps
    mapfile -t steps < <(seq 0 $(($1 - 1)) | awk '{ print $1, "a", $1 + 1 }')
    aut "row$1.aut" "${steps[@]}"
}

row 1999 && row 2000 && row 2001
for relation in strong weak simulation safety; do
    check "a difference in $relation is spelt out at 2000 steps" prints 1 'formula is true of' \
        lts-compare -e $relation row1999.aut row2000.aut
    check "and not past them" prints 1 'no explanation: .* over 2000 steps' \
        lts-compare -e $relation row2000.aut row2001.aut
done

# comb LAST: a chain of internal steps with a label of its own at each state, which makes large signatures.
comb() {
    local steps
    mapfile -t steps < <(seq 0 149 | awk '{ print $1, "i", $1 + 1; print $1, "tooth" $1, 151 }')
    aut "comb-$1.aut" "${steps[@]}" "150 $1 151"
}

parts_combs() {
    exits 1 lts-compare -e "$1" --evidence combs comb-b.aut comb-c.aut && has "$out" 'formula is true of comb-b' &&
        exits 0 lts-check comb-b.aut combs/difference.mcl && exits 1 lts-check comb-c.aut combs/difference.mcl
}

comb b && comb c
for relation in branching weak tau-star; do
    check "a difference in $relation is found behind a long chain" parts_combs $relation
done
check "which tau-star folds into one state" prints 0 '^des \(0,151,2\)' lts-minimize -e tau-star comb-b.aut --to aut

check "-e and -p exclude each other" refuses 'ask one' lts-compare -e trace -p trace late.aut late.aut
check "a bisimulation is no preorder" refuses 'no preorder' lts-compare -p weak late.aut late.aut
check "lts-check takes only the basic relations" refuses 'too coarse' lts-check -e weak late.aut -f 'EF <a>true'

rings big.exp 14
check "a budget gives unknown" prints 3 '^unknown: ' lts-compare --max-memory 4M -p trace big.exp late.aut

# lists TOOL OPTION NAMES
lists() {
    prints 0 "--$2 .*: $3\$" "$1" --help
}
check "the help of lts-check" lists lts-check equivalence 'strong, sharp, divbranching or branching'
check "the help of lts-minimize" lists lts-minimize equivalence 'strong, .* trace or weak-trace'
check "the help of lts-compose" lists lts-compose equivalence 'strong, .* trace or weak-trace'
check "the help of lts-compare" lists lts-compare preorder 'safety, .* or failures-divergence'
