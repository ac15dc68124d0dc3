-- Guards on the control states of other machines.
--
-- A step that looked has a label of its own in its machine, such as `start when door=closed`, whose rule shows the
-- plain one. Once all are composed, the rule gets a move of the door, which it has in just those control states: a
-- loop, or a copy of its move if it is in the rule already.
local commands = require("svl.commands")
local core = require("svl.core")
local gates = require("svl.gates")
local support = require("svl.support")

---@class svl.Peer
---@field is fun(self: svl.Peer, ...: string): boolean whether the machine is in one of these control states

---What one step has learnt of a machine: it is in a control state of `within`, if there is that, and not of `without`.
---@alias svl.Sight { within: table<string, true>?, without: table<string, true> }

---A label of a machine that shows some of its control states, and in those does nothing or what another does.
---@alias svl.View { label: string, copied: string?, states: table<string, true> }

---@alias svl.Rule { [integer]: { component: integer, label: string }, result: string? }

---A network in which some machines look at others that are not in it yet.
---@class svl.Pending
---@field network svl.Network
---@field lookers string[]

local peers = {}
local HIDDEN = "tau" -- the gate of an internal step that has a guard
local guards = {} ---@type table<string, table<string, svl.Sight>> by text, and by the machine that is looked at
local asked = {} ---@type table<string, table<string, table<string, string>>> places, by looker, machine and state

---@param set table<string, true>
---@return string
local function spell(set)
  local names = support.keys(set)
  for index, name in ipairs(names) do
    names[index] = name:gsub("[^%w_]", function(byte) return ("%%%02X"):format(byte:byte()) end)
  end
  return table.concat(names, "/")
end

---@param sight svl.Sight
---@param state string
---@return boolean
local function allows(sight, state)
  return not sight.without[state] and (not sight.within or sight.within[state] == true)
end

---Answers in each way that agrees with what the step has seen, and adds the answer to that.
---@param sight svl.Sight
---@param states string[]
---@return boolean
local function look(sight, states)
  local inside, outside = {}, {}
  for _, state in ipairs(states) do inside[state] = allows(sight, state) or nil end
  for state in next, sight.within or {} do outside[state] = not inside[state] or nil end
  if next(inside) == nil or sight.within and next(outside) == nil then return next(inside) ~= nil end

  local answer = commands.choose(2) == 1
  sight.within = answer and inside or sight.within and outside
  for state in next, answer and {} or inside do sight.without[state] = true end
  return answer
end

---@param name string
---@return svl.Peer
function peers.new(name)
  support.peers = peers
  local peer, what = {}, gates.expect_name(name, "a machine") .. ":is"
  peer.is = core.entry(function(self, ...)
    if self ~= peer then support.fail("write %s(state), with a colon", what) end
    local looker, states = commands.runner(what).name, support.items("string", "control state", ...)
    asked[looker] = asked[looker] or {}
    local places = asked[looker][name] or {}
    asked[looker][name] = places
    for _, state in ipairs(states) do places[state] = places[state] or support.place() end
    if #states == 0 then support.fail("%s needs a control state", what) end

    local sights = commands.sights()
    sights[name] = sights[name] or { without = {} }
    local answer = look(sights[name], states)
    commands.settle()
    return answer
  end)
  return peer
end

