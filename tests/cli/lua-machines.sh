#!/bin/bash
# Models made of machines: the manual's examples, the same bytes on every run, and how mistakes are reported.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

for name in cells workers; do
    sed -n "/ cat > $name.lua /,/^EOF/{/EOF$/!p}" "$root/man/hone-models.5" >$name.lua
done
check "the manual's cells" makes 81 162 lts-generate cells.lua size=4
check "the manual's workers" makes 9 16 lts-generate workers.lua

cat >mixed.lua <<'EOF'
local Frame = svl.record({ bit = { 0, 1 }, data = { "x", "y" }, last = false })
local wire, turn = svl.channel("wire", Frame, { lossy = true }), svl.variable("turn", { "left", "right" })
local parts = {}
for name, other in pairs({ left = "right", right = "left" }) do
  parts[#parts + 1] = svl.machine(name, { seen = svl.array({ "x", "y" }, false), bit = svl.range(0, 1) }, {
    function(s) turn:read(name); wire:send({ bit = s.bit, data = "x", last = false }); turn:write(other) end,
    function(s) local frame = wire:receive(); s.seen[frame.data], s.bit = frame.last, 1 - frame.bit end,
  })
end
return svl.par({ parts, wire, turn })
EOF

same_bytes() {
    exits 0 lts-generate "$@" mixed.lua -o first.ltz || return
    for _ in 1 2 3 4 5; do lts-generate "$@" mixed.lua -o again.ltz && cmp first.ltz again.ltz || return; done
}
check "the graph has the same bytes on every run" same_bytes
check "and so has the network" same_bytes --network

cat >twice.lua <<'EOF'
local first, second = svl.load("mixed.lua"), svl.load("mixed.lua")
assert(first:equals(second, "strong"))
EOF
check "models that one script loads share no names" exits 0 svl-lua twice.lua
check "a script in place of a model" refuses "twice.lua:2: a model cannot use 'equals'; .* svl-lua" lts-info twice.lua

# mistake REGEX STATEMENT [LINE]: the statement, on line 5 of a model, is run when n is 2.
mistake() {
    cat >bad.lua <<EOF
local up, ask, v = svl.action("up", svl.range(0, 2)), svl.gate("ask"), svl.variable("v", false)
return svl.machine("counter", { n = svl.range(0, 2) }, function(s)
  if s.n < 2 then up(s.n); s.n = s.n + 1 return end
  local _ = "the last state"
  $2; up(0)
end)
EOF
    refuses "bad.lua:${3:-5}: .*$1" lts-generate bad.lua && has "$err" "counter, in the state .*\b2\b"
}
check "a value out of range" mistake "n is 3, which is not in 0..2" "s.n = s.n + 1"
check "a value that a gate cannot carry" mistake "value 1 of up is 3" "up(3)"
check "a misspelt variable that is assigned" mistake "no variable 'm'; the machine has: n" "s.m = 0"
check "a misspelt variable that is read" mistake "no variable 'm'" "up(s.m)"
check "a variable that is read without its s" mistake "'n' is not defined" "up(n)"
check "a variable that is assigned without its s" mistake "changes 'n'" "n = 0" 2
check "a gate that nobody answers" mistake "nobody answers the gate ask" "ask()"
check "a resource that is never composed" mistake "give the resource v to svl.par" "v:write(true)"
check "an error of Lua's" mistake "attempt to call" "s.n()"

# partnered EXPRESSION CHECK...: a model in which `asker` calls the gate ask, and `other` is a process that takes reply.
partnered() {
    cat >partners.lua <<EOF
local ask = svl.gate("ask")
local function asker() return svl.machine("asker", function() ask() end) end
local other = svl.process({}, function(state, step) step("reply", state) end)
return $1
EOF
    "${@:2}" lts-generate partners.lua
}
check "a process answers a renamed gate" partnered 'svl.par(asker():rename("ask", "reply"), other)' makes 1 1
check "also in a part that is reduced" partnered 'svl.par(asker():rename("ask", "reply"), other):minimize()' makes 1 1
check "instances do not answer each other" partnered 'svl.instances(2, asker)' refuses "partners.lua:2: nobody answers"
check "reduction does not hide a lone gate" partnered 'svl.par(asker(), other):minimize()' refuses "nobody answers"

cat >slow.lua <<'EOF'
local tick = svl.action("tick")
return svl.machine("slow", function() tick(); tick(); pcall(function() while true do end end) end)
EOF
check "a command cannot catch the time budget" refuses "slow.lua:2: out of time" lts-generate --timeout 0.2 slow.lua

# receiver STATEMENT: a model that runs it on line 4, with two records that it has received.
receiver() {
    cat >receiver.lua <<EOF
local R = svl.record({ bit = false, pair = svl.array(1, false) })
local get, same, shared = svl.action("get", R, R), svl.action("same"), svl.variable("shared", R)
return svl.machine("m", { kept = R }, function(s) local one, other = get()
  $1 end)
EOF
}

receiver 'if one.bti then same() end'
check "a misspelt field of a message" refuses 'receiver.lua:4: .* no field "bti"; it has: bit, pair' lts-info receiver.lua
for test in 'one == other' 'one == s.kept' 's.kept == one' 'one == { bit = true, pair = { false } }'; do
    receiver "if $test then same() end"
    check "messages are compared by value: $test" makes 5 20 lts-generate receiver.lua
done
receiver 'shared:get()'
check "a misspelt operation" refuses "receiver.lua:4: shared has no operation 'get'; it has: read, write" lts-info receiver.lua
receiver 'svl.choose(1, 2)'
check "a choice without its list" refuses 'receiver.lua:4: svl.choose takes one type or list' lts-info receiver.lua
echo 'svl.machine("m", function() end)' >silent.lua
check "a forgotten return" refuses 'as in .return svl.par' lts-info silent.lua
