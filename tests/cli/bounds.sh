#!/usr/bin/env bash
# The limits that hone(7) states: an input at the limit is taken, and one just past it is refused.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixtures
aut idle.aut '0 a 0'

# holds FUNCTION LIMIT REGEX: the function tries an input of a given size.
holds() {
    exits 0 "$1" "$2" && refuses "$3" "$1" $(($2 + 1))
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

# Seven tokens frame the others, and the end of the file is one.
tokens() {
    { echo 'macro M () =' && repeated $(($1 - 8)) 'a ' && echo 'end_macro true'; } >long.mcl && lts-check cell.aut long.mcl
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
regex_nesting() { lts-relabel --hide "$(repeated "$1" '(')p.t$(repeated "$1" ')')" cell.aut; }
regex_elements() { lts-relabel --hide "$(repeated "$1" .)" cell.aut; }
regex_options() { lts-relabel --hide "($(repeated "$1" 'a?'))*" cell.aut; }
regex_anchors() { lts-relabel --hide "$(repeated "$1" '^')put" cell.aut; }
threads() { lts-minimize -j "$1" cell.aut; }

while read -r function limit message; do
    check "$function up to $limit" holds "$function" "$limit" "$message"
done <<'END'
states 2147483632 more states
transitions 4294967280 more transitions
label_bytes 65535 limit
components 100000 components
formula_nesting 1000 nest
mcl_nesting 1000 nest
mcf_nesting 1000 nest
macro_nesting 1000 deep
tokens 2000000 tokens
libraries 100 libraries
exp_nesting 1000 nested
exp_includes 100 included
lua_nesting 64 load each other
regex_nesting 100 nested
regex_elements 5000 elements
regex_options 8 optional pieces
regex_anchors 16 anchors
threads 256 256
END