---The gate of a step, with what it has seen. Internal steps of two commands must not come to share a visible label.
---@param gate string
---@param sights table<string, svl.Sight>
---@param command integer
---@return string
function peers.guarded(gate, sights, command)
  local parts = {}
  for index, name in ipairs(support.keys(sights)) do
    local sight = sights[name]
    parts[index] = name .. (sight.within and "=" .. spell(sight.within) or "~=" .. spell(sight.without))
  end
  parts[#parts + 1] = gate == HIDDEN and "#" .. command or nil
  local text = table.concat(parts, ",")
  guards[text] = sights
  return gate .. " when " .. text
end

---A step, for `overlaps`.
---@alias svl.KeptStep { passages: integer[], gate: string, rest: any[], action: string }

---@param passages integer[] of which the first is its command
---@param gate string
---@param ... any its values and its target
---@return svl.KeptStep
function peers.keep(passages, gate, ...)
  local rest, texts = { ... }, { (gate:match("^%S*")) }
  for index = 1, #rest - 1 do texts[index + 1] = tostring(rest[index]) end
  rest[#rest] = table.move(rest[#rest], 1, #rest[#rest], 1, {})
  return { passages = passages, gate = gate, rest = rest, action = table.concat(texts, "\0") }
end

---@param first svl.KeptStep
---@param second svl.KeptStep
---@return string? # the gate with the guards of both, unless they plainly exclude each other
local function conjoin(first, second)
  local sights = {}
  for _, step in ipairs({ first, second }) do
    for name, sight in next, guards[select(2, peers.split(step.gate))] or {} do
      local both = sights[name] or { without = {} }
      local within = (sight.within or both.within) and {}
      for state in next, sight.within or both.within or {} do
        within[state] = allows(sight, state) and allows(both, state) or nil
      end
      if within and next(within) == nil then return nil end
      for state in next, sight.without do both.without[state] = true end
      sights[name], both.within = both, within
    end
  end
  return peers.guarded(first.gate:match("^%S*"), sights, 0)
end

---Where two commands take one action under different guards, both steps again under both guards. That changes no
---behaviour, and gives them one label, by which an audit sees a conflict.
---@param steps svl.KeptStep[] of one state
---@return svl.KeptStep[]
function peers.overlaps(steps)
  local earlier, copies = {}, {}
  for _, step in ipairs(steps) do
    earlier[step.action] = earlier[step.action] or {}
    for _, other in ipairs(step.action ~= HIDDEN and earlier[step.action] or {}) do
      local gate = other.passages[1] ~= step.passages[1] and other.gate ~= step.gate and conjoin(step, other)
      for _, copied in ipairs(gate and { step, other } or {}) do
        copies[#copies + 1] = { passages = copied.passages, gate = gate, rest = copied.rest }
      end
    end
    table.insert(earlier[step.action], step)
  end
  return copies
end

---@param label string
---@return string plain
---@return string? guard
function peers.split(label)
  local plain, guard = label:match("^(.*) when ([^ ()]+)$")
  return plain or label, guard
end

---The network of a machine whose labels may have guards, with rules that show none.
---@param network svl.Network
---@return svl.Network
function peers.unguard(network)
  local rules = core.rules(network)
  for _, rule in ipairs(rules) do
    local plain = peers.split(rule.result)
    rule.result = plain ~= HIDDEN and plain or nil
  end
  return core.rewire(network, rules)
end

---The first look at a machine of which there is not exactly one in the network.
---@param pending svl.Pending
---@return string? complaint
---@return table<string, integer|false> positions by name
local function find_missing(pending)
  local positions = {}
  for position, component in ipairs(core.components(pending.network)) do
    positions[component.name] = positions[component.name] == nil and position
  end
  for _, looker in ipairs(pending.lookers) do
    for _, name in ipairs(support.keys(asked[looker])) do
      local places = asked[looker][name]
      if not positions[name] then
        local advice = positions[name] == nil and "give both to svl.par before any other use" or "it is there twice"
        return ("%s: %s looks at the machine %s; %s"):format(places[support.keys(places)[1]], looker, name, advice),
          positions
      end
    end
  end
  return nil, positions
end

---@param looker string
---@param states_of table<string, string[]>
local function check_states(looker, states_of)
  for _, name in ipairs(support.keys(asked[looker])) do
    local known, states = {}, states_of[name] or {}
    for _, state in ipairs(states) do known[state] = true end
    for _, state in ipairs(support.keys(asked[looker][name])) do
      if not known[state] then
        error(("%s: %s has no control state '%s'; it has: %s"):format(asked[looker][name][state], name, state,
          #states > 0 and table.concat(states, ", ") or "none"), 0)
      end
    end
  end
end

---By machine, the control states that all guards of a rule allow.
---@param rule svl.Rule
---@param looking table<integer, boolean> by position
---@param states_of table<string, string[]>
---@return table<string, table<string, true>>
local function allowed_by(rule, looking, states_of)
  local allowed = {}
  for _, move in ipairs(rule) do
    local _, guard = peers.split(move.label)
    for name, sight in next, looking[move.component] and guards[guard] or {} do
      local states = {}
      for _, state in ipairs(states_of[name]) do
        states[state] = allows(sight, state) and (not allowed[name] or allowed[name][state]) or nil
      end
      allowed[name] = states
    end
  end
  return allowed
end

---@param pending svl.Pending
---@param positions table<string, integer|false>
---@param states_of table<string, string[]>
---@return svl.Network
local function resolve(pending, positions, states_of)
  local lookers, looking, views, rules = {}, {}, {}, core.rules(pending.network)
  for _, looker in ipairs(pending.lookers) do
    check_states(looker, states_of)
    lookers[looker] = true
  end
  for position, component in ipairs(core.components(pending.network)) do looking[position] = lookers[component.name] end

  for _, rule in ipairs(rules) do
    for name, states in next, allowed_by(rule, looking, states_of) do
      local position, at = positions[name] --[[@as integer]], 1
      while rule[at] and rule[at].component < position do at = at + 1 end
      if not rule[at] or rule[at].component > position then table.insert(rule, at, { component = position }) end
      local copied = rule[at].label
      rule[at].label = ("%s in %s"):format(copied or name .. "_is", next(states) and spell(states) or "-")
      views[position] = views[position] or {}
      table.insert(views[position], { label = rule[at].label, copied = copied, states = states })
    end
  end
  return core.rewire(pending.network, rules, views)
end

---@param pending svl.Pending
function peers.complain(pending)
  error(find_missing(pending), 0)
end

local Pending = { __index = peers.complain }

---The network with its guards in force, or else something that only a further composition accepts.
---@param network svl.Network
---@param lookers string[] the machines in it whose guards are not in force yet
---@param states_of table<string, string[]> the control states of each machine
---@return svl.Network
function peers.join(network, lookers, states_of)
  local pending = { network = network, lookers = lookers }
  local missing, positions = find_missing(pending)
  if not missing then return resolve(pending, positions, states_of) end
  support.pending[pending] = true
  return setmetatable(pending, Pending) --[[@as svl.Network]]
end

return peers
