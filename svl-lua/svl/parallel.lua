-- Parallel composition: by shared gates, by lists or by vectors.
local core = require("svl.core")
local machines = require("svl.machine")
local partners = require("svl.partners")
local support = require("svl.support")
local types = require("svl.types")

---An entry for each operand, "_" where it does not move, and the label or gate that the network shows.
---@class svl.Vector
---@field [integer] string
---@field result string

---@class svl.ParOptions
---@field sync? "all"|string[] what all operands take together; "a#2" lets any two take a
---@field lists? string[][] for each operand, what it takes together with the others that list it
---@field vectors? svl.Vector[]
---@field by_label? boolean entries are whole labels, not gates

local OPTIONS = { sync = "string or table", lists = "table", vectors = "table", by_label = "boolean" }

---By name, such as `link`, the gates of the networks that go by it, such as `link[2]`.
---@param networks svl.Network[]
---@return table<string, string[]>
local function families(networks)
  local members, seen = {}, {}
  for _, network in ipairs(networks) do
    for _, label in ipairs(core.labels(network)) do
      local gate = label:match("^[^%s!?(]*")
      local name = not seen[gate] and gate
      while name do
        members[name], seen[gate] = members[name] or {}, true
        table.insert(members[name], gate)
        name = name:match("^(.+)%[[^[]*%]$")
      end
    end
  end
  return members
end

---@param entries table[]
---@param list any
---@param members table<string, string[]> the gates that a name stands for
---@param operand? integer counted from 0
local function add_entries(entries, list, members, operand)
  for _, entry in ipairs(support.list(list, "string", "gate")) do
    local text, digits = entry:match("^(.-)%s*#%s*(%d+)$")
    local degree = digits and math.min(tonumber(digits) --[[@as integer]], 1 << 30)
    for _, gate in ipairs(members[text or entry] or { text or entry }) do
      entries[#entries + 1] = { text = gate, degree = degree, operand = operand }
    end
  end
end

---@param operands svl.Network[]
---@param options table
---@return svl.Network
local function by_lists(operands, options)
  local entries = {}
  local function members(networks) return options.by_label and {} or families(networks) end
  options.all = options.sync == "all"
  if options.sync and not options.all then add_entries(entries, options.sync, members(operands)) end
  if options.lists then
    local lists = support.list(options.lists, "table", "list")
    if #lists ~= #operands then support.fail("there are %d lists for %d operands", #lists, #operands) end
    for index, list in ipairs(lists) do add_entries(entries, list, members({ operands[index] }), index - 1) end
  end
  return partners.note(core.par_lists(operands, entries, options))
end

---@param operands svl.Network[]
---@param options table
---@return svl.Network
local function by_vectors(operands, options)
  if options.sync or options.lists then support.fail("vectors cannot be combined with sync or lists") end
  local texts = {}
  for index, vector in ipairs(support.list(options.vectors, "table", "vector")) do
    if #vector ~= #operands then support.fail("vector %d has %d entries for %d operands", index, #vector, #operands) end
    for operand = 1, #operands do
      texts[#texts + 1] = support.expect(vector[operand], "string", "an entry of vector " .. index) ~= "_"
        and vector[operand]
    end
    texts[#texts + 1] = support.expect(vector.result, "string", "the result of vector " .. index) ~= "tau"
      and vector.result
  end
  return partners.note(core.par_vectors(operands, texts, options))
end

---A resource becomes its machine, and an svl.Pending its network.
---@param operand any
---@param lookers string[] gets the machines whose guards are not in force yet
---@return any
local function realize(operand, lookers)
  if support.resources[operand] then return require("svl.resources").realize(operand) end
  if not support.pending[operand] then return operand end
  table.move(operand.lookers, 1, #operand.lookers, #lookers + 1, lookers)
  return operand.network
end

---Realizes the operands, and spreads out the lists inside the list.
---@param operands any
---@param lookers string[]
---@return any
local function spread(operands, lookers)
  if type(operands) ~= "table" then return operands end
  local flat = {}
  for _, given in ipairs(support.list(operands, "network or table", "operand")) do
    local operand = realize(given, lookers)
    local items = type(operand) == "table" and spread(operand, lookers) or { operand }
    table.move(items, 1, #items, #flat + 1, flat)
  end
  return flat
end

---@param lookers string[]
---@param operands any
---@param options any
---@param ... any
---@return svl.Network
local function compose(lookers, operands, options, ...)
  operands, options = realize(operands, lookers), realize(options, lookers)
  if not core.is_network(operands) and (core.is_network(options) or ... ~= nil) then
    support.fail("a list of operands goes in one list with the others: svl.par({ list, other })")
  end
  if core.is_network(operands) then
    if options == nil and select("#", ...) == 0 then return core.par_shared({ operands }) end
    local given = table.pack(operands, options, ...)
    for index = 1, given.n do given[index] = realize(given[index], lookers) end
    return partners.note(core.par_shared(support.items("network", "operand", table.unpack(given, 1, given.n))))
  end

  for _, name in ipairs(support.keys(OPTIONS)) do
    if type(operands) == "table" and operands[name] ~= nil then
      support.fail("options go in a table of their own: svl.par({ ... }, { %s = ... })", name)
    end
  end
  local networks = support.list(spread(operands, lookers), "network", "operand")
  if #networks == 0 then support.fail("a parallel composition needs at least one operand") end
  local checked = support.options(options, OPTIONS)
  if checked.vectors then return by_vectors(networks, checked) end
  if checked.sync or checked.lists then return by_lists(networks, checked) end
  if checked.by_label then support.fail("by_label goes with sync, lists or vectors") end
  return partners.note(core.par_shared(networks))
end

---@param network svl.Network
---@param lookers string[]
---@return svl.Network
local function join(network, lookers)
  return #lookers == 0 and network or support.peers.join(network, lookers, machines.states_of)
end

---Composes networks. Without options, a label fires when all operands that have its gate take it together.
---@param operands (svl.Network|svl.Resource|table)[]
---@param options? svl.ParOptions
---@param ... nil
---@return svl.Network
---@overload fun(...: svl.Network|svl.Resource): svl.Network
local function par(operands, options, ...)
  local lookers = {}
  return join(compose(lookers, operands, options, ...), lookers)
end

---An array of instances, which meet on indexed gates such as `link[2]`, and interleave on all others.
---@param indices integer|svl.Type|any[] n for 1 to n, a scalar type, or a list
---@param make fun(index: any): svl.Network|svl.Resource
---@return svl.Network
local function instances(indices, make)
  local domain = type(indices) == "number" and types.range(1, indices) or types.expect(indices, "the indices")
  if domain.kind ~= "scalar" then support.fail("the indices of instances cannot be %s", domain.text) end
  support.expect(make, "function", "what makes an instance")

  local networks, entries, holders, lookers = {}, {}, {}, {}
  for index = 1, domain.count do
    networks[index] = support.expect(realize(make(domain.value(index)), lookers), "network", "an instance")
    for _, label in ipairs(core.labels(networks[index])) do
      local gate = label:match("^[^%s!?(]*%]")
      if gate and holders[gate] ~= index then
        entries[#entries + 1], holders[gate] = { text = gate, operand = index - 1 }, index
      end
    end
  end
  return join(partners.note(core.par_lists(networks, entries, {})), lookers)
end

return { par = par, instances = instances }
