-- The methods that every network has, in models and in scripts.
local core = require("svl.core")
local support = require("svl.support")

---Components and the rules that synchronize them; an LTS is a network of one. No method changes its network.
---@class svl.Network
---@operator concat(any): svl.Network
local Network = {}

---A label, or an extended regular expression for a whole label or its whole gate; or a list of those.
---@alias svl.Patterns string|string[]

---@class svl.Component
---@field name string
---@field states integer
---@field transitions integer

---CADP's ways to match: a basic regular expression for the whole gate, the whole label, or a part of it.
---@class svl.MatchOptions
---@field match? "gate"|"total"|"partial"|"single"|"multiple" the last two are for renaming, in place of "partial"
---@field all_but? boolean for `cut`: the labels that do not match

local SELECTING = { gate = "gate", total = "total", partial = "partial" }
local RENAMING = { gate = "gate", total = "total", single = "partial", multiple = "multiple" }

---@param options any
---@param modes table<string, string> the core's name for each
---@param known? table<string, string> the options besides `match`
---@return table
local function matching(options, modes, known)
  known = known or {}
  known.match = "string"
  local checked = support.options(options, known)
  if checked.match and not modes[checked.match] then
    support.fail("match cannot be '%s' here; it is one of: %s", checked.match, table.concat(support.keys(modes), ", "))
  end
  checked.match = modes[checked.match]
  return checked
end

---@param ... any arguments, of which the last may be options
---@return table? options
---@return any ... the others
local function split_options(...)
  local count = select("#", ...)
  local last = count > 1 and select(count, ...)
  if type(last) ~= "table" or last[1] ~= nil then return nil, ... end
  return last, table.unpack({ ... }, 1, count - 1)
end

---@param known table<string, string>?
---@param options table?
---@param ... any
---@return string[] patterns
---@return table options
local function read_selection(known, options, ...)
  return support.items("string", "pattern", ...), matching(options, SELECTING, known)
end

---Makes the matching labels internal.
---@param ... svl.Patterns|svl.MatchOptions
---@return svl.Network
function Network:hide(...)
  local patterns, options = read_selection(nil, split_options(...))
  return core.hide(self, patterns, false, options)
end

---Makes all labels internal but the matching ones.
---@param ... svl.Patterns|svl.MatchOptions
---@return svl.Network
function Network:keep(...)
  local patterns, options = read_selection(nil, split_options(...))
  return core.hide(self, patterns, true, options)
end

---Blocks the matching labels.
---@param ... svl.Patterns|svl.MatchOptions
---@return svl.Network
function Network:cut(...)
  local patterns, options = read_selection({ all_but = "boolean" }, split_options(...))
  return core.cut(self, patterns, options.all_but, options)
end

---Rewrites each label once, by the first pattern that matches it. \1 to \9 stand for the pattern's groups.
---@param rules string|table<string, string>|[string, string][] a pattern, a map (in the order of its keys), or pairs
---@param replacement? string|svl.MatchOptions for a single pattern; otherwise the options
---@param options? svl.MatchOptions
---@return svl.Network
function Network:rename(rules, replacement, options)
  local checked = matching(options or type(rules) ~= "string" and replacement or nil, RENAMING)
  if type(rules) == "string" then rules = { { rules, replacement --[[@as string]] } } end
  local patterns, replacements = {}, {}
  for index, key in ipairs(support.keys(support.expect(rules, "string or table", "what to rename"))) do
    local rule = type(key) == "string" and { key, rules[key] } or support.expect(rules[key], "table", "a renaming")
    patterns[index] = support.expect(rule[1], "string", "a pattern")
    replacements[index] = support.expect(rule[2], "string", "the replacement of " .. rule[1])
  end
  return core.rename(self, patterns, replacements, checked)
end

---@param network svl.Network
---@param kind "hide"|"cut"|"rename"
---@param path any
---@param options any
---@return svl.Network
local function using(network, kind, path, options)
  local checked = matching(options, kind == "rename" and RENAMING or SELECTING)
  checked.match = checked.match or "gate"
  return core.relabel_using(network, kind, support.resolve(support.expect(path, "string", "the path")), checked)
end

