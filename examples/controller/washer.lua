-- The controller of a washing machine: fourteen state machines that watch each other, and a queue of events.
-- `fault` seeds one kind of fault, or "all" of them, or "none".
local fault = svl.parameter("fault", "all")
local rinses = svl.parameter("rinses", 1)

local known = fault == "all" or fault == "none"

---What the design has where a fault of this kind is seeded, and what it should have.
---@generic T
---@param kind string
---@param wrong T
---@param right T
---@return T
local function slip(kind, wrong, right)
  known = known or fault == kind
  if fault == "all" or fault == kind then return wrong end
  return right
end

local action, peer = svl.action, svl.peer
local door, latch, panel, program = peer("door"), peer("latch"), peer("panel"), peer("program")
local valve, tank, pump, heater = peer("valve"), peer("tank"), peer("pump"), peer("heater")
local thermostat, motor, timer, balance = peer("thermostat"), peer("motor"), peer("timer"), peer("balance")

local events = svl.channel("events", { "start", "full", "warm", "timeout", "empty" }, { capacity = 2 })
local machines = {}

---@param name string
---@param ... table its variables, if it has any, and its commands
local function machine(name, ...)
  machines[#machines + 1] = svl.machine(name, ...)
end

-- What the user touches and sees.

local shut, open = action("shut"), action("open")
machine("door", {
  "open",
  function() shut(); return "shut" end,
  "shut",
  function() if latch:is("free") then open(); return "open" end end,
})

local engage, release = action("engage"), action("release")
machine("latch", {
  "free",
  function() if program:is("locking") and door:is("shut") then engage(); return "held" end end,
  "held",
  function()
    if program:is("unlocking") and motor:is("still") and thermostat:is("cold") then release(); return "free" end
  end,
})

local press, reset = action("press", { "hot", "cold" }), action("reset")
local cold_key = slip("conflict", "hot", "cold")
machine("panel", {
  "ready",
  function() if program:is("idle") then press("hot"); events:send("start"); return "hot" end end,
  function() if program:is("idle") then press(cold_key); events:send("start"); return "cold" end end,
  "hot",
  function() if program:is("done") then reset(); return "ready" end end,
  "cold",
  function() if program:is("done") then reset(); return "ready" end end,
})

local show = action("show", { "nothing", "busy", "scalding" })
local door_when_scalding = slip("unreachable-state", "open", "shut")
local latch_when_draining = slip("unused-transition", "free", "held")
machine("display", {
  "dark",
  function() if latch:is("held") then show("busy"); return "busy" end end,
  "busy",
  function() if latch:is("free") then show("nothing"); return "dark" end end,
  function() if pump:is("on") and program:is("draining") and latch:is(latch_when_draining) then show("busy") end end,
  function()
    if thermostat:is("warm") and tank:is("full") and door:is(door_when_scalding) then
      show("scalding")
      return "warning"
    end
  end,
  "warning",
  function() if thermostat:is("cold") then show("busy"); return "busy" end end,
})

local beep, hush = action("beep"), action("hush")
machine("buzzer", {
  "quiet",
  function() if program:is("done") then beep(); return "sounding" end end,
  "sounding",
  slip("state-deadlock", nil, function() if door:is("open") then hush(); return "quiet" end end),
})

local dose, rest, refill = action("dose"), action("rest"), action("refill")
local least_to_refill = slip("local-deadlock", 1, 0)
machine("dispenser", { doses = svl.range(0, 2):init(2) }, {
  "ready",
  function(s) if s.doses > 0 and program:is("heating") then dose(); s.doses = s.doses - 1; return "dosed" end end,
  function(s) if s.doses >= least_to_refill and s.doses < 2 and door:is("open") then refill(); s.doses = 2 end end,
  "dosed",
  function() if program:is("draining") then rest(); return "ready" end end,
})

-- The programme.

local advance = action("advance")
if slip("unused-parameter", true, false) then svl.parameter("prewash", false) end
machine("program", { round = svl.range(0, rinses), washes = slip("unused-variable", svl.range(0, 99), nil) }, {
  "idle",
  function() events:receive("start"); return "locking" end,
  "locking",
  function() if latch:is("held") then advance(); return "filling" end end,
  "filling",
  function(s)
    events:receive("full")
    return s.round == 0 and panel:is("hot") and "heating" or "tumbling"
  end,
  "heating",
  function() events:receive("warm"); return "tumbling" end,
  "tumbling",
  function() events:receive("timeout"); return "draining" end,
  "draining",
  function(s)
    events:receive("empty")
    if s.round == rinses then return "spinning" end
    s.round = s.round + 1
    return "filling"
  end,
  "spinning",
  function(s) events:receive("timeout"); s.round = 0; return "unlocking" end,
  "unlocking",
  function() if latch:is("free") then advance(); return "done" end end,
  "done",
  function() if panel:is("ready") and balance:is("unknown") then advance(); return "idle" end end,
})

-- Water and heat.

local admit, stop = action("admit"), action("stop")
machine("valve", {
  "closed",
  function() if program:is("filling") and tank:is("empty") and pump:is("off") then admit(); return "open" end end,
  "open",
  function() if tank:is("full") then stop(); return "closed" end end,
})

machine("tank", {
  "empty",
  function() if valve:is("open") then events:send("full"); return "full" end end,
  "full",
  function() if pump:is("on") then events:send("empty"); return "empty" end end,
})

local drain, halt, clean = action("drain"), action("halt"), action("clean")
local tank_when_cleaning = slip("unused-label", "full", "empty")
machine("pump", {
  "off",
  function()
    if program:is("draining") and tank:is("full") and valve:is("closed") and motor:is("still") then
      drain()
      return "on"
    end
  end,
  function() if door:is("open") and tank:is(tank_when_cleaning) then clean() end end,
  "on",
  function() if tank:is("empty") then halt(); return "off" end end,
})

local heat, cut_out = action("heat"), action("cut_out")
machine("heater", {
  "off",
  function() if program:is("heating") and thermostat:is("cold") then heat(); return "on" end end,
  "on",
  function() if thermostat:is("warm") then cut_out(); return "off" end end,
})

local cool = action("cool")
local cools_early = slip("deadlock", true, false)
machine("thermostat", {
  "cold",
  function() if heater:is("on") then events:send("warm"); return "warm" end end,
  "warm",
  function() if heater:is("off") and (cools_early or not program:is("heating")) then cool(); return "cold" end end,
})

-- The drum.

local turn, brake = action("turn", { "slow", "fast" }), action("brake")
machine("motor", {
  "still",
  function() if program:is("tumbling") and timer:is("idle") then turn("slow"); return "slow" end end,
  function()
    if program:is("spinning") and timer:is("idle") and balance:is("even") then turn("fast"); return "fast" end
  end,
  "slow",
  function() if not program:is("tumbling") then brake(); return "still" end end,
  "fast",
  function() if not program:is("spinning") then brake(); return "still" end end,
})

local tick, rewind = action("tick"), action("rewind")
local tank_when_hurrying = slip("unused-assignment", "full", "empty")
machine("timer", { ticks = svl.range(0, 2) }, {
  "idle",
  function(s)
    if s.ticks < 2 and not motor:is("still") then
      tick()
      s.ticks = s.ticks + 1
      if motor:is("fast") and tank:is(tank_when_hurrying) then
        s.ticks = 2
      end
    end
  end,
  function(s) if s.ticks == 2 then events:send("timeout"); return "expired" end end,
  "expired",
  function(s) if motor:is("still") then rewind(); s.ticks = 0; return "idle" end end,
})

-- How the load lies is up to chance, so that choice is intended.
local weigh, settle, forget = action("weigh"), action("settle"), action("forget")
local most_shakes = slip("livelock", 3, 2)
machine("balance", { shakes = svl.range(0, 2) }, {
  "unknown",
  svl.intended(function() if program:is("spinning") then weigh(); return "even" end end),
  svl.intended(function() if program:is("spinning") then weigh(); return "skewed" end end),
  "skewed",
  function(s) if s.shakes < most_shakes then svl.internal(); s.shakes = math.min(s.shakes + 1, 2) end end,
  function(s) if s.shakes > 0 then settle(); s.shakes = 0; return "even" end end,
  "even",
  function() if program:is("done") then forget(); return "unknown" end end,
})

if not known then error("fault is all, none or a kind of finding, and not " .. fault) end
return svl.par({ machines, events })
