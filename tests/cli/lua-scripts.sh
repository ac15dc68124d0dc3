#!/bin/bash
# svl-lua: arguments, the report and the exit status.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

abp=$root/examples/abp

# script TEXT [OPTION...]
script() {
    printf '%s\n' "$1" >s.lua
    svl-lua "${@:2}" s.lua
}

check "a property that holds" prints 0 '^1 property: 1 passed, 0 failed$' script 'svl.property("p", true)'
check "a property that fails" prints 1 '^FAIL +p +false$' script 'svl.property("p", false) svl.property("q", nil)'
check "an expected failure" prints 0 'as expected' script 'svl.property("p", false, { expect = false })'
check "an unexpected success" prints 1 'true, expected false' script 'svl.property("p", true, { expect = false })'
check "unknown meets no expectation" prints 3 '1 unknown' script 'svl.property("p", nil, { expect = false })'
check "an error has its line" refuses 's.lua:1: oops' script 'error("oops", 0)'
check "a script comes from standard input" prints 0 '^2$' pipeline 'echo "print(1 + 1)" | svl-lua -'

mkdir folder
echo 'return "helped"' >folder/helper.lua
printf '#!/usr/bin/env svl-lua\nprint(arg[0], arg[1], svl.parameter("n", 1) + 1, (require("helper")), ...)\n' >folder/run
chmod +x folder/run
check "a #! script has its arguments" prints 0 '^folder/run.--x.5.helped.--x.n=4$' folder/run --x n=4
check "an undeclared parameter is an error" exits 2 folder/run m=4

echo 'while true do end' >loop.lua
check "--timeout ends a loaded model" refuses 'loop.lua:1: out of time' script 'svl.load("loop.lua")' --timeout 0.05

wide='local parts = {}
for i = 1, 30 do parts[i] = svl.process({ 0 }, function(s, step) step("a" .. i, s[1], { 1 - s[1] }) end) end
local wide, flat = svl.par(parts), { strategy = "flat" }'
check "a check past its budget is unknown" prints 3 'unknown$' \
    script "$wide svl.property('p', wide:satisfies('AG EF <a1>true', flat))" --max-memory 8M
check "a comparison past its budget is unknown" prints 3 'unknown +out of memory' \
    script "$wide svl.property('p', wide:equals(wide:cut('a1'), 'strong', flat))" --max-memory 8M
check "an unknown answer outside the report is no success" prints 3 '1 unknown answer outside' \
    script "$wide assert(not wide:satisfies('AG EF <a1>true', flat))" --max-memory 8M
check "nor is a negated one" prints 3 '0 passed, 0 failed, 1 unknown' \
    script "$wide svl.property('p', not wide:satisfies('AG EF <a1>true', flat))" --max-memory 8M
check "graphs that are garbage are freed in time" exits 0 script "$wide
local some = svl.par(table.move(parts, 1, 13, 1, {}))
for _ = 1, 60 do some:product() end" --max-memory 16M -j 1

cp "$abp"/*.lua .
cat >taste.lua <<'EOF'
local protocol = svl.load("protocol.lua", { values = 4 })

svl.property("behaves as a one-place buffer", protocol:keep("put|get"):equals(svl.load("buffer.lua"), "branching"))
svl.property("can lose messages for ever", protocol:satisfies("G(put -> F get)"), { expect = false })
protocol:keep("put|get"):minimize("divbranching"):save("service.ltz")
EOF
check "a script saves a graph" prints 0 '2 passed' svl-lua taste.lua
check "the saved graph remembers its hiding" refuses 'send' lts-check service.ltz -f 'G !send'
check "the demo takes a parameter" prints 0 ' 0 failed$' svl-lua "$abp/verify.lua" values=3
