#!/usr/bin/env bash
# Every text input, as people save and name it, gives the result of the clean file or a message that names the cause.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

mkdir 'mes modèles' && cd 'mes modèles' && fixtures || exit 2
mkdir clean

# sample FILE LINE...
sample() {
    printf '%s\n' "${@:2}" >"clean/$1"
}

sample a.aut 'des (0, 3, 3)' '(0, "put", 1)' '(1, i, 2)' '(2, get, 0)'
sample a.exp '-- two cells' 'hide link in' 'par link in "left.aut" || "right.aut" end par' 'end hide'
sample a.hid hide put '"get"'
sample a.cut 'cut all but' put
sample a.ren rename 'put -> in' '"get" -> "out"'
sample b.ren rename 'put -> in' 'get -> out'
sample a.sync sync link
sample a.fsm 'lit(2) Bool "false" "true"' --- 0 1 --- '1 2 "put"' '2 1 "get"'
sample a.seq '"put"' 'then for ever:' '"i"' '"get"' '"put"'
sample a.dot 'DIGRAPH g {' 'subgraph cell {' 's -> p' 'p -> q [label="put"];' 'q -> p [label=get]' '}' '}'
sample model.lua '#!/usr/bin/lts-generate' '-- a cell' 'return svl.process({ n = 0 }, function(state, step)' \
    'step(state.n == 0 and "put" or "get", { n = 1 - state.n })' 'end)'
sample script.lua '#!/usr/bin/svl-lua' '-- a copy' 'local cell = svl.load("cell.aut")' 'cell:save("-")'
sample campaign.lua '-- one job' 'return { { model = "cell.aut",' 'properties = "clean/a.ltl" } }'
sample a.props '# two' 'live: AG <true>true' 'never:' 'G !get # why not'
sample a.ctl 'AG <true>true' 'EF [true]false'
sample a.ltl 'G(put -> F get)' 'G !get'
sample rers.txt '#1:' '(false R (! put | (true U get)))' '#2:' '(false R ! get)'
sample a.mcl 'library standard.mcl end_library' '(* soon *)' '<true* . "get">' 'true'
sample soon.mcl 'macro SOON (A) =' '<true* . A> true' 'end_macro'
sample a.mcf '% in the end' '[true*.put]' 'mu X. ([!get]X && <true>true)'
sample commands.txt '# a round' put 1 'undo 1' 1 get
cp "$root/tests/files/chain.pnml" clean/a.pnml
lts-check cell.aut clean/a.ltl --report clean/a.json >/dev/null

# The ways to read a file. Each prints the labels of a graph, or the verdicts of properties.

labels() {
    "$@" | lts-convert --to aut | cut -s -d '"' -f 2
}

rows() {
    { "$@" --format csv || [ $? = 1 ]; } | grep -Eo ',(true|false)(,|$)' | tr -d ,
}

graph() { labels lts-generate "$1"; }
piped() { labels lts-convert <"$1"; }
gzipped() { gzip <"$1" >"$1.GZ" && graph "$1.GZ"; }
included() { echo "\"$1\"" >outer.exp && graph outer.exp; }
loaded() { echo "return svl.load('$1')" >outer.lua && graph outer.lua; }
using() { echo "$1 using \"$2\" in \"cell.aut\" end $1" >outer.exp && graph outer.exp; }
synced() { labels lts-compose --sync "$1" left.aut right.aut; }
replayed() { labels lts-simulate cell.aut --to aut --replay "$1"; }
typed() { labels lts-simulate cell.aut --to aut <"$1"; }
script() { labels svl-lua "$1"; }
script_piped() { labels svl-lua - <"$1"; }
audited() { lts-audit --abstract variables "$1" >/dev/null && graph "$1"; }
properties() { rows lts-check cell.aut "$1"; }
properties_piped() { rows lts-check cell.aut - <"$1"; }
library() { echo "library $1 end_library SOON (\"get\")" >outer.mcl && properties outer.mcl; }
campaign() { rows lts-campaign "$1"; }
merged() { rows lts-campaign --merge "$1"; }

