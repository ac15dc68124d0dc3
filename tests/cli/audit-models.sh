#!/bin/bash
# What a Lua model tells an audit: final states, guards on other machines, lines, parameters and the abstractions.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# model NAME TEXT: the text starts on line 2.
model() {
    printf '%s\n' 'local a, b, Big = svl.action("a"), svl.action("b"), svl.range(0, 1000000000)' "$2" >"$1.lua"
}

# finds WANTED ARGUMENT...: the findings are these, each as KIND:LINE, in sorted order.
finds() {
    equal "$({ lts-audit --format csv "${@:2}" || [ $? = 1 ] || echo -e '\nfailed'; } | tail -n +2 | grep -v '^unknown' |
        sed -E 's/^([a-z-]+)(.*\.lua(:[0-9]+),.*|.*)/\1\3/' | LC_ALL=C sort | paste -sd ' ')" "$1"
}

model ends 'local v = svl.variable("v", svl.range(0, 9))
local p = svl.process({ initial = { n = 0 }, final = function(s) return s.n == 1 end,
  behaviour = function(s, step) if s.n == 0 then step("x", { n = 1 }) end end })
local m = svl.machine("m", { "go", function() v:write(3); a(); return "done" end, svl.final("done") })
return svl.par(p, m, v):hide("a"):rename("x", "y")'
check "final states and a resource draw no finding" finds "" ends.lua
lts-generate --network ends.lua -o ends.ltz
check "nor in a stored network" finds "" ends.ltz
model outer 'return svl.load("ends.lua"):keep("y")'
check "nor in a model that is loaded" finds "" outer.lua

model midst 'return svl.machine("m", { svl.final("idle"), function() a(); b() end }):cut("b")'
check "the midst of a command is not final" prints 1 '^deadlock' lts-audit --format csv midst.lua

# choice FIRST SECOND: two commands of a machine that looks at a door.
choice() {
    model choice "local door = svl.peer('door')
local m = svl.machine('m', { 'one',
  $1,
  $2,
  'two', function() a(); return 'one' end })
return svl.par(m, svl.machine('door', { 'x', function() b(); return 'y' end, 'y', function() b(); return 'x' end }))"
}
choice 'function() a() end' 'function() a(); return "two" end'
check "a conflict" finds conflict:4 choice.lua
choice 'svl.intended(function() a() end)' 'function() a(); return "two" end'
check "an intended choice" finds "" choice.lua
choice 'function() if door:is("x") then a() end end' 'function() if door:is("y") then a(); return "two" end end'
check "guards that exclude each other" finds "" choice.lua
choice 'function() if door:is("x") then a() end end' 'function() if not door:is("y") then a(); return "two" end end'
check "guards that overlap" finds conflict:4 choice.lua
choice 'function() if door:is("z") then a() end end' 'function() a() end'
check "a misspelt state of a peer" refuses "choice.lua:4: door has no control state 'z'" lts-generate choice.lua
model alone 'local door = svl.peer("door")
return svl.machine("m", function() if door:is("x") then a() end end):hide("a")'
check "a peer that is missing" refuses 'alone.lua:3: m looks at the machine door' lts-generate alone.lua
model unanswered 'local door, g = svl.peer("door"), svl.gate("g")
return svl.par(svl.machine("m", function() if door:is("x") then g() end end), svl.machine("door", { "x" }))'
check "a look answers no gate" refuses 'nobody answers the gate g' lts-generate unanswered.lua

model steps 'return svl.process({ n = 0 }, function(s, step)
  step("x", s)
  if s.n > 0 then step("y", s) end
end)'
check "a step that is never called" finds unused-transition:4 steps.lua

model shared 'return svl.instances(2, function(i)
  return svl.machine("m" .. i, { n = false }, { function(s) a(); if i == 1 then s.n = not s.n end end,
    function() if i == 2 then b() end end })
end)'
check "text that another instance runs" finds "" shared.lua

model parameters 'local used, spare = svl.parameter("used", 1), svl.parameter("spare", 1)
svl.parameter("dropped", 1)
local twice = svl.parameter("twice", 1)
local t = { spare = svl.parameter("twice", 1) }
return svl.machine("m", function(spare) if used + t.spare > 0 and spare then a() end end)'
check "unused parameters" finds "unused-parameter:2 unused-parameter:3" parameters.lua

model large 'local v, c = svl.variable("v", Big), svl.channel("c", Big, { capacity = 1000, lossy = true })
return svl.par(svl.machine("m", { n = Big, t = svl.array(100000, Big), q = svl.queue(1000, Big) }, {
  "one", function(s) if s.n == 999999 then a(); s.t[s.n % 100 + 1] = math.max(s.n, 3); return "two" end end,
  function(s) s.n = svl.choose(Big); v:write(s.n); c:send(s.n) end,
  "two", function(s) if #s.q > 0 and s.t[s.n] ~= v:read() + c:receive() then return "one" end end,
  "three",
}), v, c)'
for abstraction in variables guards; do
    check "large data without $abstraction" finds unreachable-state:7 large.lua --abstract $abstraction
done

model lacking 'local m = svl.machine("m", { n = svl.range(0, 1) }, {
  "one", function(s) if s.n == 1 then b(); return "two" end end,
  "two", function() a() end })
return svl.par(m, svl.machine("n", function() a() end)):cut("b")'
not_dead() {
    exits 1 lts-audit --format csv --abstract variables lacking.lua && ! has "$out" '^un[a-z-]*,n,'
}
check "a gate that only the abstraction has blocks nobody" not_dead

while read -r command; do
    model hard "local big, t = svl.action('big', Big), { true }
return svl.machine('m', { n = Big }, function(s) $command end)"
    check "refused: $command" refuses 'hard.lua:3: ' lts-audit --abstract variables hard.lua
done <<'END'
while s.n > 0 do s.n = s.n - 1 end a()
for _ = 1, s.n do a() end
if t[s.n] then a() end
if rawequal(s.n, 1) then a() end
if math.tointeger(s.n) then a() end
if tostring(s.n) == "1" then a() end
if table.concat({ s.n }) == "1" then a() end
if pcall(string.rep, "x", s.n) then a() end
big(s.n)
END

cat >wide.lua <<'LUA'
local cell = svl.variable("cell", svl.range(0, 20000))
local writer = svl.machine("writer", function() cell:write(1) end)
return svl.par(writer, cell):cut("cell_write[writer](1)", { all_but = true })
LUA
check "an abstraction refuses to cut by values that it has dropped" \
    refuses 'wide.lua:3.*cut, after a resource' lts-audit wide.lua --abstract variables
