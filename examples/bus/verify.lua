#!/usr/bin/env svl-lua
-- Verifies a shared bus with an interface and with obligations. For more drivers: svl-lua verify.lua n=40

local n = svl.parameter("n", 12)
local bus = svl.load("bus.lua", { n = n })

local function gate(name, i) return ("%s[%d]"):format(name, i) end

-- What the arbiter promises: no grant while the bus is taken. It allows any release, since those are not up to it.
local exclusive = svl.process({ owner = false }, function(s, step)
  for i = 1, n do
    if not s.owner then step(gate("grant", i), { owner = i }) end
    step(gate("release", i), { owner = s.owner ~= i and s.owner })
  end
end)

-- What a driver promises: to write and release only while it has the bus. It allows any grant.
local function polite(i)
  return svl.process({ owns = false }, function(s, step)
    step(gate("grant", i), { owns = true })
    if s.owns then step(gate("write", i), s); step(gate("release", i), { owns = false }) end
  end)
end

local drivers, manners, obligations = {}, {}, {}
for i = 1, n do
  drivers[i], manners[i] = "driver" .. i, polite(i)
  obligations[i] = { name = drivers[i], part = drivers[i], assume = exclusive, guarantee = manners[i] }
end
obligations[n + 1] = { name = "arbiter", part = "arbiter", assume = manners, guarantee = exclusive }

local undisturbed = "G(write[1] -> !write[2] W release[1])"

print(("With interfaces: on their own, %d drivers have 4^%d states"):format(n, n))
local guessed = bus:restrict(drivers, { interface = exclusive, name = "drivers" })
local computed = bus:restrict(drivers, { neighbours = "arbiter", name = "drivers" })
local states = guessed:components()[2].states
svl.property("at most one driver is busy", states == 2 * n + 1, { comment = states .. " states" })
svl.property("the arbiter allows the same", computed:components()[2].states == states)
svl.property("a transfer is undisturbed", guessed:satisfies(undisturbed))

print("\nWith obligations, each on one component")
svl.property("a transfer is undisturbed", bus:prove(undisturbed, obligations))

print("\nWith an arbiter that may take the bus back")
local impatient = svl.load("bus.lua", { n = n, impatient = true })
local accepted, complaint = pcall(impatient.restrict, impatient, drivers, { interface = exclusive, name = "drivers" })
svl.property("the interface is accepted", accepted, { expect = false })
print(complaint)

local _, proof = impatient:prove(undisturbed, obligations, { quiet = true })
svl.property("the proof stops at the arbiter", proof.obligation == "arbiter")
print(proof)
