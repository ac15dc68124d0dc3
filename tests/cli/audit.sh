#!/usr/bin/env bash
# lts-audit: its findings, its reports and its ways to end; and the audit in scripts.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixtures
washer=$root/examples/controller/washer.lua
aut p.aut '0 bad 1' '1 s 0' '0 t 0'
aut q.aut '0 worse 1' '1 t 0' '0 s 0'
echo 'par s, t in "p.aut" || "q.aut" end par' >jam.exp
aut dead.aut '0 put 1' '1 get 0' '2 lost 0'
aut choice.aut '0 a 1' '0 a 2' '1 b 0' '2 c 0'

# finds ROWS ARGUMENT...: the rows `kind,component,subject`, sorted and on one line.
finds() {
    lts-audit --format csv "${@:2}" >table
    equal "$(tail -n +2 table | cut -d, -f1-3 | LC_ALL=C sort | paste -sd ';')" "$1"
}

# parses FILE EXPRESSION: the Python expression is true of the JSON or XML, which it calls `it`.
parses() {
    python3 -c 'import json, sys, xml.etree.ElementTree as xml
it = json.load(open(sys.argv[1])) if sys.argv[1].endswith("json") else xml.parse(sys.argv[1]).getroot()
assert eval(sys.argv[2]), open(sys.argv[1]).read()' "$@"
}

check "a clean design" prints 0 '^no findings$' lts-audit chain.exp
check "one from a pipe" prints 1 '^deadlock' pipeline 'lts-audit <stops.aut'
check "a deadlock has its trace" prints 1 '^ +[12]  bad' lts-audit jam.exp
check "unless none is wanted" equal "$(lts-audit jam.exp --show none | grep -c '  bad')" 0
check "a bare graph's choice is harmless" prints 0 '^conflict \(harmless\) in choice' lts-audit choice.aut
check "CSV starts with the kind and the component" prints 0 '^kind,component,' lts-audit --format csv chain.exp
for method in default compositional symbolic flat; do
    check "$method: dead parts" finds 'unreachable-state,dead,2;unused-label,dead,lost;unused-transition,dead,2 --lost--> 0' \
        dead.aut --method $method
    check "$method: a livelock" finds 'livelock,,' lossy.aut --method $method
done
check "they have one cause" prints 1 '^3 findings with 1 cause$' lts-audit dead.aut

mapfile -t spokes < <(for i in {1..20}; do echo "1 a$i 0"; done)
aut long.aut '0 a 0' "${spokes[@]}"
check "a long group is cut short" prints 1 '^    and 34 more' lts-audit long.aut
check "unless all is asked for" equal "$(lts-audit long.aut --show false | grep -c '^    unused')" 40

mapfile -t spokes < <(seq -f '%g a 0' 10003)
aut many.aut '0 a 0' "${spokes[@]}"
cuts_many_causes() {
    prints 1 '^  and 19808 more findings' lts-audit many.aut --report many.html --report many.txt &&
        has many.html 'no room for 4 more causes' && equal "$(grep -c '^unreachable' many.txt)" 10003
}
check "so are many causes, on the terminal and the page" cuts_many_causes

lts-minimize -e branching cell.aut -o reduced.ltz
check "a reduced graph is refused" refuses 'as-is' lts-audit reduced.ltz
check "except as it is" exits 0 lts-audit reduced.ltz --as-is
check "a graph has no variables to abstract" refuses 'needs a model in Lua' lts-audit cell.aut --abstract guards
check "an unknown method" refuses 'takes default, compositional' lts-audit cell.aut --method guess
check "an abstraction marks what is possible" prints 1 '\(possible\)' lts-audit "$washer" --abstract variables

reports_all=(--report r.txt --report r.csv --report r.json --report r.xml --report r.html)
writes_reports() {
    exits 1 lts-audit jam.exp "${reports_all[@]}" && diff "$out" r.txt && has r.csv '^deadlock,,,,.*,1,yes,,$' &&
        parses r.json 'it["summary"]["status"] == 1 and "bad" in it["findings"][0]["trace"]' &&
        parses r.xml 'it.get("failures") == "1" and "local-deadlock" in it.find(".//failure").text' &&
        has r.html 'Sequence chart'
}
check "five reports at once" writes_reports

