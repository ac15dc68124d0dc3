-- Runs a model. A model is data: none of its globals reaches outside, escapes a budget or varies between runs.
local core = require("svl.core")
local parameters = require("svl.parameters")
local partners = require("svl.partners")
local support = require("svl.support")

local WITHHELD = {
  collectgarbage = true, debug = true, dofile = true, io = true, loadfile = true, os = true, package = true,
  require = true, warn = true,
}

---What only a script has, by the module that lacks it in a model.
local SCRIPTS_ONLY = {
  ["svl.init"] = { "audit", "expect", "finish", "property" },
  ["svl.network"] = {
    "audit", "check", "deadlock", "difference", "equals", "evidence", "livelock", "minimize_for", "prove", "reduce",
    "refines", "restrict", "satisfies", "save",
  },
}

---What a model has in place of Lua's own functions.
local replacements = { svl = require("svl.init"), print = support.print_aside }

---@param map table
---@param keys any[]
---@param index integer
---@return integer # the next position in the keys whose field is still there, or one past the last
local function advance(map, keys, index)
  repeat index = index + 1 until keys[index] == nil or rawget(map, keys[index]) ~= nil
  return index
end

---By table: its keys in order, and how far `next` has come in them.
---@type table<table, { keys: any[], index: integer }>
local walks = setmetatable({}, { __mode = "k" })

---@param map table
---@param after any
---@return any key the next in order
---@return any value
function replacements.next(map, after)
  local walk = walks[support.expect(map, "table", "the argument of next")]
  if after == nil or not walk or walk.keys[walk.index] ~= after then
    walk = { keys = support.keys(map), index = 0 }
    for index, key in ipairs(after == nil and {} or walk.keys) do
      if key == after or support.precedes(key, after) then walk.index = index end
    end
    walks[map] = walk
  end

  walk.index = advance(map, walk.keys, walk.index)
  local key = walk.keys[walk.index]
  if key == nil then return nil end
  return key, rawget(map, key)
end

---Walks the keys in order.
---@param map table
---@return function, any?, any?
function replacements.pairs(map)
  local metatable = debug.getmetatable(map)
  if metatable and rawget(metatable, "__pairs") then return pairs(map) end
  local keys, index = support.keys(support.expect(map, "table", "the argument of pairs")), 0
  return function()
    index = advance(map, keys, index)
    if keys[index] ~= nil then return keys[index], rawget(map, keys[index]) end
  end
end

---@param chunk string|function
---@param name? string
---@param _ any the mode, which is always text
---@param ... table the environment
---@return function?, string?
function replacements.load(chunk, name, _, ...)
  return load(chunk, name, "t", ...)
end

---Lua runs finalizers without its hook, so beyond the time budget.
---@param object table
---@param metatable? table
---@return table
function replacements.setmetatable(object, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then support.fail("a model cannot use __gc") end
  return setmetatable(object, metatable)
end

---The same goes for the handler of an error that the hook raised.
---@param body function
---@param handler function
---@param ... any
---@return boolean, any
function replacements.xpcall(body, handler, ...)
  return xpcall(body, function(message) return core.stopped() and message or handler(message) end, ...)
end

---@param _ table
---@param name any
local function undefined(_, name)
  support.fail(WITHHELD[name] and "a model runs without '%s'" or "the variable '%s' is not defined", name)
end

local function confine()
  for module, names in pairs(SCRIPTS_ONLY) do
    for _, name in ipairs(names) do
      require(module)[name] = function() support.fail("a model cannot use '%s'; run a script with svl-lua", name) end
    end
  end
  for name in pairs(WITHHELD) do _G[name] = nil end
  for name, value in pairs(replacements) do _G[name] = value end
  setmetatable(_G, { __index = undefined })

  local randomseed = math.randomseed
  rawset(math, "randomseed", function(seed, ...) return randomseed(seed or 0, ...) end)
  randomseed(0)
end

---@param chunk function
---@return svl.Network
local function run(chunk)
  local network = chunk()
  support.expect(network, "network", network == nil and "what a model returns, as in `return svl.par(...)`,"
    or "what a model returns")
  partners.check_model(network)
  return network
end

---@param chunk function the model's code
---@param arguments string[]
---@return svl.Network
---@return table<integer, string> complaints about undeclared parameters
return function(chunk, arguments)
  parameters.receive(arguments, true)
  confine()
  local abstraction = core.audit()
  local network = abstraction and require("svl.sources").run(chunk, abstraction, run) or run(chunk)
  return network, parameters.undeclared(arguments)
end
