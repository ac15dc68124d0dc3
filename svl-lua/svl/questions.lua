-- The methods that networks have in scripts only. An answer is true, false, or nil when it is unknown.
local core = require("svl.core")
local new_difference = require("svl.difference")
local new_evidence = require("svl.evidence")
local report = require("svl.report")
local support = require("svl.support")

---@class svl.Network
local Network = require("svl.network")

---@class svl.Property
---@field name? string its position in the list by default
---@field formula string
---@field expect? boolean

---The path of a property file, relative to the calling file's folder, or a list of formulas.
---@alias svl.Properties string|(string|svl.Property)[]

---@class svl.CompareOptions: svl.ReductionOptions
---@field as_is? boolean ask about the graph as it now is, even if hiding or reduction may have changed the answer
---@field quiet? boolean seek no reason for a false answer

---@class svl.CheckOptions: svl.CompareOptions
---@field relation? svl.Relation to reduce by, in place of the best one
---@field logic? "auto"|"ctl"|"ltl"|"mcl"|"mcf"
---@field traces? "default"|"infinite"|"maximal"
---@field quiet? boolean for `check`: keep the batch out of the report and the exit status
---@field evidence? boolean for `check`: give each decided outcome its evidence
---@field explain? boolean report what was kept and tried, below the property's line

---@class svl.Outcome
---@field name string
---@field formula string
---@field result boolean? nil if it is unknown
---@field method svl.Strategy? the one that decided
---@field expect boolean?
---@field note string? why it is unknown, what the formula names in vain, or that it holds vacuously
---@field vacuous boolean
---@field evidence svl.Evidence? if it was asked for
---@field explanation string? if it was asked for
---@field traces string? for LTL
---@field relation string?
---@field seconds number
---@field largest_states integer
---@field actions integer
---@field visible integer
---@field strong integer

local PROPERTY = { name = "string", formula = "string", expect = "boolean" }

---@param properties any
---@return table[]
local function read_sources(properties)
  if type(support.expect(properties, "string or table", "the properties")) == "string" then
    return { { path = support.resolve(properties) } }
  end

  local sources = support.list(properties, "string or table", "formula")
  if #sources == 0 then support.fail("the list of formulas is empty") end
  for index, source in ipairs(sources) do
    local property = support.options(type(source) == "string" and { formula = source } or source, PROPERTY)
    support.expect(property.formula, "string", "formula " .. index)
    property.name = property.name or tostring(index)
    sources[index] = property
  end
  return sources
end

---@param options any
---@param known table<string, string>
---@return table
local function formula_options(options, known)
  known.relation, known.logic, known.traces = "string", "string", "string"
  return support.reduction(nil, options, known)
end

---@param outcome svl.Outcome
---@return string
local function details(outcome)
  local method = outcome.method and outcome.method .. ", " or ""
  local states = support.plural(outcome.largest_states, "state")
  local text = ("%.3f s  %slargest graph %s"):format(outcome.seconds, method, states)
  if outcome.traces then text = ("%s, %s traces"):format(text, outcome.traces) end
  return outcome.note and ("%s; %s"):format(text, outcome.note) or text
end

---@param outcome svl.Outcome
---@return string?
local function explanation(outcome)
  return outcome.explanation and (outcome.explanation:gsub("[^\n]+", "  %0"))
end

---@param outcome svl.Outcome
---@param why? string
---@param bad? boolean
---@return svl.Remarks
local function remarks(outcome, why, bad)
  return { why = why, bad = bad, details = details(outcome), explanation = explanation(outcome) }
end

---@param left svl.Network
---@param right any
---@param options table
---@return boolean?
---@return table? # the difference, as the core gives it
local function compare(left, right, options)
  support.expect(right, "network", "what to compare with")
  local result, why = core.compare(left, right, options)
  if type(why) ~= "string" then return report.answer(result, { why = why and why.text }), why end
  core.warn(why)
  return report.answer(nil, { details = why }), nil
end

---Whether two networks are equivalent. Nil is unknown, and a warning says why.
---@param other svl.Network
---@param relation? svl.Relation|svl.Preorder "strong" by default
---@param options? svl.CompareOptions
---@return boolean?
function Network:equals(other, relation, options)
  return (compare(self, other, support.reduction(relation, options, { as_is = "boolean", quiet = "boolean" })))
end

---Whether the network is below the other: all that it does, the other can. Nil is unknown, and a warning says why.
---@param other svl.Network
---@param preorder svl.Preorder
---@param options? svl.CompareOptions
---@return boolean?
function Network:refines(other, preorder, options)
  support.expect(preorder, "string", "the preorder")
  local checked = support.reduction(preorder, options, { as_is = "boolean", quiet = "boolean" })
  checked.preorder = true
  return (compare(self, other, checked))
end

---@class svl.DifferenceOptions: svl.ReductionOptions
---@field as_is? boolean as for `equals`
---@field preorder? boolean ask as `refines` does

---Why two networks are not related, or nil if they are or that is unknown; and then whether they are.
---@param other svl.Network
---@param relation? svl.Relation|svl.Preorder "strong" by default
---@param options? svl.DifferenceOptions
---@return svl.Difference?
---@return boolean?
function Network:difference(other, relation, options)
  local checked = support.reduction(relation, options, { as_is = "boolean", preorder = "boolean" })
  local result, facts = compare(self, other, checked)
  return facts and new_difference({ self, other }, facts), result
end

