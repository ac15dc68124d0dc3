#!/usr/bin/env bash
# The reports in their formats, shards, and the merge.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixtures
lts-compose chain.exp --hide link -e divbranching -o reduced.ltz
printf 'a: G(put -> F get)\nb: G !get\nc: F put\n' >three.props
printf 'each(i in 1..2): G !a(i)\n' >each.props
cat >mixed.lua <<'EOF'
return {
  { name = "good", model = "buffer.aut", formulas = { a = "F get", b = "G !get" } },
  { name = "absent", model = "absent.aut", formulas = { "true" } },
  { name = "wrong", model = "reduced.ltz", formulas = { a = "F link", b = "F put" } },
}
EOF
cat >fine.lua <<'EOF'
return {
  { name = "one", model = "chain.exp", properties = "three.props" },
  { name = "two", model = "cell.aut", formulas = { "F get" } },
  { name = "three", model = "lossy.aut", properties = "three.props" },
}
EOF

parsed() {
    python3 "$root/tests/cli/reports.py" "$@"
}

# rows ARGUMENT...: job, property and verdict from lts-campaign, on one line.
rows() {
    { lts-campaign --format csv "$@" || true; } | tail -n +2 | cut -d, -f1-3 | paste -sd ' '
}

# shards STEM COUNT ARGUMENT...: writes STEM1.json and so on.
shards() {
    local i
    for ((i = 1; i <= $2; i++)); do
        lts-campaign "${@:3}" --shard "$i/$2" --report "$1$i.json" >/dev/null 2>&1
    done
}

# blames REGEX FILE...: the merge fails, and says so in its report too.
blames() {
    prints 2 "$1" lts-campaign --merge "${@:2}" && has "$err" "$1"
}

check "odd names and labels stay text, also through a merge" parsed names
check "errors are rows, and the others go on" parsed errors
check "Ctrl-C leaves the reports" parsed interrupted SIGINT
check "SIGTERM leaves the reports" parsed interrupted SIGTERM
check "--timeout bounds a job's model" prints 2 '^endless +error .*out of time' lts-campaign slow.lua --timeout 0.1
check "-f adds a property to each job" prints 1 '^two +all.1 +false' lts-campaign fine.lua -f 'G !put'

counts_the_parts() {
    exits 1 lts-check "$root/examples/abp/protocol.lua" -f 'G !put' --strategy walk --format json && python3 -c '
import json, sys
row = json.load(open(sys.argv[1]))["jobs"][0]["properties"][0]
nodes = [[int(word) for word in line.split()[:3]] for line in row["tree"].splitlines()]
assert row["largest_states"] >= max(states for _, components, states in nodes if components > 1), row' "$out"
}
check "the largest graph of a search may be one of its parts" counts_the_parts

rings rings.exp 14
check "unknown is an error in JUnit" prints 3 '<error type="unknown"' \
    lts-check rings.exp -f 'AG EF <a1>true' --strategy flat --timeout 0.01 --format junit

refusal_is_reported() {
    refuses link lts-check reduced.ltz -f 'F put' -f 'F link' --format json --report refused.csv &&
        has refused.csv '^,error,.*link'
}
check "a refusal of lts-check prints nothing, and is in the files" refusal_is_reported
check "a report needs a known extension" refuses 'ends in .txt' lts-check buffer.aut -f true --report r.pdf
check "a report needs a folder" refuses 'no/r.csv: cannot write' lts-check buffer.aut -f true --report no/r.csv

spares_inputs() {
    mkdir folder && cp buffer.aut folder/model.aut && printf '#0:\nF put\n' >folder/properties.txt &&
        refuses 'is an input' lts-campaign folder --report ./folder/properties.txt &&
        refuses 'is an input' lts-check buffer.aut folder/properties.txt --report folder/properties.txt &&
        has folder/properties.txt 'F put'
}
check "a report replaces no input" spares_inputs

outlives_its_reader() {
    seq 3000 | sed 's/.*/p&: F put/' >long.props
    lts-check buffer.aut long.props --report long.CSV 2>/dev/null | true
    equal "$(wc -l <long.CSV)" 3001
}
check "the files are written after standard output is closed" outlives_its_reader

traces_yield() {
    { echo 'des (0, 1001, 1002)' && seq 0 999 | awk '{ print "(" $1 ", step, " $1 + 1 ")" }' &&
        echo '(1000, bad, 1001)'; } >far.aut
    seq 600 | sed 's/.*/p&: G !bad/' >false.props
    prints 1 '^0 true, 600 false$' lts-check far.aut false.props --max-memory 8M -j2 --report tight.xml &&
        has "$err" 'no room for the traces'
}
check "traces give way to verdicts" traces_yield

for value in 0/2 3/2 1 1/ /2 1/2x 1/100001 4294967297/4294967298; do
    check "--shard $value is refused" refuses 'takes K/N' lts-check buffer.aut -f true --shard "$value"
done

