-- Explores machines without their data, so that they can do all that they really can, and more.
--
-- The model's text is rewritten (see svl.syntax), and its globals are replaced, so that nothing can take an unknown
-- number for the table that stands for it. A run that cannot be real is dropped, and any other error is a refusal.
local commands = require("svl.commands")
local core = require("svl.core")
local partners = require("svl.partners")
local support = require("svl.support")
local types = require("svl.types")
local unknown = require("svl.unknown")

local MOST_RUNS = 100000 -- of one command from one state
local MOST_SENT = 10000 -- values of a gate that are tried
local MOST_CHOSEN = 16 -- values of a type that svl.choose takes one by one
local MOST_SCALARS = 2000000

local lacks_values = false -- some labels do, so a pattern may not match what it would in the real model
local ABSENT = " when -" -- the guard of a loop that stands for the lack of a gate

local abstraction = {}
local force, is_running = unknown.force, commands.is_running
local ignores_guards = false
local defied = false -- the run has gone against a condition
local reads_at_branch = 0

---@param left any
---@param right any
---@return boolean
local function equal(left, right)
  if type(left) ~= "table" and type(right) ~= "table" or rawequal(left, right) then return left == right end
  if unknown.is_token(right) then left, right = right, left end
  if unknown.is_token(left) then return (type(right) == "number" or unknown.is_token(right)) and unknown.either() end
  if is_running() and type(left) == type(right) and (unknown.within(left) or unknown.within(right)) then
    return unknown.either()
  end
  return left == right
end

local INDEXED = {}
local Indexer = {
  __index = function(indexer, key) return indexer[INDEXED][force(key)] end,
  __newindex = function(indexer, key, value) indexer[INDEXED][force(key)] = value end,
}

---What is indexed in place of a value.
---@param value any
---@return any
local function at(value)
  if type(value) ~= "table" or unknown.kind_of(value) or not is_running() then return value end
  return setmetatable({ [INDEXED] = value }, Indexer)
end

---A condition that has met an unknown goes either way already.
---@param condition any
---@return any
local function branch(condition)
  if not (ignores_guards and is_running()) then return condition end
  local flipped = unknown.reads == reads_at_branch and unknown.either()
  defied, reads_at_branch = defied or flipped, unknown.reads
  return (not condition) == flipped
end

---@param kind svl.Type
---@return number # of its values
local function count_values(kind)
  local count = 1.0
  kind:each_scalar("", function(_, scalar) count = count * (scalar and scalar.count or 1) end)
  return count
end

---@param library table
---@param wrap fun(body: function): function
---@return table
local function wrap_all(library, wrap)
  local copy = {}
  for name, value in next, library do copy[name] = type(value) == "function" and wrap(value) or value end
  return copy
end

---@param name string
---@param body function
---@return function
local function outside_commands(name, body)
  return core.entry(function(...)
    if is_running() then unknown.refuse("%s inside a command", name) end
    return body(...)
  end)
end

---@param svl table
local function replace_globals(svl)
  local function forcing(body) return core.entry(unknown.forcing(body)) end
  for _, name in ipairs({ "math", "string", "utf8" }) do _G[name] = wrap_all(_G[name], forcing) end
  for _, name in ipairs({ "abs", "ceil", "floor", "fmod", "max", "min" }) do
    _G.math[name] = unknown.lazy(math[name])
  end
  for _, name in ipairs({ "getmetatable", "next", "rawequal", "rawget", "rawset", "tonumber" }) do
    _G[name] = forcing(_G[name])
  end
  for _, name in ipairs({ "pcall", "xpcall" }) do _G[name] = outside_commands(name, _G[name]) end
  _G.coroutine = wrap_all(coroutine, function(body) return outside_commands("a coroutine", body) end)
  _G.load = core.entry(function() unknown.refuse("code that is made by load") end)
  _G.type = function(value) return unknown.is_token(value) and "number" or type(value) end
  _G.error = function(message, level)
    if is_running() and unknown.reads > 0 then commands.block() end
    error(message, level == 0 and 0 or (level or 1) + 1)
  end
  _G.assert = function(condition, ...)
    if not condition and is_running() and unknown.reads > 0 then commands.block() end
    return assert(condition, ...)
  end
  for name, body in next, { at = at, branch = branch, equal = equal, force = force } do
    rawset(_G, "_svl_" .. name, body)
  end

  local choose = svl.choose
  svl.range = forcing(svl.range)
  svl.choose = core.entry(function(from)
    if is_running() and types.is_type(from) and count_values(from) > MOST_CHOSEN then
      return unknown.value(from)
    end
    local kind = unknown.kind_of(from)
    if kind and kind.kind == "queue" then return from[1] end
    return choose(from)
  end)
end

---Prepares the Lua state of a model, which is confined already.
---@param guards boolean ignore them too
function abstraction.start(guards)
  ignores_guards, types.most_scalars = guards, MOST_SCALARS
  replace_globals(require("svl.init"))
  local methods = core.network_metatable().__index
  for _, name in ipairs({ "prio", "product", "minimize", "size", "states", "labels", "components" }) do
    methods[name] = core.entry(function() unknown.refuse("%s, whose result it would change", name) end)
  end
  for _, name in ipairs({ "cut", "rename" }) do
    local method = methods[name]
    methods[name] = core.entry(function(...)
      if lacks_values then unknown.refuse("%s, after a resource of over %d values", name, MOST_SENT) end
      return method(...)
    end)
  end
