#!/usr/bin/env bash
# Each folder of the library includes only what the table in hone-internals(7) allows it.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

declare -A allowed
while IFS= read -r line; do
    read -r folder uses <<<"${line:0:32}"
    allowed[$folder]=" graph $folder "
    for used in ${uses#-}; do
        allowed[$folder]+=${allowed[$used]}
    done
done < <(sed -n '/^folder  /,/^\.Ed/{/^folder  \|^\./!p}' "$root/man/hone-internals.7")

# trespasses FOLDER LAYERS: the includes of other layers.
trespasses() {
    grep -HnE '^#include "[^"]*/' "$1"/*.[ch] | while IFS= read -r line; do
        layer=${line#*\"}
        [[ $2 == *" ${layer%%/*} "* ]] || echo "$line"
    done
}

for folder in "$root"/libgraph/*/; do
    name=$(basename "$folder")
    [ "$name" = include ] || check "$name" equal "$(trespasses "$folder" "${allowed[$name]-}")" ""
done
for folder in libgraph/include/graph svl-lua tools; do
    check "$folder" equal "$(trespasses "$root/$folder" " graph ")" ""
done

mkdir stray
echo '#include "verify/batch.h"' >stray/stray.c
check "an include from above is seen" has <(trespasses stray "${allowed[check]}") 'stray.c:1'

check "no two types of the library share a name" equal \
    "$(grep -rhoE '^(struct|enum) graph_\w+ \{' "$root/libgraph" | sort | uniq -d)" ""
