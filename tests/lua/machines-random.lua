-- Random machines against the same behaviour written with svl.process, where a state holds a program counter.

local TOP = 2
local Value, STATES = svl.range(0, TOP), { "p", "q" }
local gates = { g = svl.action("g", Value), h = svl.action("h", Value) }
local ACTIONS = { send = true, receive = true, filter = true, pop = true, push = true, internal = true }
local FIRST = { "send", "receive", "filter", "pop", "push", "internal" }
local ANY = { "send", "receive", "filter", "internal", "add", "swap", "choose", "store", "load", "skip" }

local function pick(list) return list[math.random(#list)] end

-- Each instruction has a kind, a gate, a variable and a constant. `skip` ends the command if the variable equals that.
local function random_command()
  local command = { from = pick(STATES), to = pick(STATES), unless = math.random(0, 2 * TOP) }
  for index = 1, math.random(5) do
    command[index] = { pick(index == 1 and FIRST or ANY), pick({ "g", "h" }), pick({ "x", "y" }), math.random(0, TOP) }
  end
  return command
end

local function enabled(command, s)
  return s.x ~= command.unless and not (command[1][1] == "pop" and #s.q == 0 or command[1][1] == "push" and #s.q == 2)
end

local function run(command, s)
  if not enabled(command, s) then return end
  for _, instruction in ipairs(command) do
    local kind, gate, name, constant = table.unpack(instruction)
    if kind == "send" then gates[gate](s[name])
    elseif kind == "receive" then s[name] = gates[gate]()
    elseif kind == "filter" then if gates[gate]() == constant then return false end
    elseif kind == "pop" then gates[gate](s.q:pop())
    elseif kind == "push" then s.q:push(gates[gate]())
    elseif kind == "internal" then svl.internal()
    elseif kind == "add" then s[name] = (s[name] + constant) % (TOP + 1)
    elseif kind == "swap" then s.r, s.t = s.t, s.r
    elseif kind == "choose" then s[name] = svl.choose({ 0, constant })
    elseif kind == "store" then s.r.v = s[name]
    elseif kind == "load" then s[name] = s.r.v
    elseif s[name] == constant then break end
  end
  return command.to
end

local function as_machine(program)
  local body, Box = {}, svl.record({ v = Value })
  for _, state in ipairs(STATES) do
    body[#body + 1] = state
    for _, command in ipairs(program) do
      if command.from == state then body[#body + 1] = function(s) return run(command, s) end end
    end
  end
  return svl.machine("random", { x = Value, y = Value, r = Box, t = Box, q = svl.queue(2, Value) }, body)
end

-- Calls `reach` with each state that an instruction leads to, and the label if it is an action.
local function execute(instruction, s, reach)
  local kind, gate, name, constant = table.unpack(instruction)
  local function to(changes, value) reach(svl.with(s, changes), value and ("%s(%d)"):format(gate, value) or "tau") end
  for value = 0, TOP do
    if kind == "receive" then to({ [name] = value }, value) end
    if kind == "filter" and value ~= constant then to({}, value) end
    if kind == "push" then to({ q = svl.with(s.q, { [#s.q + 1] = value }) }, value) end
    if kind == "choose" and (value == 0 or value == constant) then to({ [name] = value }) end
  end
  if kind == "send" then to({}, s[name]) end
  if kind == "pop" then to({ q = { s.q[2] } }, s.q[1]) end
  if kind == "internal" then to({}) end
  if kind == "add" then to({ [name] = (s[name] + constant) % (TOP + 1) }) end
  if kind == "swap" then to({ r = s.t, t = s.r }) end
  if kind == "store" then to({ r = s[name] }) end
  if kind == "load" then to({ [name] = s.r }) end
  if kind == "skip" then to({ skipped = s[name] == constant }) end
end

-- Follows the instructions from `at` up to the next action or the end.
local function advance(command, at, s, at_action, at_end)
  if s.skipped or not command[at] then return at_end(svl.with(s, { skipped = false })) end
  if ACTIONS[command[at][1]] then return at_action(at, s) end
  execute(command[at], s, function(after) advance(command, at + 1, after, at_action, at_end) end)
end

local function as_process(program)
  return svl.process({ control = "p", x = 0, y = 0, r = 0, t = 0, q = {}, skipped = false }, function(state, step)
    local function take(index, at, s)
      local command = program[index]
      execute(command[at], s, function(after, label)
        advance(command, at + 1, after,
          function() step(label, { index = index, at = at + 1, s = after }) end,
          function(last) step(label, svl.with(last, { control = command.to })) end)
      end)
    end

    if state.at then
      return advance(program[state.index], state.at, state.s, function(at, s) take(state.index, at, s) end, next)
    end
    for index, command in ipairs(program) do
      if command.from == state.control and enabled(command, state) then take(index, 1, state) end
    end
  end)
end

local large = 0
for seed = 1, 120 do
  math.randomseed(seed)
  local program = {}
  for index = 1, math.random(2, 5) do program[index] = random_command() end
  local machine = as_machine(program)
  assert(machine:equals(as_process(program), "strong"), "seed " .. seed)
  if machine:states() > 20 then large = large + 1 end
end
assert(large > 30, large)

-- The same commands as text, in machines that look at each other, for the audit.

local TEXTS = {
  send = "GATE(s.NAME)", receive = "s.NAME = GATE()", filter = "if GATE() == CONSTANT then return false end",
  pop = "GATE(s.q:pop())", push = "s.q:push(GATE())", internal = "svl.internal()", swap = "s.r, s.t = s.t, s.r",
  add = "s.NAME = (s.NAME + CONSTANT) % 3", choose = "s.NAME = svl.choose({ 0, CONSTANT })", store = "s.r.v = s.NAME",
  load = "s.NAME = ({ [0] = 0, 1, 2 })[s.r.v]", skip = "if s.NAME == CONSTANT then return TO end",
}

local function write_command(lines, command, other)
  local function add(text) lines[#lines + 1] = text:gsub("TO", '"' .. command.to .. '"') end
  add("function(s)")
  add(("if s.x == %d then return end"):format(command.unless))
  add(({ pop = "if #s.q == 0 then return end", push = "if s.q:full() then return end" })[command[1][1]] or "")
  if math.random(3) == 1 then add(('if %s:is("%s") then return end'):format(other, pick(STATES))) end
  for index = 1, math.min(#command, 3) do
    local kind, gate, name, constant = table.unpack(command[index])
    add((TEXTS[kind]:gsub("%u%u%u+", { GATE = gate, NAME = name, CONSTANT = constant })))
  end
  add("return TO end,")
end

-- Gives the lines, and the findings that were seeded in them.
local function random_model()
  local lines, seeded = {
    "local Value = svl.range(0, 2) --[[ a comment",
    'of two lines ]] local g, h, Box = svl.action("g", Value), svl.action("h", Value), svl.record({ v = Value })',
    'local a, b, parts = svl.peer("a"), svl.peer("b"), {}',
  }, {}
  for name, other in ("ab ba"):gmatch("(%a)(%a)") do
    local function seed(kind, text)
      lines[#lines + 1] = text
      seeded[#seeded + 1] = ("%s %s %d"):format(kind, name, #lines)
    end
    lines[#lines + 1] = ('parts[#parts + 1] = svl.machine("%s", {'):format(name)
    seed("unused-variable", "spare = false,")
    lines[#lines + 1] = "x = Value, y = Value, r = Box, t = Box, q = svl.queue(1, Value) }, {"
    seed("unused-transition", "function(s) if s.x > 2 then g(0) end end,")
    lines[#lines + 1] = "function(s) svl.internal(); if s.y < 0 then"
    seed("unused-assignment", "s.spare = true end end,")
    for _, state in ipairs(STATES) do
      lines[#lines + 1] = ("%q,"):format(state)
      for _ = 1, math.random(2) do write_command(lines, random_command(), other) end
    end
    lines[#lines + 1] = "})"
  end
  lines[#lines + 1] = "return svl.par(parts)"
  return lines, seeded
end

local reserved = os.tmpname()
local path = reserved .. ".lua"

-- The findings of the form "never", by kind, component and line.
local function dead_parts(text, abstract)
  assert(assert(io.open(path, "wb")):write(text)):close()
  local dead, _, findings = {}, svl.audit(path, {}, { abstract = abstract, quiet = true })
  assert(abstract ~= "none" or #findings.open == 0)
  for _, finding in ipairs(findings) do
    if finding.kind == "unused-label" then -- the real machine may not even have the gate
      local model = svl.load(path)
      local has_gate = table.concat(model:labels()):find(finding.subject .. "(", 1, true)
      assert(not has_gate or model:equals(model:cut(finding.subject), "strong"), tostring(finding))
    elseif finding.kind:find("^un") then
      dead[("%s %s %s"):format(finding.kind, finding.component, finding.place:match("%d+$"))] = true
      dead[tostring(finding)] = true
    else
      assert(finding.possible == (abstract ~= "none"))
    end
  end
  return dead
end

local function expect_within(some, all, seed)
  for finding in pairs(some) do assert(all[finding], ("seed %d: %s"):format(seed, finding)) end
end

local found_quickly = 0
for seed = 1, 40 do
  math.randomseed(seed)
  local lines, seeded = random_model()
  local text = table.concat(lines, "\n")
  local exact = dead_parts(text, "none")
  for _, finding in ipairs(seeded) do assert(exact[finding], ("seed %d: %s is missed"):format(seed, finding)) end

  local variables = dead_parts(text, "variables")
  expect_within(variables, exact, seed)
  expect_within(dead_parts(text, "guards"), variables, seed)
  for _ in pairs(variables) do found_quickly = found_quickly + 1 end

  if seed <= 5 then
    local saved = "\239\187\191" .. table.concat(lines, "\r\n")
    for abstract, plain in pairs({ none = exact, variables = variables }) do
      expect_within(dead_parts(saved, abstract), plain, seed)
      expect_within(plain, dead_parts(saved, abstract), seed)
    end
  end
end
os.remove(path)
os.remove(reserved)
assert(found_quickly > 200, found_quickly)
