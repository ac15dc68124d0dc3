-- Random machines that look at each other, against their product written as one svl.process.

local NAMES, STATES, GATES = { "a", "b", "c" }, { "p", "q", "r" }, { "g", "h", "k", "tau" }

local function pick(list) return list[math.random(#list)] end

-- A command takes one or two actions. Each has looks, which must all give their `wanted` answer.
local function random_command(from)
  local command = { from = from, to = pick(STATES) }
  for index = 1, math.random(2) do
    command[index] = { gate = pick(GATES), early = index == 1 and math.random(2) == 1 }
    for look = 1, math.random(0, 2) do
      command[index][look] = { at = pick(NAMES), pick(STATES), pick(STATES), wanted = math.random(3) > 1 }
    end
  end
  return command
end

local function passes(action, is)
  for _, look in ipairs(action) do
    if is(look) ~= look.wanted then return false end
  end
  return true
end

-- Every machine can call every gate, in a state of its own that it enters by a gate that is cut.
local function as_machines(programs, names)
  local gates, peers, machines = { tau = svl.internal, never = svl.action("never") }, {}, {}
  for index = 1, 3 do gates[GATES[index]], peers[NAMES[index]] = svl.action(GATES[index]), svl.peer(names[index]) end
  local function is(look) return peers[look.at]:is(look[1], look[2]) end

  for index, program in ipairs(programs) do
    local body = { function() gates.never(); gates.g(); gates.h(); gates.k() end }
    for _, state in ipairs(STATES) do
      body[#body + 1] = state
      for _, command in ipairs(program) do
        body[#body + 1] = command.from == state and function()
          for _, action in ipairs(command) do
            if action.early and not passes(action, is) then return end
            gates[action.gate]()
            if not passes(action, is) then return false end
          end
          return command.to
        end or nil
      end
    end
    machines[index] = svl.machine(names[index], body)
  end
  return svl.par({ svl.par({ machines[1], machines[2] }, { sync = { "g", "h" } }), machines[3] }, { sync = { "g" } })
    :cut("never")
end

-- The places that one machine can go to by a gate.
local function moves(program, s, name, gate)
  local here, targets = s[name], {}
  local function is(look) return s[look.at].state == look[1] or s[look.at].state == look[2] end
  for index, command in ipairs(program) do
    local at = here.command and 2 or 1
    if (here.command or index) == index and command.from == here.state and command[at].gate == gate
      and passes(command[at], is) then
      targets[#targets + 1] = command[at + 1] and { state = here.state, command = index } or { state = command.to }
    end
  end
  return targets
end

local PARTIES = { g = { { 1, 2, 3 } }, h = { { 1, 2 }, { 3 } }, k = { { 1 }, { 2 }, { 3 } } }
PARTIES.tau = PARTIES.k

local function as_process(programs)
  return svl.process({ a = { state = "p" }, b = { state = "p" }, c = { state = "p" } }, function(s, step)
    local function join(gate, party, at, target)
      if not party[at] then return step(gate, target) end
      local name = NAMES[party[at]]
      for _, place in ipairs(moves(programs[party[at]], s, name, gate)) do
        join(gate, party, at + 1, svl.with(target, { [name] = place }))
      end
    end
    for gate, parties in pairs(PARTIES) do
      for _, party in ipairs(parties) do join(gate, party, 1, s) end
    end
  end)
end

local large = 0
for seed = 1, 150 do
  math.randomseed(seed)
  local programs = { {}, {}, {} }
  for _, program in ipairs(programs) do
    for index = 1, 9 do program[index] = random_command(STATES[index % 3 + 1]) end
  end
  local network = as_machines(programs, { "a" .. seed, "b" .. seed, "c" .. seed })
  assert(network:equals(as_process(programs), "strong"), "seed " .. seed)
  if network:states() > 10 then large = large + 1 end
end
assert(large > 40, large)
