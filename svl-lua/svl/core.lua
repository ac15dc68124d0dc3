---@meta svl.core
-- The functions that C provides. This file only declares them, and is not embedded.

local core = {}

core.version = ""

---Raises an error at the user's file and line.
---@param message string
function core.fail(message) end

---@param message string
function core.warn(message) end

---Where the user's innermost running code is; the main file and 0 if there is none.
---@return string path
---@return integer line
function core.caller() end

---Whether a budget has ended the run.
---@return boolean
function core.stopped() end

---Says that the model does not loop for ever so far, though it takes no step.
function core.progress() end

---The same function behind a C call, which keeps the line of a caller that ends with `return f(...)`, and runs in the
---locale "C".
---@generic F: function
---@param body F
---@return F
function core.entry(body) end

---@param path string
---@param arguments string[] NAME=VALUE
---@return svl.Network
function core.load(path, arguments) end

---The text of a file of Lua, as it is compiled.
---@param path string
---@return string
function core.source(path) end

---@param network svl.Network
---@param path string
---@param options { format?: string, tau?: string }
function core.save(network, path, options) end

---@param name string
---@param initial table
---@param behaviour svl.Behaviour
---@param gates? table<string, true> it removes those that the process uses
---@param names? string[] for a machine, of the first entries of a state
---@param bounded? boolean skip the test for a counter without bound
---@param observer? svl.Observer
---@return svl.Network
function core.explore(name, initial, behaviour, gates, names, bounded, observer) end

---@return "none"|"variables"|"guards"|nil # the abstraction, if the model is loaded for an audit
function core.audit() end

---Makes each passage passive that has no transition in its component, and runs elsewhere.
---@param network svl.Network
---@param running table<string, true> by place, a space and name
function core.excuse(network, running) end

---@param name string
---@param place string
function core.unused_parameter(name, place) end

---@param network svl.Network
---@return svl.Rule[]
function core.rules(network) end

---The same components under other rules. Without `views`, the alphabet is just what those show.
---@param network svl.Network
---@param rules svl.Rule[]
---@param views? table<integer, svl.View[]> by component
---@return svl.Network
function core.rewire(network, rules, views) end

---Lets formulas name a gate of the machines.
---@param name string
function core.declare_gate(name) end

---@param value any
---@return boolean
function core.is_network(value) end

---@return table
function core.network_metatable() end

---@param network svl.Network
---@return boolean
function core.is_lts(network) end

---The reduction, of it or a part of it, that may have changed whether there is such a thing, and what to do instead.
---@param network svl.Network
---@param what "deadlock"|"livelock"
---@return string?
function core.changed_by(network, what) end

---@param network svl.Network
---@return string[]
function core.labels(network) end

---For each component, by gate of its rules, whether it has a partner in all of them.
---@param network svl.Network
---@return { name: string, gates: table<string, boolean> }[]
function core.meetings(network) end

---@param network svl.Network
---@return svl.Component[]
function core.components(network) end

---@param network svl.Network
---@return svl.Network
function core.product(network) end

---@param network svl.Network
---@return integer states
---@return integer transitions
---@return integer deadlocks
function core.size(network) end

---@param network svl.Network
---@return string digits
function core.count_states(network) end

---A script's hiding is remembered, and a model's is not.
---@param network svl.Network
---@param patterns string[]
---@param all_but boolean
---@param options? { match?: string }
---@return svl.Network
function core.hide(network, patterns, all_but, options) end

---@param network svl.Network
---@param patterns string[]
---@param all_but? boolean
---@param options? { match?: string }
---@return svl.Network
function core.cut(network, patterns, all_but, options) end

---@param network svl.Network
---@param patterns string[]
---@param replacements string[] one for each pattern
---@param options? { match?: string }
---@return svl.Network
function core.rename(network, patterns, replacements, options) end

---@param network svl.Network
---@param kind "hide"|"cut"|"rename"
---@param path string
---@param options { match?: string }
---@return svl.Network
function core.relabel_using(network, kind, path, options) end