---@param network svl.Network
---@param formula any
---@param options any
---@param wish string the evidence to find
---@return table # the outcome, as the core gives it
local function ask(network, formula, options, wish)
  local source = { name = "formula", formula = support.expect(formula, "string", "the formula") }
  local checked = formula_options(options, { as_is = "boolean", explain = "boolean" })
  checked.wish = wish
  local outcomes = core.check(network, { source }, checked)
  if #outcomes > 1 then support.fail("a formula with parameters has several verdicts: give it to check") end
  local outcome = outcomes[1]
  if outcome.expect ~= nil then support.fail("a single formula takes no expectation: give it to svl.property") end
  if outcome.note then core.warn(outcome.note) end
  return outcome
end

---@param network svl.Network
---@param outcome table as the core gives it
---@param subject string
---@return svl.Evidence?
local function evidence_of(network, outcome, subject)
  return outcome.handle and new_evidence(network, outcome.handle, ("%s is %s"):format(subject, outcome.result))
end

---Whether a formula holds. Nil is unknown, and a warning says why.
---@param formula string
---@param options? svl.CheckOptions
---@return boolean?
function Network:satisfies(formula, options)
  local outcome = ask(self, formula, options, "counterexamples")
  local trace = outcome.handle and core.evidence_text(self, outcome.handle, true)
  local heading = ("  why %s is false:\n"):format((formula:gsub("%s+", " ")))
  return report.answer(outcome.result, remarks(outcome, trace and heading .. trace))
end

---Why a formula holds or does not, and whether it does. Without evidence a warning says why.
---@param formula string
---@param options? svl.CheckOptions
---@return svl.Evidence?
---@return boolean?
function Network:evidence(formula, options)
  local outcome = ask(self, formula, options, "all")
  return evidence_of(self, outcome, formula), report.answer(outcome.result, remarks(outcome))
end

---@class svl.SearchOptions
---@field strategy? svl.Strategy
---@field explain? boolean as for `satisfies`
---@field as_is? boolean ask about the graph as it now is, even if a reduction may have changed the answer

---@param network svl.Network
---@param what "deadlock"|"livelock"
---@param absence string the formula that holds if there is none
---@param options any
---@return boolean?
---@return svl.Evidence?
local function search(network, what, absence, options)
  local checked = support.options(options, { strategy = "string", as_is = "boolean", explain = "boolean" })
  local cause = not checked.as_is and core.changed_by(network, what)
  if cause then
    support.fail("whether there is a %s may have been changed by %s, or as_is = true to ask about the graph as it now "
      .. "is", what, cause)
  end

  checked.as_is = true -- hidden steps count as internal ones
  local outcome = ask(network, absence, checked, "counterexamples")
  if outcome.result == nil then return report.answer(nil, remarks(outcome)), nil end
  if not outcome.handle then return report.answer(not outcome.result, remarks(outcome, nil, true)), nil end
  local trace = ("  there is a %s:\n%s"):format(what, core.evidence_text(network, outcome.handle, true))
  local evidence = new_evidence(network, outcome.handle, "there is a " .. what)
  return report.answer(true, remarks(outcome, trace, true)), evidence
end

---Whether a state without any step can be reached. Nil is unknown, and a warning says why.
---@param options? svl.SearchOptions
---@return boolean? exists
---@return svl.Evidence? path to it
function Network:deadlock(options)
  return search(self, "deadlock", "mcl: [ true* ] < true > true", options)
end

---Whether a cycle of internal or hidden steps can be reached. Nil is unknown, and a warning says why.
---@param options? svl.SearchOptions
---@return boolean? exists
---@return svl.Evidence? lasso
function Network:livelock(options)
  return search(self, "livelock", "mcl: [ true* ] [ tau ] -|", options)
end

---Decides a batch in parallel, and adds each property to the report.
---@param properties svl.Properties
---@param options? svl.CheckOptions
---@return boolean? passed false if one is not as expected, or else nil if one is unknown
---@return svl.Outcome[]
function Network:check(properties, options)
  local known = { as_is = "boolean", quiet = "boolean", evidence = "boolean", explain = "boolean" }
  local checked = formula_options(options, known)
  checked.wish = checked.evidence and "all" or checked.quiet and "none" or "counterexamples"
  local outcomes = core.check(self, read_sources(properties), checked)
  local passed = true ---@type boolean?
  for _, outcome in ipairs(outcomes) do
    local met = report.meets(outcome.result, outcome.expect)
    if not checked.quiet then
      report.add(outcome.name, outcome.result, outcome.expect, details(outcome))
      report.below(explanation(outcome))
      if met == false and outcome.handle then report.below(core.evidence_text(self, outcome.handle, true)) end
    end
    outcome.evidence = checked.evidence and evidence_of(self, outcome, outcome.name) or nil
    outcome.handle = nil
    if passed ~= false and not met then passed = met end
  end
  return passed, outcomes
end

---Hides all that the properties cannot see, and minimizes by the coarsest relation that preserves them.
---@param properties svl.Properties
---@param options? svl.CheckOptions
---@return svl.Network
function Network:minimize_for(properties, options)
  return core.minimize(self, read_sources(properties), formula_options(options, {}))
end

---Writes the format of the path's extension. The path is relative to the working directory.
---@param path string
---@param options? { format?: string, tau?: string }
---@return svl.Network # the same network
function Network:save(path, options)
  support.expect(path, "string", "the path")
  core.save(self, path, support.options(options, { format = "string", tau = "string" }))
  return self
end

return Network
