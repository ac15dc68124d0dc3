-- Shared variables, locks and channels. Each machine that uses one gets gates of its own, such as `turn_read[p1]`, so
-- a resource becomes a machine only when it is composed, after its users.
local commands = require("svl.commands")
local gates = require("svl.gates")
local machines = require("svl.machine")
local partners = require("svl.partners")
local support = require("svl.support")
local types = require("svl.types")

---@class svl.Resource
---@field package name string
---@field package ports { operation: string, user: string, gate: svl.Gate, name: string }[]
---@field package build fun(users: string[]): table, table<string, function>, function? its variables; by operation,
---what it does given the variables, the gate and the user; and what it does alone
---@field package network? svl.Network

---@class svl.Variable: svl.Resource
---@field read fun(self: svl.Variable, expected?: any): any gives the value, or waits until it is the expected one
---@field write fun(self: svl.Variable, value: any)

---@class svl.Lock: svl.Resource
---@field acquire fun(self: svl.Lock) waits until it is free
---@field release fun(self: svl.Lock) only its holder can

---@class svl.Channel: svl.Resource
---@field send fun(self: svl.Channel, message: any) waits for room
---@field receive fun(self: svl.Channel, expected?: any): any waits for a message, or for the expected one

local resources = {}
local owners = setmetatable({}, { __mode = "v" }) ---@type table<string, svl.Resource> by name and user

---@return table? # svl.abstraction, if the model is loaded under one
local function abstraction()
  return support.audit and support.audit.abstraction
end

---What a resource does whose contents are unknown.
---@param _ table
---@param gate svl.Gate
local function anything(_, gate)
  gate()
end

---@param resource svl.Resource
---@param operation string
---@param needs_value boolean
---@param kind? svl.Type
---@return function
local function method(resource, operation, needs_value, kind)
  local name, seen = resource.name .. "_" .. operation, {}
  local stand_in = abstraction() and abstraction().stand_in(kind)
  local gate = gates.declare(name, ("give the resource %s to svl.par, beside its users"):format(resource.name),
    table.unpack({ not stand_in and kind or nil }))
  local what = resource.name .. ":" .. operation

  return function(self, ...)
    if self ~= resource then support.fail("write %s, with a colon", what) end
    if needs_value and ... == nil then support.fail("%s needs a value", what) end
    local user = commands.runner(what).name
    if not seen[user] then
      if resource.network then support.fail("%s was composed before its user %s was made", resource.name, user) end
      local key = resource.name .. " " .. user
      if owners[key] and owners[key] ~= resource then
        support.fail("%s uses two resources named %s", user, resource.name)
      end
      seen[user], owners[key] = true, resource
      table.insert(resource.ports,
        { operation = operation, user = user, gate = gate[user], name = ("%s[%s]"):format(name, user) })
    end
    if stand_in then gate[user]() end
    local value = stand_in and not needs_value and stand_in() or not stand_in and gate[user](...)
    if not needs_value then return value end
  end
end

---@param name string
---@param operations table<string, boolean> whether each needs a value
---@param build function
---@param ... svl.Type of the value that each carries
---@return any
local function new_resource(name, operations, build, ...)
  if commands.is_running() then support.fail("a resource cannot be made inside a command") end
  local resource = { name = gates.expect_name(name, "a resource"), ports = {}, build = build }
  for _, operation in ipairs(support.keys(operations)) do
    resource[operation] = method(resource, operation, operations[operation], ...)
  end
  support.resources[resource] = true
  return setmetatable(resource, {
    __index = function(_, key)
      if key == "network" or type(key) ~= "string" then return nil end
      support.fail("%s has no operation '%s'; it has: %s", name, key, table.concat(support.keys(operations), ", "))
    end,
  })
end

---@param name string
---@param kind svl.Type|any[]|boolean
---@return svl.Variable
function resources.variable(name, kind)
  local value = types.expect(kind, "the type of a shared variable")
  return new_resource(name, { read = false, write = true }, function()
    if abstraction() then return {}, { read = anything, write = anything } end
    return { value = value }, {
      read = function(s, gate) gate(s.value) end,
      write = function(s, gate) s.value = gate() end,
    }
  end, value)
end

---@param name string
---@return svl.Lock
function resources.lock(name)
  return new_resource(name, { acquire = false, release = false }, function(users)
    return { holder = table.move(users, 1, #users, 2, { false }) }, {
      acquire = function(s, gate, user)
        if s.holder then return end
        gate()
        s.holder = user
      end,
      release = function(s, gate, user)
        if s.holder ~= user then return end
        gate()
        s.holder = false
      end,
    }
  end)
end

---@class svl.ChannelOptions
---@field capacity? integer 1 by default
---@field lossy? boolean|svl.Gate it may lose any message that it holds, by a hidden step or by this action
---@field reordering? boolean it delivers its messages in any order

---@param name string
---@param kind svl.Type|any[]|boolean of a message
---@param options? svl.ChannelOptions
---@return svl.Channel
function resources.channel(name, kind, options)
  local message = types.expect(kind, "the type of a channel's messages")
  local chosen = support.options(options, { capacity = "number", lossy = "boolean or table", reordering = "boolean" })
  local queue = types.queue(chosen.capacity or 1, message)
  local lose = chosen.lossy == true and gates.internal or chosen.lossy

  return new_resource(name, { send = true, receive = false }, function()
    if abstraction() then
      return {}, { send = anything, receive = anything }, type(lose) == "table" and function() lose() end or nil
    end
    return { messages = queue }, {
      send = function(s, gate)
        if not s.messages:full() then s.messages:push(gate()) end
      end,
      receive = function(s, gate)
        if #s.messages > 0 then gate(s.messages:pop(chosen.reordering and commands.choose(#s.messages) or 1)) end
      end,
    }, lose and function(s)
      if #s.messages == 0 then return end
      s.messages:pop(commands.choose(#s.messages))
      lose()
    end
  end, message)
end

---The machine of a resource.
---@param operand any
---@return any
function resources.realize(operand)
  if operand.network then return operand.network end

  local users, listed, body = {}, {}, {}
  for _, port in ipairs(operand.ports) do
    if not listed[port.user] then users[#users + 1], listed[port.user] = port.user, true end
  end
  local variables, operations, alone = operand.build(users)
  local name, ports = machines.unique(operand.name), {}
  partners.expect_once(name)
  for index, port in ipairs(operand.ports) do
    ports[index] = port.name
    partners.expect(name, port.name, ("give the machine %s to svl.par, beside the resource"):format(port.user))
    body[index] = function(s) operations[port.operation](s, port.gate, port.user) end
  end
  body[#body + 1] = alone or nil
  operand.network = machines.explore(name, variables, body, ports)
  return operand.network
end

return resources