end

---If a resource's values are too many for its gates, what gives one in their place.
---@param kind? svl.Type
---@return (fun(): any)?
function abstraction.stand_in(kind)
  if not kind or count_values(kind) <= MOST_SENT then return nil end
  lacks_values = true
  return function() return unknown.value(kind) end
end

---What a gate is given in place of a value: nil, which takes each, unless that is known.
---@param kind svl.Type
---@param value any
---@param path string
---@return any
local function settle(kind, value, path)
  if value ~= nil and not unknown.within(value) then
    if unknown.reads > 0 and not pcall(kind.flatten, kind, value, {}, 0, path) then commands.block() end
    return value
  end
  if count_values(kind) > MOST_SENT then unknown.refuse("%s, which may be any of over %d values", path, MOST_SENT) end
  return nil
end

---Calls `visit` with each row of values of the scalars.
---@param scalars svl.Type[]
---@param row any[]
---@param visit function
local function each_row(scalars, row, visit)
  local scalar = scalars[#row + 1]
  if not scalar then return visit() end
  for index = 1, scalar.count do
    row[#row + 1] = scalar.value(index)
    each_row(scalars, row, visit)
    row[#row] = nil
  end
end

---A machine has only the gates that it really calls, and would not hold up its partners on any other. So on a gate that
---it may lack, it gets a loop for each label, in each state.
---@param signatures table<string, svl.Signature>
---@param certain table<string, true>
---@return any[][] # each a gate and its values
local function absences(signatures, certain)
  local actions = {}
  for _, gate in ipairs(support.keys(signatures)) do
    local scalars, row, count = {}, {}, 1.0
    for index, list in ipairs(certain[gate] and {} or signatures[gate].scalars) do
      table.move(list, 1, #list, #scalars + 1, scalars)
      count = count * count_values(signatures[gate].kinds[index])
    end
    if count > MOST_SENT then unknown.refuse("the gate %s: it has over %d values", gate, MOST_SENT) end
    if not certain[gate] then
      each_row(scalars, row, function() actions[#actions + 1] = { gate .. ABSENT, table.unpack(row) } end)
    end
  end
  return actions
end

---Whether an error shows that the run is none of the real machine's, and not that a token was misused.
---@param message string
---@return boolean
local function is_unreal(message)
  if defied then return not message:find("an abstraction cannot") end
  local culprit = message:match("attempt to .* a (%a+) value")
  return unknown.reads > 0 and (culprit == "nil" or culprit == "boolean")
end

---@param command function
---@return function # the same, for runs from one state
local function contain(command)
  local runs = 0
  return function(variables)
    runs, defied, reads_at_branch = runs + 1, false, 0
    unknown.run, unknown.guesses, unknown.reads = unknown.run + 1, 0, 0
    if runs > MOST_RUNS then
      commands.fail(command, "an abstraction cannot follow over %d ways through this command", MOST_RUNS)
    end
    local finished, result = pcall(command, variables)
    if finished then return result end
    if type(result) == "string" and is_unreal(result) then commands.block() end
    error(result, 0)
  end
end

---Makes a machine abstract. Its runner has no variables so far.
---@param runner svl.Runner
---@param record svl.Type
---@param on_write fun(name: string)
---@return fun(gate: string, target: any[]) # to be told each step
---@return fun(): any[][] # gives the actions on the gates that it may lack
function abstraction.apply(runner, record, on_write)
  local signatures, certain, reached = {}, {}, { [runner.store.row[1] or false] = true }
  local has_states = #runner.store.row > 0
  runner.variables, runner.wrap = unknown.variables(record, on_write), contain
  function runner.settle(name, signature, given, paths)
    signatures[name] = signature
    for index, kind in ipairs(signature.kinds) do given[index] = settle(kind, given[index], paths[index]) end
  end

  return function(gate, target)
    if unknown.reads > 0 or not reached[has_states and runner.state[1]] then return end
    certain[gate:match("^%S*")], reached[has_states and target[1]] = true, true
  end, function() return absences(signatures, certain) end
end

---Drops the rules in which a lack of gates leaves nobody, or one machine on a gate that it must not take alone.
---@param network svl.Network
---@return svl.Network
function abstraction.finish(network)
  local components, kept = core.components(network), {}
  for _, rule in ipairs(core.rules(network)) do
    local present = {}
    for _, move in ipairs(rule) do
      if not move.label:gsub("%(.*%)", ""):find(ABSENT, 1, true) then present[#present + 1] = move end
    end
    local lonely = #present == 1 and #rule > 1
      and partners.is_expected(components[present[1].component].name, present[1].label:match("^[^%s(]*"))
    if #present > 0 and not lonely then kept[#kept + 1] = rule end
  end
  return core.rewire(network, kept, {})
end

return abstraction
