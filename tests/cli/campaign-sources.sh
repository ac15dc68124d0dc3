#!/usr/bin/env bash
# Which jobs lts-campaign finds in a folder, and makes of a script.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixtures

# results ARGUMENT...: each row of the report as JOB:PROPERTY:VERDICT, a line each.
results() {
    { lts-campaign --format csv "$@" || true; } |
        python3 -c 'import csv, sys; [print(row["job"], row["property"], row["verdict"], sep=":") for row in csv.DictReader(sys.stdin)]'
}

# problem FOLDER FILE...: a folder with these models, and one property.
problem() {
    mkdir -p "$1" && echo 'live: AG <true>true' >"$1/all.PROPS" && cp "${@:2}" "$1"
}

problem set/p10 buffer.aut
problem set/p9 stops.aut
problem "set/deep/a b" chain.exp left.aut right.aut
problem set/named buffer.aut stops.aut
mv set/named/stops.aut set/named/model.aut
problem set/.hidden stops.aut
ln -s .. set/deep/loop
wanted=$'set/deep/a b:live:true\nset/named:live:false\nset/p9:live:false\nset/p10:live:true'

check "a folder's problems come in their order" equal "$(results set)" "$wanted"
check "with the same names from anywhere" equal "$(cd set/p9 && results ..//)" "$wanted"
check "a problem is a campaign too" equal "$(results set/p10)" "p10:live:true"
check "two jobs of one name are refused" refuses 'two jobs are named set/deep/a b' lts-campaign set ./set

problem mixed/good buffer.aut
problem mixed/vague buffer.aut stops.aut
mkdir mixed/bare && cp mixed/good/all.PROPS mixed/bare
check "two candidates are an error" prints 2 'both buffer.aut and stops.aut may be the model' lts-campaign mixed
check "a folder without a model is named" has "$err" 'mixed/bare has properties and no model'
check "and the others go on" has "$out" 'live +true'

mkdir empty
check "a folder without problems is refused" refuses 'empty holds no problem' lts-campaign empty
check "so is a model" refuses 'neither a folder nor a Lua script' lts-campaign buffer.aut

mkdir scripts
cat >scripts/count.lua <<'LUA'
local size, stops = svl.parameter("size", 1), svl.parameter("stops", false)
return svl.process({ n = 0 }, function(state, step)
  if state.n < size then step("up", { n = state.n + 1 }) elseif not stops then step("reset", { n = 0 }) end
end)
LUA
cat >scripts/all.lua <<'LUA'
print("this is no part of the report")
local most = svl.parameter("most", 2)
return {
  {
    model = "count.lua",
    parameters = { size = { 1, most }, stops = { false, true } },
    formulas = { twice = "<up><up>true", "AG <true>true" },
  },
  { model = svl.load("../chain.exp"):hide("link"), name = "chain", properties = "../set/p9/all.PROPS" },
  { model = "../stops.aut", name = "endless", formulas = { "G !bad" }, traces = "infinite" },
  { folder = "../set/p10", name = "ten" },
  "../set/p9",
}
LUA
check "a script has a job for each combination" equal "$(results scripts/all.lua most=3)" "\
count.lua size=1 stops=false:inline.1:true
count.lua size=1 stops=false:twice:false
count.lua size=1 stops=true:inline.1:false
count.lua size=1 stops=true:twice:false
count.lua size=3 stops=false:inline.1:true
count.lua size=3 stops=false:twice:true
count.lua size=3 stops=true:inline.1:false
count.lua size=3 stops=true:twice:true
chain:live:true
endless:inline.1:true
ten:live:true
p9:live:false"
check "a parameter that it lacks is refused" refuses "parameter.*mots" lts-campaign scripts/all.lua mots=3

# rejects REGEX CODE: a script of that code is refused so.
rejects() {
    echo "$2" >bad.lua
    refuses "$1" lts-campaign bad.lua
}

check "a model is no campaign" rejects 'a model is for lts-check' 'return svl.load("buffer.aut")'
check "nor is an empty list" rejects 'has no job' 'return {}'
check "a misspelt field is named with its job" rejects "^lts-campaign: bad.lua.*job 2: there is no option 'propertys'" \
    'return { "set", { model = "buffer.aut", propertys = "a.props" } }'
check "a job needs properties" rejects 'job 1: it has no properties' 'return { { model = "buffer.aut" } }'
check "a parameter needs a value" rejects 'the parameter n has no value' \
    'return { model = "a.lua", parameters = { n = {} }, formulas = { "true" } }'
check "a strategy must exist" rejects "strategy cannot be 'fast'" \
    'return { model = "buffer.aut", strategy = "fast", formulas = { "true" } }'
check "too many combinations are refused" rejects 'past the limit of 1000000 jobs' \
    'local v = {} for i = 1, 2000 do v[i] = i end return { model = "a.lua", parameters = { a = v, b = v }, formulas = { "true" } }'

echo 'return { { model = "gone.aut", formulas = { "true" } }, { model = "buffer.aut", formulas = { "G !i", "F get" } } }' >errors.lua
check "a missing model and a wrong property stop no other" prints 2 'inline.2 +true' lts-campaign errors.lua

# As when the cache or the reports of other shards are inside the source.
files_come_and_go() {
    local status=0
    mkdir -p busy/cache && aut busy/model.aut '0 a 0' && echo 'p: AG <a>true' >busy/p.props || return
    until [ -e busy/done ]; do touch busy/cache/{1..500} && rm busy/cache/*; done &
    for _ in {1..200}; do lts-campaign busy >/dev/null || status=1; done
    touch busy/done
    wait
    return "$status"
}
check "files that vanish during the search are passed over" files_come_and_go

check "a script cannot end the run" rejects 'cannot call os.exit' 'os.exit(0)'

said_once() {
    equal "$(lts-campaign errors.lua 2>&1 | grep -c 'No such file')" 1
}
check "an error shows once where both streams meet" said_once

mkdir faults && cp buffer.aut faults
cat >faults/a.props <<'PROPS'
good: F get
open: G (put ->
  F get
empty:
marked:
  mcl: [true*. put
none(x in absent(x)): F get
each(i in 1..2): G (a(i) U
twice: F put
twice: G !put
stated: G !get expect false
  or so
last: G !get
PROPS
printf 'F get\nG (put ->\nF put\n' >faults/b.props
echo '[true*' >faults/c.mcl
printf '#0:\n(G (\n#1:\n(F get)\n' >faults/d.ltl
check "a wrong property takes no other down" equal "$(results faults -f 'G (' -f 'F put' | cut -d: -f2- | paste -sd ' ')" "\
a.good:true a.open:error a.empty:error a.marked:error a.none:error a.each:error a.twice:true a.twice#8:error \
a.stated:false a.10:error a.last:false b.props:error c.mcl:error d.0:error d.1:true all.1:error all.2:true"
check "and has its line" prints 2 'a.open +error.*a.props:3: expected' lts-campaign faults --cache faults.cache
check "with the caret on a line of its own" has "$out" '^ +\^$'
check "the others are cached" prints 2 '; 5 from the cache' lts-campaign faults --cache faults.cache
check "lts-check refuses them all" refuses 'a.props:3: expected' lts-check buffer.aut faults/a.props

wrong_ones_merge() {
    local i
    for i in 1 2 3; do exits 2 lts-campaign faults --shard "$i/3" --report "faults$i.json" || return; done
    equal "$(results --merge faults?.json --report faults.html --report faults.xml)" "$(results faults)"
}
check "wrong properties are dealt to shards like others" wrong_ones_merge