inputs='a.aut|graph|put i get
a.aut|piped|put i get
a.aut|gzipped|put i get
a.aut|included|put i get
a.exp|graph|put i put get get
a.exp|included|put i put get get
a.hid|using hide|i i i
a.cut|using cut|put i
a.ren|using rename|in i out
b.ren|using rename|in i out
a.sync|synced|put link put get get
a.fsm|graph|put get
a.seq|graph|put i get put
a.seq|replayed|put i get put
a.dot|graph|put get
a.pnml|graph|put link put get get
model.lua|loaded|put get
model.lua|audited|put get
script.lua|script|put i get
script.lua|script_piped|put i get
a.props|properties|true false
a.props|properties_piped|true false
a.ctl|properties|true false
a.ltl|properties|true false
rers.txt|properties|true false
a.mcl|properties|true
soon.mcl|library|true
a.mcf|properties|true
campaign.lua|campaign|true false
a.json|merged|true false
commands.txt|typed|put i get'

# The ways to save a file. Each is a filter.

windows() { printf '\xef\xbb\xbf' && sed 's/$/\r/'; }
lone_cr() { tr '\n' '\r'; }
loose() { sed -z '/^<?xml\|^#!/!s/^/\n/; s/\n/ \n\n\t/g; /"jobs"/!s/\([,)]\) /\1\t/g; s/[ \t\n]*$//'; }
pasted() { sed 's/ /\xc2\xa0/g; s/$/\xc2\xa0/; 2,$s/^/\xc2\xa0/'; }
utf16() { iconv -t UTF-16; }
zero_byte() { sed '$s/^/\x00/'; }

# What is refused, as `FILE VARIATION`, and how. XML may be in UTF-16, and Expat words its faults.
complaint() {
    case "$1 $2" in
    'a.pnml utf16') ;;
    'a.pnml pasted' | 'a.pnml zero_byte') echo ':[0-9]+: the XML is wrong' ;;
    'a.aut lone_cr') echo ':1: .*carriage return' ;;
    'a.aut zero_byte') echo ':4: expected a transition' ;;
    *utf16) echo ':1: .*UTF-16' ;;
    *zero_byte) echo ':[0-9]+: .*zero byte' ;;
    esac
}

# gives WANTED COMMAND...
gives() {
    exits 0 "${@:2}" && equal "$(<"$out")" "${1// /$'\n'}"
}

# takes_all FILE WANTED READER...: the name of each saved file has a space, an accent and capitals, where it may.
takes_all() {
    local variation message path="déjà ${1^^}"
    [ "$3" != library ] || path=${1^^}
    for variation in windows lone_cr loose pasted utf16 zero_byte; do
        echo "$variation"
        "$variation" <"clean/$1" >"$path"
        message=$(complaint "$1" "$variation")
        if [ -z "$message" ]; then
            gives "$2" "${@:3}" "$path" || return
        else
            ! "${@:3}" "$path" 2>"$err" && has "$err" "$message" || return
        fi
    done
}

# Turkish has a decimal comma, and in it `I` is not the capital of `i`.
has_turkish=false
if localedef -i tr_TR -f ISO-8859-9 "$scratch/tr_TR" 2>/dev/null; then
    has_turkish=true
fi
# The C library's setlocale leaks its copy of LOCPATH.
in_turkish() {
    ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 LOCPATH=$scratch LC_ALL=tr_TR "$@"
}

while IFS='|' read -r file reader wanted; do
    read -ra words <<<"$reader"
    check "$file, $reader" takes_all "$file" "$wanted" "${words[@]}"
done <<<"$inputs"

printf 'des (0,2,2)\n(0,"a\xc2\xa0b",1)\n(1,c,0)\n' >spaced.aut
printf '<"a\xc2\xa0b">true\n<'\''a\xc2\xa0.'\''>true\n' >spaced.ctl
check "a no-break space in quotes is kept" gives 'true true' rows lts-check spaced.aut spaced.ctl

