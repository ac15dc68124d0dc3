-- Assume-guarantee proofs. A fact is a guarantee that is known to hold of the whole system.
--
-- An obligation's guarantees become facts once its assumptions follow from facts. Protocols that assume each other
-- become facts together, by induction on the length of a run: each part must keep its own for one step longer than it
-- may rely on the others, so none can be the first to break. Formulas take no part in that, since two parts that each
-- wait for the other would prove any liveness property.
local core = require("svl.core")
local parts = require("svl.parts")
local report = require("svl.report")
local support = require("svl.support")

---@class svl.Network
local Network = require("svl.network")

---An LTL formula, a formula whose modalities are all boxes, or a protocol.
---@alias svl.Claim string|svl.Protocol

---@class svl.Obligation
---@field name? string its position in the list by default
---@field part svl.Part
---@field assume? svl.Claim|svl.Claim[] LTL formulas and protocols
---@field guarantee svl.Claim|svl.Claim[]

---@class svl.ProofOptions
---@field strategy? svl.Strategy for each check
---@field traces? "default"|"infinite"|"maximal" for all the LTL formulas
---@field as_is? boolean as for `satisfies`
---@field quiet? boolean keep an unknown answer out of the exit status

---@class svl.Proof
---@field result true? nil if it is unknown
---@field obligation string? the name of the one that the proof failed at
---@field reason string? why it is unknown, with a trace if there is one
---@field largest_states integer

---A claim that was read: a protocol has a graph, and a formula a logic.
---@class svl.Term
---@field name string
---@field key string equal only for equal claims
---@field graph? svl.Network
---@field sync? string[]
---@field late? boolean it says nothing of the step that breaks a guarantee
---@field quiet? boolean its warnings were given
---@field formula? string as the user gave it
---@field text? string the formula alone, without a marker
---@field logic? string

---@alias svl.Duty { name: string, members: table<integer, true>, assumed: svl.Term[], guaranteed: svl.Term[] }
---@alias svl.Prover { network: svl.Network, options: svl.ProofOptions, largest_states: integer }

local OPTIONS = { strategy = "string", traces = "string", as_is = "boolean", quiet = "boolean" }
local OBLIGATION = {
  name = "string",
  part = parts.TYPES,
  assume = "string or network or table",
  guarantee = "string or network or table",
}

---@param prover svl.Prover
---@param value any
---@param name string
---@return svl.Term
local function read_claim(prover, value, name)
  if type(support.expect(value, "string or network or table", name)) ~= "string" then
    local term = parts.protocol(value, name) ---@type table
    term.key = ("%p\0"):format(term.graph) .. table.concat(term.sync or {}, "\0")
    return term
  end

  local text, logic = core.admit_claim(prover.network, { name = name, formula = value, as_is = prover.options.as_is })
  return { name = name, key = value, formula = value, text = text:gsub("^%a+%s*:", ""), logic = logic }
end

---@param prover svl.Prover
---@param value any one claim, a list of them, or nil
---@param noun string
---@param owner string
---@return svl.Term[]
local function read_claims(prover, value, noun, owner)
  local single = type(value) ~= "table" or value.sync ~= nil or value.name ~= nil
  local terms = single and { value } or support.list(value, "string or network or table", noun)
  for index, item in ipairs(terms) do
    local number = #terms > 1 and ("%s %d"):format(noun, index) or "the " .. noun
    terms[index] = read_claim(prover, item, ("%s of %s"):format(number, owner))
  end
  return terms
end

---@param prover svl.Prover
---@param obligations any
---@return svl.Duty[]
local function read_duties(prover, obligations)
  local components = core.components(prover.network)
  local duties = support.list(obligations, "table", "obligation")
  if #duties == 0 then support.fail("the list of obligations is empty") end
  for index, obligation in ipairs(duties) do
    local given = support.options(obligation, OBLIGATION)
    local name = given.name or ("obligation " .. index)
    local duty = {
      name = name,
      members = parts.members(prover.network, components, given.part, "the part of " .. name),
      assumed = read_claims(prover, given.assume, "assumption", name),
      guaranteed = read_claims(prover, given.guarantee, "guarantee", name),
    }
    if #duty.guaranteed == 0 then support.fail("%s guarantees nothing", name) end
    for _, term in ipairs(duty.assumed) do
      if not term.graph and term.logic ~= "ltl" then support.fail("%s must be a graph or in LTL", term.name) end
    end
    duties[index] = duty
  end
  return duties
