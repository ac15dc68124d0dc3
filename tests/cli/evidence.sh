#!/usr/bin/env bash
# Evidence: as lts-check and scripts show it, and in files.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixtures
echo 'hide link in "chain.exp" end hide' >hiding.exp
all=(--also txt --also seq --also svg)

# shows TEXT COMMAND...: it exits 1, and these are its indented lines.
shows() {
    exits 1 "${@:2}" && equal "$(grep '^ ' "$out")" "$1"
}

check "a single false property shows its path, with hidden labels and components" shows '  1  put             left
  2  link (hidden)   left, right
  3  get             right' lts-check hiding.exp -f 'AG [get]false'
check "a lasso" shows '  1  put              lossy
  then for ever:
  2  tau (internal)   lossy' lts-check lossy.aut -f 'G(put -> F get)'
check "a deadlock" shows '  1  bad   stops
  deadlock: nothing can move' lts-check stops.aut -f 'AG <true>true'
aut fork.aut '0 a 1' '1 b 2' '1 c 3' '2 b 2' '3 c 3'
check "a partial trace says so" prints 1 'partial|no single run' lts-check fork.aut -f 'AG [a] EF <d>true'
check "the one false property of a batch shows its trace" \
    prints 1 '^why 1 is false:$' lts-check stops.aut -f 'AG [bad]false' -f 'EF <bad>true'
check "two do not" shows '' lts-check stops.aut -f 'AG [bad]false' -f '[bad]false'
check "unless asked" shows $'  1  put   buffer\n  1  put   buffer' \
    lts-check buffer.aut -f 'AG [put]false' -f '[put]false' --show false
check "--show all has witnesses" prints 0 '^  2  get' lts-check buffer.aut -f 'EF <get>true' --show all
check "--show none" shows '' lts-check stops.aut -f 'AG [bad]false' --show none
check "CSV has no trace" shows '' lts-check stops.aut -f 'AG [bad]false' --format csv
check "and refuses one" refuses 'CSV' lts-check stops.aut -f true --format csv --show all
echo 'return svl.par({ svl.load("left.aut"), svl.load("left.aut") }, { sync = {} })' >twins.lua
check "components of one name are told apart" prints 1 'put +left#2$' lts-check twins.lua -f '[put][put]false'
check "--explain says more" prints 0 '^  .*get' lts-check chain.exp -f 'AG EF <get>true' --explain
check "in a column of CSV" prints 0 ',note,method,explanation$' lts-check chain.exp -f 'AG EF <get>true' --explain --format csv

# line FILE LABEL COUNT: that many steps, and then `end`.
line() {
    local i edges=()
    for ((i = 0; i < $3; i++)); do
        edges+=("$i $2 $((i + 1))")
    done
    aut "$1" "${edges[@]}" "$3 end $(($3 + 1))"
}

line quiet.aut i 20
line busy.aut work 20
line long.aut work 100
check "a terminal folds hidden steps" prints 1 ' 14 hidden steps' on_terminal "lts-check quiet.aut -f 'AG [end]false'"
check "a file does not" prints 1 '^  10  tau' lts-check quiet.aut -f 'AG [end]false'
check "a short trace keeps what the property ignores" \
    prints 1 '^  10  work' on_terminal "lts-check busy.aut -f 'AG [end]false'"
check "a long one folds that too" \
    prints 1 ' 94 steps that are hidden from the property' on_terminal "lts-check long.aut -f 'AG [end]false'"

printf 'arrives: G(put -> F get)\nsilent: AG [get]false\nlive: AG <true>true\n' >three.props
check "--evidence makes its folder, and says where the files went" prints 1 \
    '^  lasso saved in a/b/arrives.aut, .txt, .seq, .svg$' lts-check lossy.aut three.props --evidence a/b "${all[@]}"
check "a lasso as .aut" equal "$(cat a/b/arrives.aut)" $'des (0,2,2)\n(0,"put",1)\n(1,"i",1)'
check "as SEQ" equal "$(cat a/b/arrives.seq)" $'Evidence: arrives is false\n"put"\nthen for ever:\n"i"'
check "as text" has a/b/arrives.txt '^  then for ever:$'
check "a path" equal "$(cat a/b/silent.aut)" $'des (0,2,3)\n(0,"put",1)\n(1,"get",2)'
check "lts-simulate replays the .aut" exits 0 lts-simulate lossy.aut --replay a/b/arrives.aut
check "and the SEQ" prints 0 'then for ever' lts-simulate lossy.aut --replay a/b/arrives.seq
check "a subgraph has the same verdict" exits 0 lts-check a/b/live.aut -f 'AG <true>true'
check "CSV names the kind and the file" \
    prints 1 '^arrives,false,.*,lasso,c/arrives.aut$' lts-check lossy.aut three.props --evidence c/ --format csv

# saves FILE TEXT ARGUMENT...
saves() {
    exits 1 lts-check --evidence saved "${@:3}" && equal "$(cat "saved/$1")" "$2"
}

check "a hidden rule has its real label" \
    saves 1.aut $'des (0,3,4)\n(0,"put",1)\n(1,"link",2)\n(2,"get",3)' hiding.exp -f 'AG [get]false'
