#!/usr/bin/env bash
# Every method of lts-audit gives the findings of a slow twin on the reference networks.
# With AUDIT_ALL set, the twin also enumerates the two largest, for which the flat method otherwise stands in.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"
needs_data "audits of the reference networks"

agrees() {
    local method
    for method in flat default compositional symbolic; do
        lts-audit "$1/network.exp" --format csv --method $method >$method.csv
        [ $? -le 1 ] && diff flat.csv $method.csv || return
    done
    [[ -z ${AUDIT_ALL-} && $1 =~ 2016-105|2017-102 ]] ||
        diff <(tail -n +2 flat.csv | cut -d, -f1-3 | sort) <(python3 "$root/tests/cli/audit-twin.py" "$1"/c*.aut | sort)
}

for folder in "$data"/rers/*-1?? "$data/ladder/p08"; do
    check "the findings of ${folder#"$data/"}" agrees "$folder"
done
