#!/bin/bash
# svl-lua: the habits of SVL, the prompt, and the module for a stock Lua.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

aut b.aut '0 a 1' '1 i 2' '2 b !1 3' '2 b !2 0' '3 a 1'
aut c.aut '0 a 1' '0 c 2' '1 b !1 0'
printf 'hide all but\n"a"\n' >r.hid
printf '\xef\xbb\xbfcut\r\n\r\n b \r\n' >r.cut
printf 'rename\n"\\(a\\)" -> "\\1\\1"\n' >r.ren
echo '[ true* ] < true > true' >p.mcl

# lua TEXT: runs it as a script whose line 1 loads B and C.
lua() {
    printf 'local B, C = svl.load("b.aut"), svl.load("c.aut")\n%s\n' "$1" >s.lua
    svl-lua s.lua
}

check "each row of the table in hone-svl(7) works" prints 0 ' 0 failed$' \
    pipeline "cp '$root/tests/cli/svl-table.lua' . && svl-lua svl-table.lua '$root/man/hone-svl.7'"

check "a deadlock shows its trace" prints 1 'deadlock: nothing can move' lua 'svl.property("p", not C:deadlock())'
check "a livelock shows its cycle" prints 1 'then for ever' \
    lua 'svl.property("p", B:hide("a|b"):livelock(), { expect = false })'
check "a lost livelock is refused" refuses 's.lua:2: .*as_is' lua 'B:minimize("branching"):livelock()'
check "a refusal names as_is" refuses 'the option as_is' lua 'B:hide("a"):satisfies("<a>true")'
check "a wrong extension names format" refuses 'the option format' lua 'B:save("b.what")'
check "so it does for evidence" refuses '^([^-]|-[^-])*$' lua 'select(2, C:deadlock()):save("b.what")'
check "a wrong operator is refused" refuses 's.lua:2: networks are joined' lua 'return B .. "|" .. C'
check "a wrong mode is refused" refuses 'gate, partial, total' lua 'B:hide("a", { match = "single" })'
check "a wrong rule file has its line" refuses 'r.hid:1: expected the line .cut' lua 'B:cut_using("r.hid")'
check "a missing rule file" refuses 's.lua:2: no.hid: No such' lua 'B:hide_using("no.hid")'
check "hiding by a file is remembered" refuses 'hiding of' lua 'B:hide_using("r.hid"):satisfies("EF <b>true")'
echo 'return svl.load("b.aut"):hide_using("r.hid")' >hidden.lua
check "but in a model it is part of the definition" exits 0 lts-check hidden.lua -f 'EF <tau>true'

check "checks are counted" prints 1 '^FAIL +p +failed \(1/3\)' \
    lua 'svl.property("p", function() svl.expect(true) svl.expect(false, false) svl.expect(C:deadlock(), false) end)'
check "an unknown check does not pass" prints 3 'unknown \(1/2\)' \
    lua 'svl.property("p", function() svl.expect(true) svl.expect(nil, false) end)'
check "arguments name a check" prints 1 '^FAIL +p\(2, x\)' \
    lua 'local p = svl.property("p", function(n, _) return n == 1 end) p(1, "x") p(2, "x")'
check "a property must check something" refuses 'checks nothing' lua 'svl.property("p", function() end)'
check "an unchecked property draws a warning" warns 'never checked' lua 'svl.property("p", function(_) end)'
check "an expectation needs a property" refuses 'belongs in' lua 'svl.expect(true)'

typed() {
    printf '%b\n' "$1" | svl-lua -i "${@:2}"
}

echo 'x = svl.parameter("n", 1)' >first.lua
check "the prompt prints values" prints 0 '^\{ "a", "b !1", "c" \}$' typed 'C = svl.load("c.aut")\nC:labels()'
check "the prompt takes several lines" prints 0 '^7$' typed 'function f()\nreturn 3\nend\nf() +\n4'
check "the prompt outlives an error" prints 2 '^2$' typed 'error("x")\n)\n1 + 1'
check "an unfinished statement is an error" exits 2 typed 'if true then'
check "the prompt ends with the summary" prints 1 '1 failed' typed 'svl.property("p", false)'
check "the prompt follows a script" prints 0 '^5$' typed 'x' first.lua n=5
check "Ctrl-C ends only the statement" exits 0 python3 "$root/tests/cli/prompt.py"

module=${HONE_BIN:-$root/build/bin}/../lib/svl.so
if sanitized; then
    skip "the module" "a stock Lua cannot load a sanitizer"
    exit 0
fi

stock() {
    printf '%s\n' "$1" >host.lua
    LUA_CPATH="${module%svl.so}?.so" lua5.4 host.lua "${@:2}"
}

check "the module reports" prints 1 '^2 properties: 1 passed, 1 failed$' stock "local svl = require 'svl'
    svl.property('p', svl.load('$root/examples/abp/protocol.lua'):deadlock(), { expect = false })
    svl.property('q', svl.parameter('n', 1) == 1)
    os.exit(svl.finish(), true)" n=2
check "the module leaves the host alone" exits 0 stock 'local before, path = {}, package.path
    for name, value in pairs(_G) do before[name] = value end
    setmetatable(_G, { __index = function(_, name) error(name) end })
    require("svl").load("b.aut"):minimize()
    for name, value in pairs(_G) do assert(before[name] == value, name) end
    assert(package.path == path and not debug.gethook())'
check "a forgotten summary draws a warning" warns 'svl.finish' stock 'require("svl").property("p", false)'
check "the module has no Lua of its own" \
    equal "$(nm -D --defined-only "$module" | cut -d' ' -f3 | grep -vE "llvm|^lprof"; readelf -d "$module" | grep liblua)" luaopen_svl
check "only svl-lua links the line editor" equal "$(readelf -d "$(command -v lts-info)" | grep libedit)" ""
