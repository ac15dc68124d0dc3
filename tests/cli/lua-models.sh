#!/bin/bash
# Lua models: parameters, confinement and budgets.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

cat >cells.lua <<'EOF'
local size, values = svl.parameter("size", 3), { "d1", "d2" }

local function cell(input, output)
  return svl.process({ holds = false }, function(state, step)
    if state.holds then
      step(output, state.holds, { holds = false })
    else
      for _, value in ipairs(values) do step(input, value, { holds = value }) end
    end
  end)
end

local cells = {}
for i = 1, size do cells[i] = cell(i == 1 and "put" or "link" .. i - 1, i == size and "get" or "link" .. i) end
return svl.par(cells):keep("put|get")
EOF

check "a model has its defaults" makes 27 48 lts-generate cells.lua
check "a parameter replaces a default" makes 9 14 lts-generate cells.lua size=2
check "an undeclared parameter is refused" refuses "sise" lts-generate cells.lua sise=2
for value in two 2.5 "" 99999999999999999999; do
    check "size=$value is refused" refuses "cells.lua:1: .*must be an integer" lts-generate cells.lua "size=$value"
done
check "a model's hiding is not remembered" exits 0 lts-check cells.lua -f 'G !link1'

{ printf '\xef\xbb\xbf' && sed 's/$/\r/' cells.lua; } >saved.LUA
check "a byte-order mark, CRLF and an upper-case extension" makes 27 48 lts-generate saved.LUA

# model TEXT: writes m.lua, whose first line is the text, and which then returns a process.
model() {
    printf '%s\nreturn svl.process({}, function(state, step) step("a", state) end)\n' "$1" >m.lua
}

model 'assert(svl.parameter("b", true) == false and svl.parameter("x", 1.5) == 2 and svl.parameter("s", "") == "1=2")'
check "a parameter takes its default's type" exits 0 lts-generate m.lua b=false x=2 s=1=2
check "a Boolean is true or false" refuses "true or false" lts-generate m.lua b=0 x=2 s=1=2

for name in io os require package debug dofile loadfile; do
    model "local _ = $name"
    check "a model has no $name" refuses "m.lua:1: a model runs without '$name'" lts-generate m.lua
done
model 'assert(load(string.dump(function() end), "chunk", "b"))'
check "a model loads no binary chunk" refuses "binary chunk" lts-generate m.lua
svl-lua - <<<'io.write(string.dump(function() end))' >binary.lua
check "a model is no binary chunk" refuses "binary.lua:1: .*not text" lts-generate binary.lua
model 'local _ = vaules'
check "a misspelt variable is reported" refuses "m.lua:1: .*'vaules' is not defined" lts-generate m.lua
model 'local x = = 1'
check "a syntax error has its line" refuses "m.lua:1: " lts-generate m.lua
model 'do return svl.par({}) end'
check "an error in a returned call has its line" refuses "m.lua:1: " lts-generate m.lua
model 'do return end'
check "a model must return a network" refuses "m.lua: .*must be a network" lts-generate m.lua
model 'print("hello")'
check "printing leaves the graph alone" makes 1 1 lts-generate m.lua
check "a missing model is named" refuses "absent.lua" lts-generate absent.lua

model 'local s = "" for k in pairs({ c = 1, a = 1, b = 1, 5 }) do s = s .. k end assert(s == "1abc")
s = "" for k in next, { c = 1, a = 1, b = 1, [false] = 1 } do s = s .. tostring(k) end assert(s == "falseabc")'
check "tables are walked in order" exits 0 lts-generate m.lua

loop='function() while true do end end'
for text in "($loop)()" "while true do pcall($loop) end" "while true do xpcall($loop, $loop) end" \
    "while true do coroutine.resume(coroutine.create($loop)) end" "local _ <close> = setmetatable({}, { __close = $loop })"; do
    model "$text"
    check "--timeout ends: $text" refuses "m.lua:[12]: out of time" lts-generate --timeout 0.05 m.lua
done
model "setmetatable({}, { __gc = $loop })"
check "a model has no finalizers" refuses "__gc" lts-generate m.lua

count='svl.process, { n = 0 }, function(state, step) step("up", { n = state.n + 1 }) end'
model "pcall($count)"
check "--timeout ends a counter" refuses 'in the state \{n = [0-9]+\}' lts-generate --timeout 0.05 m.lua
check "--max-memory ends a counter" refuses "m.lua.*out of memory" lts-generate --max-memory 4M m.lua
for text in 'pcall(function() local t = {} while true do t = { t } end end)' 'pcall(string.rep, "x", 1 << 30)'; do
    model "$text"
    check "--max-memory ends: $text" refuses "m.lua.*out of memory" lts-generate --max-memory 4M m.lua
done
model 'for _ = 1, 100 do local _ = ("x"):rep(1 << 19) end'
check "garbage is not held against a model" exits 0 lts-generate --max-memory 4M m.lua

mkdir -p parts/deeper
aut parts/deeper/once.aut '0 put(d1) 1'
echo 'return svl.load("deeper/once.aut")' >parts/user.lua
echo 'return svl.par(svl.load("user.lua"), svl.load("../cells.lua", { size = 1 }))' >parts/top.lua
check "a model loads others from its own folder" makes 3 2 lts-generate parts/top.lua
echo 'return svl.load("itself.lua")' >itself.lua
check "a model that loads itself is refused" refuses "itself.lua:1: .*load itself" lts-generate itself.lua
