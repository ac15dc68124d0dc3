#!/usr/bin/env bash
# The verdicts and product sizes of the reference problems.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

needs_data "reference verdicts"
needs_speed "reference verdicts"

# expected FOLDER KIND: the rows `property,verdict`, on one line.
expected() {
    grep "^$2," "$1/expected.csv" | tr -d '\r' | cut -d, -f2,3 | paste -sd ' '
}

# Each property alone through lts-compose --for, and then a flat check.
piped_verdicts() {
    local network=$1 file=$2 number
    shift 2
    rm -f property-*.txt
    awk '/^#[0-9]+:/ { close(name); name = "property-" (substr($1, 2) + 0) ".txt" } name { print >name }' "$file"
    sed -nE 's/^#([0-9]+):.*/\1/p' "$file" | while read -r number; do
        lts-compose --for "property-$number.txt" "$@" "$network" | verdicts - "property-$number.txt" --strategy flat "$@"
    done | paste -sd ' '
}

# agrees FOLDER KIND FUNCTION [OPTION...]
agrees() {
    local folder=$1 kind=$2 function=$3
    shift 3
    [ "$kind" != ltl-maximal ] || set -- "$@" --traces maximal
    equal "$("$function" "$folder/network.exp" "$folder/${kind%-maximal}-properties.txt" "$@")" \
        "$(expected "$folder" "$kind")"
}

for table in "$data"/{rers,small,ladder}/*/expected.csv; do
    folder=${table%/*}
    problem=${folder#"$data"/}
    for kind in ctl ltl ltl-maximal; do
        grep -q "^$kind," "$table" || continue
        check "$problem $kind" agrees "$folder" "$kind" verdicts
        [[ $problem != ladder/* || $problem == ladder/p08 ]] || continue
        check "$problem $kind, flat" agrees "$folder" "$kind" verdicts --strategy flat
        check "$problem $kind, through lts-compose --for" agrees "$folder" "$kind" piped_verdicts
    done
done

while read -r problem sizes; do
    check "the product of $problem" \
        equal "$(lts-compose "$data/$problem/network.exp" | facts states transitions deadlocks)" "$sizes"
done <<'SIZES'
rers/2016-101 9 10 0
rers/2016-102 72 154 0
rers/2016-103 804 2252 6
rers/2016-104 5426 19254 7
rers/2016-105 111510 499040 8
rers/2017-101 5915 20092 17
rers/2017-102 238504 1163557 24
rers/2019-101 12550 47098 0
ladder/p08 77512 325721 0
products/tangle10 3549666 21368569 0
SIZES
