-- The table `svl`, as models see it. Scripts add to it.
local core = require("svl.core")
local gates = require("svl.gates")
local parallel = require("svl.parallel")
local types = require("svl.types")
local parameters = require("svl.parameters")
local support = require("svl.support")
require("svl.network")

---@class svl
local svl = {
  version = core.version,
  ---The gate of an internal step.
  tau = "tau",
  parameter = parameters.declare,
  par = parallel.par,
  instances = parallel.instances,

  boolean = types.boolean,
  range = types.range,
  enum = types.enum,
  array = types.array,
  record = types.record,
  queue = types.queue,

  machine = require("svl.machine").new,
  final = require("svl.machine").final,
  intended = require("svl.machine").intended,
  closed = require("svl.partners").closed,
  internal = gates.internal,
  choose = gates.choose,
  either = gates.either,
}

---A variable that machines share.
---@param name string
---@param kind svl.Type|any[]|boolean
---@return svl.Variable
function svl.variable(name, kind)
  return require("svl.resources").variable(name, kind)
end

---A lock, which is free at first.
---@param name string
---@return svl.Lock
function svl.lock(name)
  return require("svl.resources").lock(name)
end

---A bounded channel: first in, first out, unless the options say otherwise.
---@param name string
---@param kind svl.Type|any[]|boolean of a message
---@param options? svl.ChannelOptions
---@return svl.Channel
function svl.channel(name, kind, options)
  return require("svl.resources").channel(name, kind, options)
end

---A gate on which machines meet. It is a mistake if one takes it alone.
---@param name string
---@param ... svl.Type|any[] the types of its values
---@return svl.Gate
function svl.gate(name, ...)
  return gates.declare(name, "what a machine does alone is an svl.action", ...)
end

---A gate that a machine may also take alone, as an input, an output or a mark for properties.
---@param name string
---@param ... svl.Type|any[] the types of its values
---@return svl.Gate
function svl.action(name, ...)
  return gates.declare(name, false, ...)
end

---The machine of that name, which may be made later, for guards on its control state.
---@param name string
---@return svl.Peer
function svl.peer(name)
  return require("svl.peers").new(name)
end

---Offers one step: its gate, the values that it carries, and last the whole next state.
---@alias svl.Step fun(gate: string, ...: any)

---Calls `step` for each step that the state can take.
---@alias svl.Behaviour fun(state: table, step: svl.Step)

---@class svl.ProcessDefinition
---@field name? string
---@field gates? string[] all of its gates: it blocks those that it never offers, and may use no others
---@field bounded? boolean its counters all have a bound, so none is put to the test
---@field final? fun(state: table): boolean? whether it may rest there for ever
---@field initial table
---@field behaviour svl.Behaviour

local DEFINITION = {
  name = "string", gates = "table", bounded = "boolean", final = "function", initial = "table", behaviour = "function",
}

---@param ... any the arguments of svl.process
---@return svl.ProcessDefinition
local function read_definition(...)
  local first, second, third = ...
  if type(first) == "string" then return { name = first, initial = second, behaviour = third } end
  if select("#", ...) == 1 and type(first) == "table" and (first.initial or first.behaviour) then return first end
  return { initial = first, behaviour = second }
end

---@param names string[]
---@return table<string, true>
local function gate_set(names)
  local set = {}
  for _, gate in ipairs(support.list(names, "string", "gate")) do
    if gate == svl.tau or not gate:find("^[^%s!?(]+$") then support.fail("'%s' cannot be declared as a gate", gate) end
    set[gate] = true
  end
  return set
end

---Explores a process from its initial state. States are tables, and are compared by value.
---@param ... any
---@return svl.Network
---@overload fun(initial: table, behaviour: svl.Behaviour): svl.Network
---@overload fun(name: string, initial: table, behaviour: svl.Behaviour): svl.Network
---@overload fun(definition: svl.ProcessDefinition): svl.Network
function svl.process(...)
  local definition = read_definition(...)
  support.expect(definition.initial, "table", "the initial state")
  support.expect(definition.behaviour, "function", "the behaviour of a process")
  support.options(definition, DEFINITION)

  local path, line = core.caller()
  local name = definition.name or ("%s:%d"):format(path:match("[^/]*$"), line)
  if not name:find("^%C+$") then support.fail("the name of a process must be one line of text") end
  local declared = definition.gates and gate_set(definition.gates)
  local observer = support.audit and support.audit.process(definition)
    or definition.final and { final = definition.final, marks = true }
  return core.explore(name, definition.initial, definition.behaviour, declared, nil, definition.bounded, observer)
end

---Loads a model or a graph, from a path relative to the calling file's folder.
---@param path string
---@param values? table<string, boolean|number|string> the parameters of a Lua model
---@return svl.Network
function svl.load(path, values)
  support.expect(path, "string", "the path")
  return core.load(support.resolve(path), parameters.spell(values or {}))
end

support.publish(svl)

---A copy of a table in which some fields are changed.
---@generic T: table
---@param state T
---@param changes table
---@return T
function svl.with(state, changes)
  if type(state) ~= "table" or type(changes) ~= "table" then support.fail("svl.with takes two tables") end
  local copy = {}
  for key, value in pairs(state) do copy[key] = value end
  for key, value in pairs(changes) do copy[key] = value end
  return copy
end

return svl
