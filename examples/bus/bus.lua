-- Drivers share a bus, over which each sends the samples of its sensor. An arbiter gives the bus to one at a time.
-- Each side trusts the other: a grant to a driver that has the bus, or a release by one that has not, confuses it.

local n = svl.parameter("n", 12) -- drivers
local impatient = svl.parameter("impatient", false) -- the bug: the arbiter may take the bus back unasked

local function gate(name, i) return ("%s[%d]"):format(name, i) end

local function sensor(i)
  return svl.process("sensor" .. i, { samples = 0 }, function(s, step)
    if s.samples < 3 then step(gate("sample", i), { samples = s.samples + 1 }) end
    if s.samples > 0 then step(gate("read", i), { samples = s.samples - 1 }) end
  end)
end

local function driver(i)
  return svl.process("driver" .. i, { is = "idle" }, function(s, step)
    local function go(name, from, to)
      if s.is == from then step(gate(name, i), { is = to }) end
    end
    step(gate("grant", i), { is = s.is == "idle" and "owner" or "confused" })
    go("read", "owner", "loaded")
    go("write", "loaded", "owner")
    go("release", "owner", "idle")
    go("write", "confused", "confused")
    go("release", "confused", "confused")
  end)
end

local arbiter = svl.process("arbiter", { owner = "nobody" }, function(s, step)
  for i = 1, n do
    if s.owner == "nobody" then step(gate("grant", i), { owner = i }) end
    if s.owner == "confused" then step(gate("grant", i), s) end
    step(gate("release", i), { owner = s.owner == i and "nobody" or "confused" })
  end
  if impatient and math.type(s.owner) then step("timeout", { owner = "nobody" }) end
end)

return svl.par({ arbiter, svl.instances(n, driver), svl.instances(n, sensor) })