merges_to_the_whole() {
    shards "whole$1-" "$1" "${@:2}"
    equal "$(rows --merge "whole$1"-*.json)" "$(rows "${@:2}")"
}
for count in 1 2 3 9; do
    check "$count shards merge to the whole" merges_to_the_whole "$count" fine.lua
done
check "so do shards with errors" merges_to_the_whole 4 mixed.lua
aut each.aut '0 put 1' '1 get 0' '2 a(1) 2' '2 a(2) 2'
echo 'return { { model = "each.aut", properties = { "each.props", "three.props" } } }' >each.lua
check "so do the instances of a property" merges_to_the_whole 6 each.lua
check "which are all there" prints 1 '^4 true, 1 false$' lts-campaign --merge whole6-*.json
check "properties are dealt in turn" equal "$(rows fine.lua --shard 1/3)" "one,a,true two,inline.1,true three,c,true"
check "a shard loads only its models" exits 0 lts-campaign mixed.lua --shard 1/9

shards s 3 fine.lua
shards other 3 fine.lua --traces infinite
check "a merge has the status of the whole" exits 1 lts-campaign --merge s3.json s1.json s2.json
check "a missing shard is named" blames 'shard 2/3 is missing' s1.json s3.json --report gap.json
check "and stays missing in the merged report" blames 'shard 2/3 is missing' gap.json
check "a repeated shard is named" blames 'shard 1/3 is repeated' s1.json s2.json s3.json s1.json
check "other options are foreign, even first" blames 'other1.json is foreign' other1.json s2.json s3.json
check "another count is foreign" blames 'whole2-1.json is foreign' s?.json whole2-1.json
check "an absent file is named" blames 'none.json: No such file' s?.json none.json
check "a deleted property is noticed" parsed lacking
check "a merge replaces no shard" refuses 'is an input' lts-campaign --merge s?.json --report s1.json
check "not even one that is no operand" refuses 's1.json is a shard' lts-campaign --merge --report s?.json
check "a merge decides nothing" refuses 'decides nothing' lts-campaign --merge s?.json --shard 1/2

head -n 15 s2.json >cut.json
check "a truncated shard has its line" blames 'cut.json:16: the report is truncated' s1.json cut.json s3.json
sed '3s/:/=/' s2.json >bad.json
check "bad JSON has its line" blames 'bad.json:3: not JSON' s1.json bad.json s3.json
sed 's/"verdict": "false"/"verdict": "no"/' s2.json >value.json
check "a wrong value has its place" blames 'value.json: "verdict" of property 1 of job 1' s1.json value.json s3.json
sed '1s/^/\xef\xbb\xbf/; s/$/\r/' s2.json >windows.json
check "a shard may come from Windows" exits 1 lts-campaign --merge s1.json windows.json s3.json

aut left.aut '0 put 1' '1 link 1'
shards changed 3 fine.lua
check "a changed component is foreign" blames 'changed2.json is foreign: .* of one' s1.json changed2.json s3.json
check "even if it comes first" blames 'changed1.json is foreign: .* of one' changed1.json s2.json s3.json

# differ_in OLD NEW: shards are foreign if their file of properties starts with the one and with the other.
differ_in() {
    echo 'return { { model = "lossy.aut", properties = "top.props" } }' >top.lua
    printf '%s\na: %s\nb: %s\n' "$1" "$3" "$3" >top.props && shards top-old 2 top.lua
    printf '%s\na: %s\nb: %s\n' "$2" "$3" "$3" >top.props && shards top-new 2 top.lua
    blames 'top-new2.json is foreign' top-old1.json top-new2.json
}
check "other assumptions are foreign" differ_in 'assuming weak get' 'assuming weak put' 'G F get'
check "other macros are foreign" differ_in 'macro M () = true end_macro' 'macro M () = false end_macro' 'mcl: M ()'

# within MEGABYTES COMMAND...: it exits 1, and is never larger than that.
within() {
    exits 1 python3 -c '
import os, subprocess, sys
child = subprocess.Popen(sys.argv[2:] + ["-j2", f"--max-memory={sys.argv[1]}M"], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(usage.ru_maxrss, "kB")
sys.exit(os.waitstatus_to_exitcode(status) if usage.ru_maxrss <= int(sys.argv[1]) << 10 else 9)' "$@"
}

{ echo 'des (0, 100, 100)' && seq 0 99 | awk '{ print "(" $1 ", a" $1 ", " ($1 + 1) % 100 ")" }'; } >ring.aut
seq 0 9999 | awk '{ print "p" $1 ": G(a" int($1 / 100) " -> X a" $1 % 100 ")" }' >ring.props
if sanitized; then
    skip "the size of a run" "a sanitizer adds to it"
else
    check "10,000 properties and their reports keep to the memory" within 32 \
        lts-check ring.aut ring.props --report ring.json --report ring.html
    check "so does their merge" within 80 lts-campaign --merge ring.json --report merged.html
    check "or it says that it cannot" refuses 'ring.json: out of memory' lts-campaign --merge ring.json --max-memory 16M
fi