end

---Checks that a part, which may be empty, meets a claim under premises. Only a claim in LTL can use formulas.
---@param prover svl.Prover
---@param members table<integer, true>?
---@param premises svl.Term[]
---@param claim svl.Term
---@return string? # unless it does, the end of a sentence that says so, and the trace
local function refute(prover, members, premises, claim)
  local request = { members = members, assumed = {}, guaranteed = claim.graph and claim, name = claim.name }
  request.formula, request.traces, request.strategy = claim.formula, prover.options.traces, prover.options.strategy

  local formulas, seen = {}, {}
  for _, premise in ipairs(premises) do
    if premise.key == claim.key and not premise.late then return nil end
    if not seen[premise.key] and premise.graph then table.insert(request.assumed, premise) end
    if not seen[premise.key] and premise.logic == "ltl" then table.insert(formulas, "(" .. premise.text .. ")") end
    seen[premise.key] = true
  end
  if #formulas > 0 and claim.logic == "ltl" then
    request.formula, request.logic = ("(%s) -> (%s)"):format(table.concat(formulas, " & "), claim.text), "ltl"
  end

  local found = core.check_obligation(prover.network, request)
  claim.quiet = true
  for _, premise in ipairs(request.assumed) do premise.quiet = true end
  prover.largest_states = math.max(prover.largest_states, found.largest_states)
  if found.verdict == "true" then return nil end
  if found.verdict == "unknown" then return (", as far as is known: %s\n"):format(found.reason) end
  local remark = #formulas > 0 and claim.logic ~= "ltl" and " (only a claim in LTL can rest on formulas)" or ""
  return remark .. (found.reason and ":\n" .. found.reason or "\n")
end

---@param prover svl.Prover
---@param facts svl.Term[]
---@param claims svl.Term[]
---@return svl.Term? # the first that does not follow
---@return string? # why not
local function first_gap(prover, facts, claims)
  for _, claim in ipairs(claims) do
    local why = refute(prover, nil, facts, claim)
    if why then return claim, why end
  end
end