label=$'a\xc2\xa0b'
echo "(* the user's *) <'$label'>true" >spaced.mcl
check "also after a comment with a quote" gives true rows lts-check spaced.aut spaced.mcl
echo "(* 5\" *)${label:1:-1}total cut \"$label\" in \"spaced.aut\" end cut" >spaced.exp
check "which hides no other one" prints 0 '^des \(0,0,1\)' lts-compose spaced.exp --to aut
cat >spaced.lua <<END
print(#[[$label]], #[=[]]$label]=], --[[ it's ]] #'$label',${label:1:-1}#"\\z
$label\\"",${label:1:-1}0) -- [[ it's
print(${label:1:-1}1)
END
check "and in every kind of Lua string" gives $'4\t6\t4\t5\t0 1' svl-lua spaced.lua
printf 'des (0,1,2)\n(0,%s,1)\n' "$label" >unquoted.aut
check "in a label without quotes it is a space" prints 0 '"a b"' lts-convert unquoted.aut --to aut

mkdir bare && cp cell.aut bare/cell.AUT && cp clean/a.cut bare/most.CUT
echo 'cut using "most" in "cell" end cut' >bare/network.exp
check "an .exp adds an extension in capitals, and looks beside itself first" gives 'put i' graph bare/network.exp

mkdir problems && cp cell.aut problems/MODEL.AUT && cp clean/a.ltl problems/A.LTL
cp clean/rers.txt problems/PROPERTIES.TXT
check "a campaign finds names in capitals" gives 'true false true false' campaign problems

# same_in_capitals EXTENSION COMMAND...: the file that is its last argument has the same form in either case.
same_in_capitals() {
    "${@:2}" "new.$1" && "${@:2}" "new.${1^^}" && cmp <(head -c 20 "new.$1") <(head -c 20 "new.${1^^}")
}

for extension in aut aut.gz ltz exp fsm seq dot; do
    check "a graph in .${extension^^}" same_in_capitals "$extension" lts-convert cell.aut -o
done
for extension in txt csv json xml html; do
    check "a report in .${extension^^}" same_in_capitals "$extension" lts-check cell.aut -f true --report
done
for extension in txt aut seq svg; do
    check "a trace in .${extension^^}" same_in_capitals "$extension" lts-simulate cell.aut --walk 3 --seed 1 -o
done

if ! $has_turkish; then
    skip "locales" "localedef has no sources, which are in the package locales"
    exit
fi

cat >rates.lua <<'END'
return svl.process({}, function(_, step)
  step("at", 0.5, {})
  step("rate " .. 1 / 4, {})
  for key in pairs({ a = true, B = true }) do return step(key .. ("i"):upper(), {}) end
end)
END
cat >turkish.lua <<'END'
assert(os.setlocale("") and tostring(0.5) == "0,5")
local own = svl.process({}, function(_, step) step("own", 0.5, {}) end)
assert(not pcall(svl.load, "none.aut") and tostring(0.5) == "0,5")
svl.par({ svl.load("rates.lua"), svl.load("clean/a.dot"):cut("put"), own }):save("-")
END
echo 'assert(os.setlocale("")) return { "problems", { model = "rates.lua", formulas = { "<BI>true" } } }' >jobs.lua

sorted() { "$@" | LC_ALL=C sort | tr ' ' _; }
timed_report() { lts-campaign jobs.lua --timeout 100.5 --report timed.json >/dev/null || merged timed.json; }

check "a tool ignores the locale" gives 'BI at(0.5) rate_0.25' \
    in_turkish sorted labels lts-generate --timeout 100.5 rates.lua
check "so does the library, in a script that sets it" gives 'BI at(0.5) own(0.5) rate_0.25' \
    in_turkish sorted script turkish.lua
check "and a campaign that does" gives 'true false true false true' in_turkish timed_report
check "and the prompt" prints 0 '0\.25' in_turkish on_terminal svl-lua <<<$'1/4\nos.exit()'
