-- Gates: the typed actions that machines take, alone or together.
local commands = require("svl.commands")
local core = require("svl.core")
local partners = require("svl.partners")
local support = require("svl.support")
local types = require("svl.types")

---Calling it takes the action. A value that is given is sent, one that is nil or left out is received, and all are
---returned. `gate[i]` is a gate of its own, for arrays of links.
---@class svl.Gate
---@field [any] svl.Gate
---@overload fun(...: any): ...

local gates = {}
local take, choose, select, unpack = commands.take, commands.choose, select, table.unpack
local begin_action, end_action = commands.begin_action, commands.end_action

---Chooses the scalars of a value, and writes them after position `at`.
---@param scalars svl.Type[]
---@param row any[]
---@param at integer
local function choose_scalars(scalars, row, at)
  for index = 1, #scalars do row[at + index] = scalars[index].value(choose(scalars[index].count)) end
end

---@param kind svl.Type
---@param what string
---@return svl.Type[]
local function scalars_of(kind, what)
  local scalars = {}
  kind:each_scalar("", function(_, scalar)
    scalars[#scalars + 1] = scalar or support.fail("%s cannot hold a queue", what)
  end)
  return scalars
end

---@class svl.Signature
---@field kinds svl.Type[]
---@field scalars svl.Type[][] by value
---@field advice string|false what to say if nobody answers it; false if nobody needs to

---Takes an action in any way: sending, receiving, or both.
---@param name string
---@param signature svl.Signature
---@return function
local function general_call(name, signature)
  local kinds, what, paths = signature.kinds, "the gate " .. name, {}
  for index = 1, #kinds do paths[index] = ("value %d of %s"):format(index, name) end

  return function(_, ...)
    local machine, given = commands.runner(what), { ... }
    for index = #kinds + 1, select("#", ...) do
      if given[index] ~= nil then support.fail("%s carries only %s", what, support.plural(#kinds, "value")) end
    end

    local row, at = begin_action(), 0
    if machine.settle then machine.settle(name, signature, given, paths) end
    if not machine.gates[name] and commands.is_step() then
      machine.gates[name] = true
      if signature.advice then partners.expect(machine.name, name, signature.advice, machine) end
    end
    for index = 1, #kinds do
      local kind = kinds[index]
      if given[index] == nil then
        choose_scalars(signature.scalars[index], row, at)
      else
        kind:flatten(given[index], row, at, paths[index])
      end
      given[index], at = kind:build(row, at), at + kind.width
    end
    end_action(name, at)
    return unpack(given, 1, #kinds)
  end
end

---@param name string
---@param signature svl.Signature
---@return svl.Gate
local function new_gate(name, signature)
  local kinds, general = signature.kinds, general_call(name, signature)
  local metatable, member = { __call = general }, #kinds == 1 and kinds[1].member
  if #kinds == 0 then
    function metatable.__call(gate, extra)
      if extra ~= nil or not take(name, 0) then general(gate, extra) end
    end
  elseif member then
    function metatable.__call(gate, value, extra)
      if extra == nil and value ~= nil and member[value] and take(name, 1, value) then return value end
      return (general(gate, value, extra))
    end
  end

  function metatable.__index(gate, index)
    local text = tostring(type(index) == "number" and math.tointeger(index) or index)
    if type(index) == "table" or index == nil or not text:find("^%-?[%w_]+$") then
      support.fail("the gate %s cannot have the index %s", name, types.show(index))
    end
    return rawset(gate, index, new_gate(("%s[%s]"):format(name, text), signature))[index]
  end

  return setmetatable({}, metatable)
end

---@param name any
---@param what string
---@return string
function gates.expect_name(name, what)
  if not support.expect(name, "string", "the name of " .. what):find("^[%a_][%w_]*$") or name == "tau" then
    support.fail("'%s' cannot name %s: use letters, digits and _", name, what)
  end
  return name
end

---@param name string
---@param advice string|false what to say if nobody answers it; false if nobody needs to
---@param ... any the types of its values
---@return svl.Gate
function gates.declare(name, advice, ...)
  local signature = { kinds = {}, scalars = {}, advice = advice }
  core.declare_gate(gates.expect_name(name, "a gate"))
  for index = 1, select("#", ...) do
    signature.kinds[index] = types.expect(select(index, ...), ("value %d of the gate %s"):format(index, name))
    signature.scalars[index] = scalars_of(signature.kinds[index], "a gate")
  end
  return new_gate(name, signature)
end

---Takes a hidden step.
function gates.internal()
  commands.runner("svl.internal")
  commands.begin_action()
  commands.end_action("tau", 0)
end

---Any value of a type, or any item of a list.
---@param from svl.Type|any[]
---@return any
function gates.choose(from)
  commands.runner("svl.choose")
  if types.is_type(from) then
    local row = {}
    choose_scalars(scalars_of(from, "a choice"), row, 0)
    return from:build(row, 0)
  end
  if type(from) ~= "table" then support.fail("svl.choose takes one type or list, as in svl.choose({ 1, 2 })") end
  if #from == 0 then support.fail("there is nothing to choose from") end
  return from[commands.choose(#from)]
end

---Runs any one of the functions, and gives its result. One that returns false is not taken.
---@param ... function
---@return any ...
function gates.either(...)
  local results = table.pack(gates.choose(support.items("function", "alternative", ...))())
  if results[1] == false then commands.block() end
  return table.unpack(results, 1, results.n)
end

return gates