---@param terms svl.Term[]
---@return svl.Term[]
local function protocols(terms)
  local found = {}
  for _, term in ipairs(terms) do found[#found + 1] = term.graph and term end
  return found
end

---@param facts svl.Term[]
---@param duties svl.Duty[]
---@param filter? fun(terms: svl.Term[]): svl.Term[]
---@return svl.Term[] # a new list, of the facts and the duties' guarantees
local function joined(facts, duties, filter)
  local terms = table.move(facts, 1, #facts, 1, {})
  for _, duty in ipairs(duties) do
    local more = filter and filter(duty.guaranteed) or duty.guaranteed
    table.move(more, 1, #more, #terms + 1, terms)
  end
  return terms
end

---The step of the induction: the part keeps its protocols even in the step that breaks an assumption which is no fact.
---@param prover svl.Prover
---@param facts svl.Term[]
---@param duty svl.Duty
---@return string? # why it fails
local function refute_step(prover, facts, duty)
  local premises = protocols(duty.assumed)
  for index, term in ipairs(premises) do
    premises[index] = { name = term.name, key = term.key, graph = term.graph, sync = term.sync, quiet = true }
    premises[index].late = refute(prover, nil, facts, term) ~= nil
  end
  for _, claim in ipairs(protocols(duty.guaranteed)) do
    local why = refute(prover, duty.members, premises, claim)
    if why then
      return ("the split is circular: %s does not hold in the step that breaks an assumption, and nothing else rules "
        .. "that step out%s"):format(claim.name, why)
    end
  end
end

---The most duties whose protocols hold by induction.
---@param prover svl.Prover
---@param facts svl.Term[]
---@param pending svl.Duty[]
---@param inducted table<svl.Duty, true> those whose protocols are facts already
---@return svl.Duty[]
---@return table<svl.Duty, string> # why the step fails, for each where it does
local function find_circle(prover, facts, pending, inducted)
  local circle, faults = {}, {}
  for _, duty in ipairs(pending) do
    if not inducted[duty] and #protocols(duty.guaranteed) > 0 then
      faults[duty] = refute_step(prover, facts, duty)
      if not faults[duty] then circle[#circle + 1] = duty end
    end
  end

  repeat
    local before, pool = circle, joined(facts, circle, protocols)
    circle = {}
    for _, duty in ipairs(before) do
      if not first_gap(prover, pool, protocols(duty.assumed)) then circle[#circle + 1] = duty end
    end
  until #circle == #before
  return circle, faults
end

---Why no pending duty can be discharged: an assumption that nothing guarantees, or else a circle.
---@param prover svl.Prover
---@param facts svl.Term[]
---@param pending svl.Duty[]
---@param faults table<svl.Duty, string>
---@return string reason
---@return string obligation
local function diagnose(prover, facts, pending, faults)
  local all, names = joined(facts, pending), {}
  for index, duty in ipairs(pending) do
    local claim, why = first_gap(prover, all, duty.assumed)
    if claim then return ("%s does not follow from the guarantees%s"):format(claim.name, why), duty.name end
    names[index] = duty.name
  end
  for _, duty in ipairs(pending) do
    if faults[duty] then return faults[duty], duty.name end
  end
  return ("the split is circular: none of %s can go first, and only protocols may assume each other, not formulas\n")
    :format(table.concat(names, ", ")), pending[1].name
end

---@param prover svl.Prover
---@param property svl.Term
---@param pending svl.Duty[] which all hold under their assumptions
---@return string? reason why the property is not proved
---@return string? obligation
local function assemble(prover, property, pending)
  local facts, inducted = {}, {}
  while #pending > 0 do
    local waiting = {}
    for _, duty in ipairs(pending) do
      if first_gap(prover, facts, duty.assumed) then
        waiting[#waiting + 1] = duty
      else
        table.move(duty.guaranteed, 1, #duty.guaranteed, #facts + 1, facts)
      end
    end

    if #waiting == #pending then
      local circle, faults = find_circle(prover, facts, pending, inducted)
      if #circle == 0 then return diagnose(prover, facts, pending, faults) end
      facts = joined(facts, circle, protocols)
      for _, duty in ipairs(circle) do inducted[duty] = true end
    end
    pending = waiting
  end

  local why = refute(prover, nil, facts, property)
  return why and ("%s does not follow from the guarantees%s"):format(property.name, why)
end

---@param prover svl.Prover
---@param property svl.Term
---@param duties svl.Duty[]
---@return string? reason why the property is not proved
---@return string? obligation
local function attempt(prover, property, duties)
  for _, duty in ipairs(duties) do
    for _, claim in ipairs(duty.guaranteed) do
      local why = refute(prover, duty.members, duty.assumed, claim)
      if why then return ("%s does not hold of its part alone%s"):format(claim.name, why), duty.name end
    end
  end
  return assemble(prover, property, duties)
end

local proof_metatable = {
  __name = "proof",
  __tostring = function(proof) return proof.reason and proof.reason:sub(1, -2) or "proved" end,
}

---Proves a property from obligations on parts, and checks that the split is sound. It never refutes.
---@param property svl.Claim
---@param obligations svl.Obligation[]
---@param options? svl.ProofOptions
---@return true? # nil is unknown, and the proof says why
---@return svl.Proof
function Network:prove(property, obligations, options)
  local checked = support.options(options, OPTIONS)
  -- Formulas are combined, so none may have a default of its own.
  if (checked.traces or "default") == "default" then checked.traces = "maximal" end
  local prover = { network = support.expect(self, "network", "the system"), options = checked, largest_states = 0 }
  local goal = read_claim(prover, property, "the property")
  if goal.graph and not checked.as_is then core.admit_protocol(self, goal) end
  local duties = read_duties(prover, obligations)
  local reason, obligation = attempt(prover, goal, duties)

  local proof = { result = not reason or nil, reason = reason, obligation = obligation }
  proof.largest_states = prover.largest_states
  if not checked.quiet then
    local details = ("%s%s, largest graph %s"):format(reason and "" or "by ", support.plural(#duties, "obligation"),
      support.plural(prover.largest_states, "state"))
    report.answer(proof.result, { why = reason, details = details })
  end
  return proof.result, setmetatable(proof, proof_metatable)
end

return true
