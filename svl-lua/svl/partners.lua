-- Finds the gates that nobody answers, from the synchronization rules of a network.
local core = require("svl.core")
local support = require("svl.support")
local types = require("svl.types")

local MOST_SHOWN = 40

---A machine's call of a gate that needs a partner.
---@class svl.Use
---@field machine string
---@field gate string
---@field advice string
---@field place string the file and line of its first call
---@field state? any[] the state of that call
---@field names? string[] of the state's entries
---@field joined? true some composition has given it a partner

local partners = {}
local uses = {} ---@type svl.Use[]
local uses_of = {} ---@type table<string, table<string, svl.Use>> by machine and gate
local unique = {} ---@type table<string, true> the machines that a network may hold only once

---Notes that the machine needs a partner on the gate.
---@param machine string
---@param gate string
---@param advice string
---@param runner? svl.Runner if it is calling the gate now
function partners.expect(machine, gate, advice, runner)
  local use = { machine = machine, gate = gate, advice = advice, place = support.place() }
  if runner then use.names, use.state = runner.names, runner.state end
  uses_of[machine] = uses_of[machine] or {}
  uses[#uses + 1], uses_of[machine][gate] = use, use
end

---@param machine string
---@param gate string
---@return boolean
function partners.is_expected(machine, gate)
  return uses_of[machine] ~= nil and uses_of[machine][gate] ~= nil
end

---@param machine string
function partners.expect_once(machine)
  unique[machine] = true
end

---Notes which calls a new composition joins, since reducing it will hide that.
---@param network svl.Network
---@return svl.Network
function partners.note(network)
  if #uses == 0 then return network end
  local seen = {}
  for _, component in ipairs(core.meetings(network)) do
    if unique[component.name] and seen[component.name] then
      support.fail("the resource %s is composed twice; give it once, beside all its users", component.name)
    end
    seen[component.name] = true
    for gate, use in next, uses_of[component.name] or {} do
      if component.gates[gate] ~= false then use.joined = true end
    end
  end
  return network
end

---@param use svl.Use
local function complain(use)
  local entries = {}
  for index, name in ipairs(use.names or {}) do
    if index > MOST_SHOWN then break end
    entries[index] = index < MOST_SHOWN and ("%s = %s"):format(name, types.show(use.state[index])) or "..."
  end
  local state = use.state and (", in the state {%s}"):format(table.concat(entries, ", ")) or ""
  error(("%s: nobody answers the gate %s; %s\n  in process %s%s")
    :format(use.place, use.gate, use.advice, use.machine, state), 0)
end

---Fails if a machine takes a gate alone that needs a partner.
---@param network svl.Network
---@return svl.Network # the same
function partners.closed(network)
  for _, component in ipairs(core.meetings(support.expect(network, "network", "what is to be closed"))) do
    local own = uses_of[component.name] or {}
    for _, gate in ipairs(support.keys(own)) do
      if component.gates[gate] == false then complain(own[gate]) end
    end
  end
  return network
end

---The same for a whole model. A machine that is no component of it may have gone into a reduced one.
---@param network svl.Network
function partners.check_model(network)
  if #uses == 0 then return end
  partners.closed(network)
  local present, callers = {}, {}
  for _, component in ipairs(core.components(network)) do present[component.name] = true end
  for _, use in ipairs(uses) do callers[use.gate] = (callers[use.gate] or 0) + 1 end
  for _, use in ipairs(uses) do
    if not (present[use.machine] or use.joined or callers[use.gate] > 1) then complain(use) end
  end
end

return partners
