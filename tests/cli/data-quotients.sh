#!/usr/bin/env bash
# The quotients of the reference graphs: their sizes, and that each is equivalent to its graph.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

needs_data "reference quotients"
needs_speed "reference quotients"

tangle() {
    lts-compose --keep "$1" "$data/products/tangle10/network.exp"
}

family() {
    python3 "$data/families.py" "$@" | lts-convert
}

graph() {
    case $1 in
    tangle10-half) tangle 'a(2|3|6|8|10|12|14|16|18|21|24|26|28|31|33|35|37|39|40|42)' ;;
    tangle10-most) tangle 'a(8|16|24|31|39)' ;;
    fan | comb | ring) family "$1" 50000 ;;
    order) family order 2000 ;;
    fibonacci) family fibonacci 1000000 ;;
    *) xz -dc "$data/graphs/$1.aut.xz" | lts-convert --tau=tau ;;
    esac
}

# reduces NAME STATES TRANSITIONS OPTION...: a weak quotient has no one number of transitions, so that may be empty.
# The largest graphs are compared with one of their quotients only.
reduces() {
    [ -s "$1.ltz" ] || graph "$1" >"$1.ltz" || return
    exits 0 lts-minimize "${@:4}" "$1.ltz" && equal "$(facts states ${3:+transitions} <"$out")" "$2${3:+ $3}" &&
        { [[ $1 =~ tangle10|fibonacci && $5 != divbranching ]] || lts-compare "${@:4}" "$1.ltz" - <"$out"; }
}

while IFS=, read -r name relation strong states transitions; do
    check "$name modulo $relation${strong:+ with $strong}" \
        reduces "$name" "$states" "$transitions" -e "$relation" ${strong:+--strong "$strong"}
done < <(tail -n +2 "$data/graphs/expected.csv" | tr -d '\r')

check "tangle10-half has its transitions" equal "$(facts transitions <tangle10-half.ltz)" 20900746
check "tangle10-most has its transitions" equal "$(facts transitions <tangle10-most.ltz)" 20011330