aut spelt.aut '0 tau 1' '1 i 2'
check "in the spelling of --tau" saves 1.aut $'des (0,2,3)\n(0,"tau",1)\n(1,"i",2)' spelt.aut --tau=tau -f 'AG ["i"]false'
check "SEQ marks a deadlock" saves 1.seq $'Evidence: 1 is false\n"bad"\n<deadlock>' stops.aut -f 'AG <true>true' --also seq
rings huge.exp 12
check "a subgraph of the reduced graph says so" \
    prints 0 'subgraph of the reduced graph saved' lts-check huge.exp -f 'AG EF <a1>true' --evidence saved

leaves_nothing_stale() {
    exits 1 lts-check stops.aut -f 'AG [bad]false' --evidence stale "${all[@]}" &&
        exits 1 lts-check cell.aut -f 'AG [put]false' --evidence stale &&
        equal "$(ls -A stale)" 1.aut &&
        echo 'my notes' >stale/1.txt &&
        exits 3 lts-check huge.exp -f 'AG EF <a1>true' --strategy flat --max-memory 16M --evidence stale &&
        equal "$(ls -A stale)" 1.txt
}

names_are_safe() {
    local long
    long=$(printf 'n%.0s' {1..300})
    printf '%s: [bad]false\n' "${long}a" "${long}b" >'.50%.ctl'
    echo true >other.ctl
    exits 1 lts-check stops.aut '.50%.ctl' other.ctl --evidence names &&
        equal "$(compgen -G 'names/%2E50%25.n*%%*.aut' | wc -l)" 2
}

check "no evidence of an earlier run is left, but the user's files are" leaves_nothing_stale
check "odd and long names get files of their own" names_are_safe
echo 'left: AG [get]false' >left.ctl
check "evidence does not replace the model" refuses 'left.aut is an input' lts-check left.aut left.ctl --evidence .
check "nor a component" refuses 'left.aut is an input' lts-check chain.exp left.ctl --evidence .
check "a folder that cannot be is refused" refuses 'cannot save' lts-check cell.aut -f true --evidence cell.aut
check "so is an unknown format" refuses 'png' lts-check cell.aut -f true --evidence saved --also png
check "and --also alone" refuses 'needs --evidence' lts-check cell.aut -f true --also svg

aut odd.aut $'0 <b>&"x"\033[0m]]> 1'
cp odd.aut '<&>.aut'

chart_is_text() {
    exits 1 lts-check '<&>.aut' -f 'AG <true>true' --evidence odd --also svg && has "$out" '\\x1b' && python3 -c '
import xml.etree.ElementTree as tree
texts = [node.text for node in tree.parse("odd/1.svg").findall(".//{*}text")]
assert "<&>" in texts and "<b>&\"x\"\\x1b[0m]]>" in texts, texts'
}

chart_has_lanes() {
    exits 1 lts-check hiding.exp -f 'AG [get]false' --evidence lanes --also svg && python3 -c '
import xml.etree.ElementTree as tree
chart = tree.parse("lanes/1.svg")
lanes = {node.get("x"): node.text for node in chart.findall("{*}text[@class=\"name\"]")}
moved = [[lanes[dot.get("cx")] for dot in step.findall("{*}circle")] for step in chart.findall("{*}g")]
assert moved == [["left"], ["left", "right"], ["right"]], moved'
}

seq_refuses_quotes() {
    exits 2 lts-check odd.aut -f 'AG <true>true' --evidence quotes --also seq && has "$err" 'SEQ cannot hold' &&
        equal "$(ls -A quotes)" 1.aut
}

check "labels and names stay text in a chart" chart_is_text
check "its dots are on the lanes that moved" chart_has_lanes
check "SEQ refuses a label with a quote, and the rest is saved" seq_refuses_quotes

script() {
    echo "local lossy = svl.load('lossy.aut') $1" >script.lua
    svl-lua script.lua
}

check "a failed svl.property shows its trace" shows '      why [put]false is false:
      1  put   lossy' script 'svl.property("p", lossy:satisfies("[put]false"))'
check "but not another answer's" shows '' script 'local a = lossy:satisfies("[put]false")
    local b = lossy:satisfies("AG [get]false")
    svl.property("a", a)'
check "nor one that was expected" shows '' \
    script 'svl.property("p", lossy:satisfies("[put]false"), { expect = false }) svl.property("q", false)'
check "a failed property of a batch does" shows '      1  put   lossy' script 'lossy:check({ "[put]false", "true" })'
check "a script reads, prints and saves evidence" prints 0 '^  then for ever:$' script '
    local why, verdict = lossy:evidence("G(put -> F get)")
    lossy = nil
    collectgarbage()
    assert(verdict == false and why.kind == "lasso" and why.length == 2 and why.cycle == 2)
    local first, second = table.unpack(why:steps())
    assert(first.label == "put" and not first.hidden and second.hidden and second.components[1] == "lossy")
    print(why:save("why.aut"):save("why.SVG"))'
check "as lts-check does" cmp why.aut a/b/arrives.aut
check "also of a batch" exits 0 script '
    local _, outcomes = lossy:check("three.props", { evidence = true, explain = true, quiet = true })
    assert(outcomes[2].evidence.kind == "path" and outcomes[3].evidence.kind == "subgraph" and outcomes[1].explanation)'
check "an unknown extension is an error at the script's line" \
    refuses 'script.lua:1: why.png' script 'lossy:evidence("[put]false"):save("why.png")'
check "the demo shows a frame lost for ever" prints 0 'tau \(internal\) +frames' svl-lua "$root/examples/abp/verify.lua"
