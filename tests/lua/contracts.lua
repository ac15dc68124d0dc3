-- Random interfaces, right and wrong, and random splits, sound and unsound, against the flat product.
local GATES = { "a", "b", "c", "d", "e" }
local ROUNDS = tonumber(os.getenv("HONE_ROUNDS")) or 400

local function pick(list) return list[math.random(#list)] end

local function some(list, count)
  local left, chosen = table.move(list, 1, #list, 1, {}), {}
  for index = 1, math.min(count, #list) do chosen[index] = table.remove(left, math.random(#left)) end
  return chosen
end

local function graph(gates, states, steps, internal)
  local rows = {}
  for state = 1, states do rows[state] = {} end
  for step = 1, steps do
    local gate = math.random() < internal and "tau" or pick(gates)
    table.insert(rows[step <= states and step or math.random(states)], { gate, math.random(states) })
  end
  if math.random(6) == 1 then rows[states] = {} end
  return svl.process({ gates = gates, initial = { 1 }, behaviour = function(state, step)
    for _, move in ipairs(rows[state[1]]) do step(move[1], { move[2] }) end
  end })
end

-- The system, its operands, the same system with nothing hidden, and whether all that share a gate take it together.
local function system()
  local operands = {}
  for index = 1, math.random(2, 4) do
    operands[index] = graph(some(GATES, 3), 3, math.random(3, 7), pick({ 0, 0, 0.2 }))
  end
  local by_gates = math.random(4) > 1
  local open = svl.par(operands, not by_gates and { sync = { pick(operands[1]:labels()) .. "#2" } } or nil)
  if not by_gates and math.random(2) == 1 then open = open:rename(pick(open:labels()), pick(GATES)) end
  local labels = open:labels()
  return #labels > 1 and math.random(3) == 1 and open:hide(pick(labels)) or open, operands, open, by_gates
end

local SHAPES = { "G !A", "!A W B", "G(A -> X(!A W B))", "G(A -> F B)", "G(A -> X B)", "F A", "G F A", "X !A", "X X !A",
  "F G !A", "A U B", "G(A -> X !B)", "F(A | tau)", "G F(A | B | tau)", "X(tau | A | B)", "G(tau -> X(tau | A | B))" }
local BOXES = { "mcl: [true* . A . B] false", "ctl: AG [A][B]false", "mcl: [true* . A . (not B)* . A] false",
  "mcl: [true*] [tau] -|", "mcl: mu Y . [A or tau] Y" }

local function formula(shapes, labels)
  local atoms = { A = '"' .. pick(labels) .. '"', B = '"' .. pick(labels) .. '"' }
  return (pick(shapes):gsub("%f[%a][AB]%f[%A]", atoms))
end

local function keeping(network, gates)
  local kept = {}
  for _, label in ipairs(network:labels()) do
    for _, gate in ipairs(gates) do kept[#kept + 1] = label == gate and gate or nil end
  end
  return #kept > 0 and network:keep(kept) or network:hide(network:labels())
end

local function holds(network, open, claim, traces)
  local options = { strategy = "flat", as_is = true, traces = traces }
  if type(claim) == "string" then return network:satisfies(claim, options) end
  options.traces = nil
  return keeping(open, claim.sync):refines(keeping(claim[1], claim.sync), "weak-trace", options)
end

-- What some operands do, which is often true of the system, or else anything.
local function protocol(open, operands)
  local source = pick({ open, pick(operands), pick(operands) })
  local gates = {}
  for _, gate in ipairs(some(open:labels(), math.random(2, 3))) do
    for _, own in ipairs(source:labels()) do gates[#gates + 1] = own == gate and gate or nil end
  end
  if #gates == 0 then gates = { open:labels()[1] } end
  return { math.random(4) == 1 and graph(gates, 2, 3, 0.1) or source, sync = gates }
end

local counts = { proved = 0, circular = 0, unsound = 0, false_ones = 0, right = 0, wrong = 0, cut = 0 }

local function try_split(seed, network, operands, open)
  local traces = pick({ "maximal", "maximal", "infinite" })
  local function claim(shapes)
    return math.random(2) == 1 and protocol(open, operands) or formula(shapes, network:labels())
  end

  local claims, obligations = {}, {}
  for index = 1, math.random(3) do claims[index] = claim(SHAPES) end
  if math.random(4) == 1 then claims[#claims] = claims[1] end

  local circular = #claims > 1 and math.random(2) == 1
  for index, guarantee in ipairs(claims) do
    obligations[index] = { part = some(operands, math.random(#operands)), guarantee = { guarantee },
      assume = { claims[index - 1] or circular and claims[#claims] or nil } }
  end

  local property = math.random(3) > 1 and pick(claims) or claim(pick({ SHAPES, BOXES }))
  if math.random(5) == 1 then table.insert(pick(obligations).guarantee, property) end
  local options = { traces = traces, as_is = true, quiet = true, strategy = pick({ "default", "smart", "assume" }) }
  local proved, proof = network:prove(property, obligations, options)
  local truth = holds(network, open, property, traces)
  assert(proved ~= false and truth ~= nil and (proved or proof.reason), seed)
  assert(truth or not proved, "a false property is proved with seed " .. seed)
  for _, guarantee in ipairs(proved and claims or {}) do assert(holds(network, open, guarantee, traces), seed) end

  if proved then counts.proved = counts.proved + 1 end
  if proved and circular then counts.circular = counts.circular + 1 end
  if not truth then counts.false_ones = counts.false_ones + 1 end
  if not truth and proof.reason:find("^the split is circular") then counts.unsound = counts.unsound + 1 end
end

local function assert_same(seed, network, restricted)
  assert(restricted:equals(network, "strong", { strategy = "flat", as_is = true }), seed)
  assert(table.concat({ restricted:size() }, " ") == table.concat({ network:size() }, " "), seed)
  assert(table.concat(restricted:labels(), " ") == table.concat(network:labels(), " "), seed)
end

local function weight(network)
  local transitions = 0
  for _, component in ipairs(network:components()) do transitions = transitions + component.transitions end
  return transitions
end

local function try_interface(seed, network, operands, open, by_gates)
  local order = some(operands, #operands)
  local count = math.random(#operands - 1)
  local part, neighbours = table.move(order, 1, count, 1, {}), table.move(order, count + 1, #order, 1, {})
  assert_same(seed, network, network:restrict(part, { neighbours = some(neighbours, math.random(2)) }))

  local interface = protocol(open, operands)
  local accepted, restricted = pcall(network.restrict, network, part, { interface = interface })
  if not accepted then
    assert(restricted:find('the interface is wrong .* refuses "(%a)".*fail: %1'), restricted)
    counts.wrong = counts.wrong + 1
    -- An interface sees only the steps of the part. Unless those are all on its gates, the whole may keep to it.
    assert(not by_gates or not holds(network, open, interface), seed)
    return
  end

  assert_same(seed, network, restricted)
  assert_same(seed, network, restricted:restrict(1, { neighbours = 2 }))
  counts.right = counts.right + 1
  local whole = network:restrict(part, { interface = graph({}, 1, 1, 1) })
  if weight(restricted) < weight(whole) then counts.cut = counts.cut + 1 end
end

for seed = 1, ROUNDS do
  math.randomseed(seed)
  local network, operands, open, by_gates = system()
  for _ = 1, 3 do try_interface(seed, network, operands, open, by_gates) end
  for _ = 1, 8 do try_split(seed, network, operands, open) end
end

for name, count in pairs(counts) do
  print(name, count)
  assert(count >= ROUNDS / 25, name)
end