---Hides as a .hid file says. The path is relative to the calling file's folder.
---@param path string
---@param options? svl.MatchOptions "gate" by default
---@return svl.Network
function Network:hide_using(path, options)
  return using(self, "hide", path, options)
end

---Blocks as a .cut file says.
---@param path string
---@param options? svl.MatchOptions "gate" by default
---@return svl.Network
function Network:cut_using(path, options)
  return using(self, "cut", path, options)
end

---Renames as a .ren file says.
---@param path string
---@param options? svl.MatchOptions "gate" by default
---@return svl.Network
function Network:rename_using(path, options)
  return using(self, "rename", path, options)
end

---A pattern or a list of patterns; with `all_but`, the labels that match none.
---@alias svl.Level string|{ [integer]: string, all_but?: boolean }

---@param level any
---@return svl.Level
local function read_level(level)
  if type(level) == "string" then level = { level } end
  local patterns = {}
  for key, value in next, level do patterns[key] = value end
  patterns.all_but = nil
  local checked = support.list(patterns, "string", "pattern") ---@type table
  checked.all_but = support.expect(level.all_but, "boolean or nil", "all_but")
  return checked
end

---Drops each transition whose source has one of higher priority. It builds the product.
---@param ... svl.Level[]|svl.MatchOptions chains, each from its highest level to its lowest
---@return svl.Network
function Network:prio(...)
  local given = table.pack(split_options(...))
  local chains = {}
  for index = 1, math.max(1, given.n - 1) do
    chains[index] = support.list(given[index + 1], "string or table", "level")
    if #chains[index] < 2 then support.fail('a chain of priorities has two levels or more, as in { "a", "b" }') end
    for position, level in ipairs(chains[index]) do chains[index][position] = read_level(level) end
  end
  return core.prio(self, chains, matching(given[1], SELECTING))
end

---The reachable product, as one LTS.
---@return svl.Network
function Network:product()
  return core.product(self)
end

---The first five also minimize and compare. The others only decide formulas, and may leave one unknown.
---@alias svl.Strategy "default"|"measured"|"interfaces"|"smart"|"flat"
---|"linear"|"shared"|"walk"|"assume"|"confluence"|"on-the-fly"|"bitstate"|"symmetry"|"symbolic"

---@class svl.ReductionOptions
---@field strong? svl.Patterns the strong actions of sharp bisimulation
---@field strategy? svl.Strategy

---@alias svl.Relation "strong"|"sharp"|"divsharp"|"divbranching"|"branching"|"weak"|"divweak"|"tau-star"
---|"safety"|"simulation"|"trace"|"weak-trace"

---@alias svl.Preorder "safety"|"simulation"|"trace"|"weak-trace"
---|"ready-simulation"|"failures"|"weak-failures"|"failures-divergence"

---The smallest equivalent LTS, built compositionally.
---@param relation? svl.Relation "strong" by default
---@param options? svl.ReductionOptions
---@return svl.Network
function Network:minimize(relation, options)
  return core.minimize(self, nil, support.reduction(relation, options, {}))
end

---Builds the product and measures it.
---@return integer states
---@return integer transitions
---@return integer deadlocks
function Network:size()
  return core.size(self)
end

---The exact number of reachable states: an integer, or its digits if it is past `math.maxinteger`.
---@return integer|string
function Network:states()
  local digits = core.count_states(self)
  local count = tonumber(digits)
  return math.type(count) == "integer" and count --[[@as integer]] or digits
end

---The visible labels of the alphabet, in order.
---@return string[]
function Network:labels()
  local labels = core.labels(self)
  table.sort(labels)
  return labels
end

---@return svl.Component[]
function Network:components()
  return core.components(self)
end

support.publish(Network)

local metatable = core.network_metatable()
metatable.__index = Network
metatable.__concat = function(left, right) return require("svl.infix")(left, right) end

---@param network svl.Network
---@return string
function metatable.__tostring(network)
  local components = core.components(network)
  if not core.is_lts(network) then return "network of " .. support.plural(#components, "component") end
  local lts = components[1]
  return ("LTS of %s and %s"):format(support.plural(lts.states, "state"), support.plural(lts.transitions, "transition"))
end

return Network