reports_success() {
    exits 0 lts-audit chain.exp --report r.xml --report r.json && parses r.json 'it["findings"] == []' &&
        parses r.xml '[it.get(key) for key in ("tests", "failures", "errors")] == ["1", "0", "0"]'
}
check "a clean design is a case that passes" reports_success

reports_errors() {
    refuses 'missing.aut' lts-audit missing.aut "${reports_all[@]}" && has r.csv '^error,.*missing.aut' &&
        has r.txt '^error: ' && has r.html 'missing.aut: ' && parses r.xml 'it.get("errors") == "1"' &&
        parses r.json 'it["error"] and it["summary"]["status"] == 2'
}
check "the files hold an error, and not an earlier run" reports_errors

printf 'des (0,2,3)\n(0,"<script>alert(1)</script>,&",1)\n(2,"=cmd\x1b[2J",0)\n' >'<b>.aut'
keeps_text() {
    exits 1 lts-audit '<b>.aut' "${reports_all[@]}" && ! grep -l -e $'\x1b' r.* && ! grep '<script>alert' r.html &&
        cat r.* | iconv -f UTF-8 -t UTF-16 >/dev/null && has r.csv "^unused-label,<b>,'=cmd" &&
        parses r.json '"<script>alert(1)</script>,&" in it["findings"][0]["trace"]' &&
        parses r.xml '"<script>alert(1)</script>,&" in it.find(".//failure").text'
}
check "names and labels stay text" keeps_text

if command -v chromium >/dev/null; then
    lts-audit '<b>.aut' --format html >page.html
    check "the page filters and opens in a browser" timeout 120 python3 "$root/tests/cli/page.py" audit page.html
else
    skip "the page in a browser" "chromium is not installed"
fi

saves_evidence() {
    mkdir why && cp buffer.aut why/finding-7.aut && cp buffer.aut why/mine.aut &&
        prints 1 'saved in why/finding-1.aut, .svg' lts-audit jam.exp --evidence why --also svg &&
        equal "$(echo why/*)" "why/finding-1.aut why/finding-1.svg why/mine.aut" &&
        exits 0 lts-simulate jam.exp --replay why/finding-1.aut &&
        exits 2 lts-audit why/finding-1.aut --evidence why && has "$err" 'is an input' && [ -s why/finding-1.aut ] &&
        exits 0 lts-audit chain.exp --evidence why && equal "$(echo why/*)" why/mine.aut
}
check "evidence replays, replaces that of an earlier run, and spares an input" saves_evidence

rings rings.exp 20
check "past the memory a question is open" prints 3 '^open: ' lts-audit rings.exp --method flat --max-memory 32M
check "and past the time" prints 3 '^unknown,,,,' lts-audit rings.exp --method flat --timeout 0.1 --format csv

is_interrupted() {
    exits 130 timeout --preserve-status -s INT 0.5 lts-audit rings.exp --method flat --report stopped.json &&
        parses stopped.json 'it["interrupted"] and it["summary"]["status"] == 3'
}
check "Ctrl-C leaves the reports, which say so" is_interrupted

