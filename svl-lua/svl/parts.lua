-- How a script names a part of a network and a protocol, and the restriction of a part by an interface.
local core = require("svl.core")
local support = require("svl.support")

---@class svl.Network
local Network = require("svl.network")

local parts = { TYPES = "string or number or network or table" }

---Components of a network: all of that name, the one at that position, or those of an operand; or a list of these.
---@alias svl.Part string|integer|svl.Network|(string|integer|svl.Network)[]

---The orders in which some actions may happen: the traces of a graph, on its gates or on the actions of `sync`.
---@alias svl.Protocol svl.Network|{ [1]: svl.Network, sync?: svl.Patterns, name?: string }

local ONE_COMPONENT = "prio, product, minimize and restrict make one component of several, which cannot be split again"

---@param network svl.Network
---@param components svl.Component[] its own
---@param item string|number|svl.Network
---@return integer[]
local function positions(network, components, item)
  if type(item) == "number" then
    if not components[item] then support.fail("there is no component %s among %d", item, #components) end
    return { math.tointeger(item) }
  end

  if type(item) ~= "string" then
    local found, count = core.locate(network, item), #core.components(item)
    if #found < count then support.fail("that network is no operand of the system; %s", ONE_COMPONENT) end
    if #found > count then support.fail("the system holds that network more than once; give positions instead") end
    return found
  end

  local found = {}
  for index, component in ipairs(components) do
    if component.name == item then found[#found + 1] = index end
  end
  if #found == 0 then support.fail("no component is named '%s' (see components()); %s", item, ONE_COMPONENT) end
  return found
end

---@param network svl.Network
---@param components svl.Component[] its own
---@param part any
---@param what string
---@return table<integer, true> # the positions of the part's components
function parts.members(network, components, part, what)
  support.expect(part, parts.TYPES, what)
  local members = {}
  for _, item in ipairs(support.items("string or number or network", "component", part)) do
    for _, position in ipairs(positions(network, components, item)) do members[position] = true end
  end
  if not next(members) then support.fail("%s has no component", what) end
  return members
end

---@param value any an svl.Protocol
---@param name string unless it has its own
---@return { graph: svl.Network, sync: string[]?, name: string }
function parts.protocol(value, name)
  if core.is_network(value) then return { graph = value, name = name } end
  local options = {}
  for key, option in next, support.expect(value, "network or table", name) do options[key] = option end
  options[1] = nil
  options = support.options(options, { sync = "string or table", name = "string" })

  local sync = options.sync and support.items("string", "pattern", options.sync)
  if sync and #sync == 0 then support.fail("%s synchronizes on nothing", name) end
  local graph = support.expect(value[1], "network", "the graph of " .. name)
  return { graph = graph, sync = sync, name = options.name or name }
end

---@class svl.RestrictOptions
---@field interface? svl.Protocol a guess at how the rest uses the part, which is checked
---@field neighbours? svl.Part or else the components that the interface is computed from
---@field name? string of the component that stands for the part
---@field strategy? svl.Strategy for checking a guess

local RESTRICT = { interface = "network or table", neighbours = parts.TYPES, name = "string", strategy = "string" }

---The same system, in which one component has just the states of a part that an interface allows.
---A guess that cuts a step of the system is an error.
---@param part svl.Part
---@param options svl.RestrictOptions
---@return svl.Network
function Network:restrict(part, options)
  local components = core.components(self)
  local request = support.options(options, RESTRICT)
  request.members = parts.members(self, components, part, "the part")
  if (request.interface == nil) == (request.neighbours == nil) then
    support.fail("a part is restricted by { interface = ... } or by { neighbours = ... }")
  end

  request.interface = request.interface and parts.protocol(request.interface, "the interface")
  request.neighbours = request.neighbours and parts.members(self, components, request.neighbours, "the neighbours")
  for _, position in ipairs(support.keys(request.neighbours or {})) do
    if request.members[position] then
      support.fail("%s is both in the part and among its neighbours", components[position].name)
    end
  end

  local members = support.keys(request.members)
  local others = #members > 1 and (" and %d more"):format(#members - 1) or ""
  request.name = request.name or components[members[1]].name .. others
  if not request.name:find("^%C+$") then support.fail("the name of a part must be one line of text") end
  return core.restrict(self, request)
end

return parts