---@param network svl.Network
---@param chains svl.Level[][] each level a list
---@param options { match?: string }
---@return svl.Network
function core.prio(network, chains, options) end

---@param network svl.Network
---@param whole boolean it is one leaf, whatever its components
---@param options svl.CheckOptions
---@return svl.Network
function core.minimize_leaves(network, whole, options) end

---@param network svl.Network
---@param nodes integer[] for each node its first component, counted from 0, and the one after its last
---@param options svl.CheckOptions
---@return svl.Network
function core.minimize_nodes(network, nodes, options) end

---@param operands svl.Network[]
---@return svl.Network
function core.par_shared(operands) end

---@param operands svl.Network[]
---@param entries { text: string, degree?: integer, operand?: integer }[] operands count from 0
---@param options { all?: boolean, by_label?: boolean, termination?: string }
---@return svl.Network
function core.par_lists(operands, entries, options) end

---@param operands svl.Network[]
---@param texts (string|false)[] each vector's entries and then its result; false is no move, or the internal action
---@param options { by_label?: boolean }
---@return svl.Network
function core.par_vectors(operands, texts, options) end

---@alias svl.Source svl.Property|{ path: string }

---@param network svl.Network
---@param sources? svl.Source[] the properties to minimize for
---@param options svl.CheckOptions
---@return svl.Network
function core.minimize(network, sources, options) end

---@param left svl.Network
---@param right svl.Network
---@param options table svl.CompareOptions, with `relation` and `preorder`
---@return boolean? related
---@return string|table|nil why that is unknown; or the fields of an svl.Difference, with its trace as `handle`
function core.compare(left, right, options) end

---@param formula string
---@param side integer the one that it is true of
---@param path string
function core.formula_save(formula, side, path) end

---@param network svl.Network
---@param sources svl.Source[]
---@param options table svl.CheckOptions, and the evidence to find as `wish`: "none", "counterexamples" or "all"
---@return table[] # each an svl.Outcome, with its evidence as `handle`
function core.check(network, sources, options) end

---@param subject string|svl.Network a model's path, or a network
---@param arguments string[] NAME=VALUE
---@param options svl.AuditOptions
---@return svl.Network
---@return table # an svl.Findings, where each has its cause by number and its evidence as `handle`
function core.findings(subject, arguments, options) end

---@param network svl.Network
---@param handle userdata
---@return svl.Evidence # without its methods
function core.evidence_facts(network, handle) end

---@param network svl.Network
---@param handle userdata
---@return svl.TraceStep[]
function core.evidence_steps(network, handle) end

---@param network svl.Network
---@param handle userdata
---@param for_report? boolean fold it, if standard output is a terminal
---@return string
function core.evidence_text(network, handle, for_report) end

---@param network svl.Network
---@param handle userdata
---@param path string
---@param options { format?: string, tau?: string, title?: string }
function core.evidence_save(network, handle, path, options) end

---@param network svl.Network
---@param operand svl.Network
---@return integer[] # the positions of the network's components that share their LTS with one of the operand's
function core.locate(network, operand) end

---@param network svl.Network
---@param request table svl.RestrictOptions, with `members` and `neighbours` as sets of positions
---@return svl.Network
function core.restrict(network, request) end

---Fails unless the formula carries over from a part to the whole.
---@param network svl.Network
---@param request { name: string, formula: string, as_is?: boolean }
---@return string text of the formula alone
---@return string logic
function core.admit_claim(network, request) end

---Fails if the protocol speaks of an action that a script or a pipe has hidden.
---@param network svl.Network
---@param protocol svl.Term
function core.admit_protocol(network, protocol) end

---@param network svl.Network
---@param request table `members`, the protocols `assumed`, and the protocol `guaranteed` or a `name` and `formula`
---@return { verdict: string, reason: string?, largest_states: integer }
function core.check_obligation(network, request) end

return core
