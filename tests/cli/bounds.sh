#!/usr/bin/env bash
# The limits that hone(7) states: an input at the limit is taken, and one just past it is refused.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixtures
aut idle.aut '0 a 0'

# holds WORDS REGEX FUNCTION: the function tries an input of a given size, at the limit of that row of the manual.
holds() {
    local limit
    limit=$(sed -n "s/^\.It $1 Ta \([0-9,]*\)$/\1/p" "$root/man/hone.7" | tr -d ,)
    [ -n "$limit" ] && exits 0 "$3" "$limit" && refuses "$2" "$3" $((limit + 1))
}

# A header that is within the limits fails only for want of memory or of its transitions.
declares() {
    echo "des (0, $1, $2)" >header.aut
    lts-info --max-memory 64M header.aut 2>why
    grep -Eq 'out of memory|the input ends' why || { cat why >&2 && return 2; }
}
states() { declares 1 "$1"; }
transitions() { declares "$1" 1; }

label_bytes() {
    printf 'des (0, 1, 1)\n(0, "%s", 0)\n' "$(repeated "$1" a)" | lts-convert | lts-info
}

components() {
    { repeated $(($1 - 1)) '"idle.aut" ||| ' && echo '"idle.aut"'; } >wide.exp && lts-convert wide.exp -o wide.ltz
}

formula_nesting() {
    lts-check cell.aut -f "$(repeated "$1" '(')true$(repeated "$1" ')')" "${@:2}"
}

mcl_nesting() { formula_nesting "$1" --logic mcl; }
mcf_nesting() { formula_nesting "$1" --logic mcf; }

macro_nesting() {
    echo "macro M (F) = F end_macro $(repeated "$1" 'M (')true$(repeated "$1" ')')" >calls.mcl &&
        lts-check cell.aut calls.mcl
}

libraries() {
    local i
    for ((i = 1; i <= $1; i++)); do
        echo "macro M$i () = true end_macro" >"library$i.mcl"
    done
    echo "library $(seq -s , -f 'library%g.mcl' "$1") end_library M$1 ()" >many.mcl && lts-check cell.aut many.mcl
}

exp_nesting() {
    echo "$(repeated "$1" 'hide a in ') \"cell.aut\" $(repeated "$1" 'end hide ')" >deep.exp && lts-info deep.exp
}

exp_includes() {
    local i
    echo '"cell.aut"' >level0.exp
    for ((i = 1; i <= $1; i++)); do
        echo "\"level$((i - 1)).exp\"" >"level$i.exp"
    done
    lts-info "level$1.exp"
}

echo 'local n = svl.parameter("n", 1)
return n == 1 and svl.load("cell.aut") or svl.load("nest.lua", { n = n - 1 })' >nest.lua
lua_nesting() { lts-info nest.lua "n=$1"; }
regex_elements() { lts-relabel --hide "$(repeated "$1" .)" cell.aut; }
regex_options() { lts-relabel --hide "($(repeated "$1" 'a?'))*" cell.aut; }
regex_anchors() { lts-relabel --hide "$(repeated "$1" '^')put" cell.aut; }
threads() { lts-minimize -j "$1" cell.aut; }

while IFS='|' read -r row message function; do
    check "$row: $function" holds "$row" "$message" "$function"
done <<'END'
States of an LTS|more states|states
Transitions of an LTS|more transitions|transitions
Bytes of a label|limit|label_bytes
Components of a network|components|components
Nesting of a formula or of macro calls|nest|formula_nesting
Nesting of a formula or of macro calls|nest|mcl_nesting
Nesting of a formula or of macro calls|nest|mcf_nesting
Nesting of a formula or of macro calls|deep|macro_nesting
Libraries that an MCL file includes|libraries|libraries
Nesting of operators in .exp|nested|exp_nesting
Nesting of included .exp files|included|exp_includes
Nesting of Lua models that load others|load each other|lua_nesting
Elements of a regular expression|elements|regex_elements
Optional pieces in a repeated group of one|optional pieces|regex_options
Anchors in one of its alternatives|anchors|regex_anchors
Threads|256|threads
END
