#!/usr/bin/env bash
# The problems on which composition alone explodes are decided, and their runs pass an independent script.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

needs_data "frontier verdicts"

# The known verdicts of a logic that the report lacks.
missed() {
    [ ! -e "$1/expected.csv" ] || tr -d '\r' <"$1/expected.csv" | sed -nE "s/^$2,(.*,(true|false))$/\1/p" |
        grep -vxFf <(cut -d, -f1,2 report.csv)
}

decides() {
    local folder=$1 logic=$2
    rm -rf runs
    exits 1 lts-check "$folder/network.exp" "$folder/$logic-properties.txt" --format csv --evidence runs || return
    cp "$out" report.csv
    equal "$(grep -cE '^[0-9]+,(true|false),' report.csv)" 20 && equal "$(missed "$folder" "$logic")" "" &&
        python3 "$root/tests/cli/replay-lassos.py" "$folder" runs report.csv
}

check "the default comes to decision diagrams where nothing else serves" prints 0 '^1 +true .* symbolic ' \
    lts-check "$data/frontier/rers2020-103/network.exp" -f 'AG EF ([true]false | EG true)'

for file in "$data"/frontier/*/*-properties.txt; do
    folder=${file%/*}
    logic=$(basename "$file" -properties.txt)
    check "${folder##*/} $logic" decides "$folder" "$logic"
done