cat >script.lua <<'END'
local clean, findings = svl.audit("jam.exp")
assert(clean == false and #findings == 3 and #findings.open == 0)
assert(findings[1].kind == "deadlock" and not findings[1].component and not findings[1].cause)
assert(findings[1].evidence.length == 2 and findings[1].evidence.kind == "path to a deadlock")
assert(findings[2].cause == findings[1] and findings[2].component == "p")
assert(tostring(findings):find("^deadlock: .*\n  local%-deadlock in p: "))

clean, findings = svl.load("choice.aut"):audit({ method = "flat" })
assert(clean == true and findings[1].harmless and findings.method == "flat")
assert(not select(2, svl.audit("jam.exp", {}, { quiet = true }))[1].evidence)
assert(not pcall(svl.audit, "cell.aut", {}, { method = "guess" }))
assert(not pcall(function() return svl.load("cell.aut"):audit({ abstract = "guards" }) end))

svl.property("chain", svl.audit("chain.exp"))
svl.property("jam", svl.load("jam.exp"):audit())
END
in_a_script() {
    prints 1 '^PASS  chain' svl-lua script.lua && has "$out" '^FAIL  jam .*3 findings with 1 cause' &&
        has "$out" '^ +[12]  bad'
}
check "a script gets the findings, and reports an audit like a property" in_a_script
echo 'svl.property("rings", svl.audit("rings.exp", {}, { method = "flat" }))' >open.lua
check "an open question makes that unknown" prints 3 '^\?\?\?\?  rings' svl-lua --timeout 0.1 open.lua

# The left one never stops for a state of its own: it waits in its initial one for a right one that has gone away.
aut waits.aut '0 go 0'
aut leaves.aut '0 go 0' '0 spin 1' '1 spin 1' '0 halt 2'
echo 'par go in "waits.aut" || "leaves.aut" end par' >leaves.exp
check "a component that can stop without a deadlock is a cause of its own" \
    prints 1 '^local-deadlock in waits' lts-audit leaves.exp
aut leaves.aut '0 go 0' '0 halt 1'
check "and otherwise it follows from the deadlock" prints 1 '^ +local-deadlock in waits' lts-audit leaves.exp
aut ends.aut '0 bad 1'
check "the dead end of a single graph is one cause" prints 1 '3 findings with 1 cause' lts-audit ends.aut

cat >locks.lua <<'END'
local a, b, tick = svl.lock("a"), svl.lock("b"), svl.action("tick")
local function user(name, first, second)
  return svl.machine(name, function() first:acquire(); second:acquire(); second:release(); first:release() end)
end
return svl.par(user("p", a, b), user("q", b, a), svl.machine("clock", function() tick() end), a, b)
END
check "those who wait for each other's locks have one cause" prints 1 '^2 findings with 1 cause' lts-audit locks.lua

cat >looks.lua <<'END'
local a, b, push = svl.action("a"), svl.action("b"), svl.action("push")
return svl.par(svl.machine("door", { svl.final("shut"), function() push(); return "ajar" end, "ajar" }):cut("push"),
  svl.machine("bell", { function() a() end, function() if svl.peer("door"):is("ajar") then b() end end }))
END
check "so have a state that is never reached, and a look for it" prints 1 '^5 findings with 1 cause' lts-audit looks.lua

cat >far.lua <<'END'
local flip, up, pick = svl.action("flip"), svl.action("up"), svl.action("pick")
local function switch(i) return svl.machine("s" .. i, { on = false }, function(s) flip[i](); s.on = not s.on end) end
return svl.par(svl.instances(svl.parameter("switches", 1), switch), svl.machine("m", { n = svl.range(0, 12) }, {
  "climb", function(s) if s.n < 12 then up(); s.n = s.n + 1 else up(); return "top" end end,
  "top", function() pick() end,
  function() pick(); return "end" end, "end" }))
END
is_traced() {
    prints 1 '^ *14  pick' lts-audit far.lua "$1" && equal "$(grep -cE '^ *14  pick' "$out")" 2
}
check "a conflict and a state-deadlock have their traces near the start" is_traced switches=1
check "and past a search in breadth" is_traced switches=30

cat >table.lua <<'END'
local forks, seats = {}, {}
for i = 1, 1000 do forks[i] = svl.lock("f" .. i) end
for i, left in ipairs(forks) do
  local right = forks[i % #forks + 1]
  seats[i] = svl.machine("p" .. i, function() left:acquire(); right:acquire(); left:release(); right:release() end)
end
return svl.par({ seats, forks })
END
check "a thousand philosophers stop within little memory" \
    prints 1 '^1001 findings with 1 cause$' lts-audit table.lua --max-memory 300M
