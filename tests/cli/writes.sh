#!/usr/bin/env bash
# No writer loses anything: not to a call that fails, a signal, a link, or an output that is also an input.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixtures
echo 'never: G !get' >never.ltl
echo 'return { { model = "chain.exp", properties = "never.ltl" } }' >jobs.lua
echo 'svl.load("chain.exp"):save("out/a.ltz")' >save.lua
lts-campaign jobs.lua --report shard.json >/dev/null

# spares FILE REGEX COMMAND...: it is refused, and the file stays.
spares() {
    cp "$1" before && refuses "${@:2}" && cmp before "$1"
}

echo 'digraph { subgraph c { s -> 0; 0 -> 0 [label=a] } }' >rers.dot
check "a trace does not replace its model" spares cell.aut 'is an input' \
    lts-simulate cell.aut --walk 1 --seed 1 -o ./cell.aut
check "nor by the command save" spares cell.aut 'is an input' \
    pipeline 'echo save cell.aut | lts-simulate cell.aut >/dev/null'
check "a drawing does not replace the network that it shows" spares rers.dot 'is an input' \
    lts-convert rers.dot -o rers.dot

old_evidence() {
    mkdir why && printf 'Evidence: never is false\n"get"\n' >why/never.seq && cp why/never.seq before &&
        exits 1 lts-check why/never.seq never.ltl --evidence why && cmp before why/never.seq
}
check "earlier evidence is not cleared away while it is the model" old_evidence

ln -s never.ltl soft.txt
ln never.ltl hard.txt
check "a report is no symbolic link to an input" spares never.ltl 'is an input' \
    lts-check cell.aut never.ltl --report soft.txt
check "nor a hard one" spares never.ltl 'is an input' lts-check cell.aut never.ltl --report hard.txt

through_links() {
    cp cell.aut target.aut && ln target.aut other.aut && ln -s target.aut link.aut &&
        lts-minimize -e branching link.aut -o link.aut && [ -L link.aut ] &&
        makes 2 2 cat target.aut && cmp cell.aut other.aut
}
check "a symbolic link is followed, and a hard link keeps the old file" through_links

to_full_device() {
    exits 2 pipeline "$1 >/dev/full" && has "$err" 'standard output'
}

while read -r command; do
    check "a full standard output: $command" to_full_device "$command"
done <<'END'
lts-convert cell.aut
lts-info cell.aut
lts-check cell.aut never.ltl
lts-check cell.aut never.ltl --format json
lts-compare cell.aut buffer.aut
lts-audit cell.aut
lts-campaign jobs.lua
lts-campaign --merge shard.json
lts-simulate cell.aut
svl-lua - <<<'print(1)'
END

if ! strace -o /dev/null true 2>/dev/null; then
    skip "calls that fail" "strace is missing, or may not trace here"
    exit
fi

# survives FILES COMMAND...: the files are in the folder `out` before.
survives() {
    local file
    rm -rf out && mkdir -p out/why
    for file in $1; do
        cp buffer.aut "out/$file"
    done
    python3 "$root/tests/cli/writes.py" "$2" -j 1 "${@:3}"
}

while IFS='|' read -r files command; do
    read -ra words <<<"$command"
    check "$command" survives "$files" "${words[@]}"
done <<'END'
a.aut|lts-relabel --hide put out/a.aut -o out/a.aut
|lts-convert cell.aut -o out/a.aut.gz
a.exp left.aut|lts-convert chain.exp -o out/a.exp
a.fsm classes|lts-minimize cell.aut -o out/a.fsm --classes out/classes
a.seq|lts-simulate cell.aut --walk 3 --seed 1 -o out/a.seq
a.ltz|svl-lua save.lua
why/difference.aut|lts-compare cell.aut buffer.aut --evidence out/why
why/never.aut|lts-check chain.exp never.ltl --evidence out/why --also svg
report.html|lts-check chain.exp never.ltl --report out/report.html
report.xml why/finding-1.aut|lts-audit stops.aut --report out/report.xml --evidence out/why
report.json|lts-campaign jobs.lua --shard 1/1 --report out/report.json
report.csv|lts-campaign --merge shard.json --report out/report.csv
|lts-check chain.exp never.ltl --cache out/cache
END
