-- Values that an abstraction does not know.
--
-- A Boolean or an enumeration takes each of its values when it is read, so Lua's truth tests are right. A number is a
-- token: arithmetic gives another, a comparison goes either way, and any other use forces it to take each of its
-- values, or is refused. An array, a record or a queue is a view whose parts are unknown.
local commands = require("svl.commands")
local support = require("svl.support")
local in_ipairs = support.in_ipairs

local MOST_FORCED = 256 -- values of one variable
local MOST_GUESSES = 500 -- in one run

---`run` counts the runs of commands. The present one has made `guesses`, and has met unknowns `reads` times.
local unknown = { run = 0, guesses = 0, reads = 0 }
local Token = { __name = "unknown number" } ---@type table<string, any>
local makers = setmetatable({}, { __mode = "k" }) ---@type table<table, fun(): any> by token, what forces it
local kinds = setmetatable({}, { __mode = "k" }) ---@type table<table, svl.Type> by view

---@param format string what the model does
---@param ... any
function unknown.refuse(format, ...)
  support.fail("an abstraction cannot follow " .. format, ...)
end

---@param width integer
---@return integer
function unknown.guess(width)
  unknown.guesses, unknown.reads = unknown.guesses + 1, unknown.reads + 1
  if unknown.guesses > MOST_GUESSES then unknown.refuse("a loop that depends on unknown values") end
  return commands.choose(width)
end

---@return boolean
function unknown.either()
  return unknown.guess(2) == 2
end

---@param make fun(): any
---@return table
local function new_token(make)
  local token, run, value = setmetatable({}, Token), nil, nil
  makers[token] = function()
    if run ~= unknown.run then value, run = make(), unknown.run end
    return value
  end
  return token
end

---@param value any
---@return boolean
function unknown.is_token(value)
  return makers[value] ~= nil
end

---@param value any
---@return svl.Type? # if it is a view
function unknown.kind_of(value)
  return kinds[value]
end

---@param value any
---@return any # the same, unless it is a token
function unknown.force(value)
  if makers[value] then return makers[value]() end
  if kinds[value] then unknown.refuse("this use of %s", kinds[value].text) end
  return value
end

---The function, given the values of its arguments.
---@param body function
---@return function
function unknown.forcing(body)
  return function(...)
    local given = table.pack(...)
    for index = 1, given.n do given[index] = unknown.force(given[index]) end
    return body(table.unpack(given, 1, given.n))
  end
end

---A function that gives one number, which is a token if an argument is. If it fails, the values were not real.
---@param body function
---@return function
function unknown.lazy(body)
  local forced = unknown.forcing(function(...)
    local finished, value = pcall(body, ...)
    if not finished then commands.block() end
    return value
  end)
  return function(...)
    local given = table.pack(...)
    for index = 1, given.n do
      if makers[given[index]] then return new_token(function() return forced(table.unpack(given, 1, given.n)) end) end
    end
    return body(...)
  end
end

for event, body in next, {
  __add = function(a, b) return a + b end, __sub = function(a, b) return a - b end,
  __mul = function(a, b) return a * b end, __div = function(a, b) return a / b end,
  __mod = function(a, b) return a % b end, __idiv = function(a, b) return a // b end,
  __pow = function(a, b) return a ^ b end, __unm = function(a) return -a end,
  __band = function(a, b) return a & b end, __bor = function(a, b) return a | b end,
  __bxor = function(a, b) return a ~ b end, __bnot = function(a) return ~a end,
  __shl = function(a, b) return a << b end, __shr = function(a, b) return a >> b end,
} do
  local lazy = unknown.lazy(body)
  Token[event] = function(left, right)
    for _, operand in ipairs({ left, right }) do
      if type(operand) == "table" and not makers[operand] then unknown.refuse("arithmetic on a table") end
    end
    return lazy(left, right)
  end
end
Token.__lt, Token.__le = unknown.either, unknown.either
Token.__concat = unknown.forcing(function(left, right) return left .. right end)
Token.__tostring = unknown.forcing(tostring)
function Token.__index() unknown.refuse("the indexing of a number") end

---Whether a value is unknown, or has a part that is.
---@param value any
---@param seen? table<table, true>
---@return boolean
function unknown.within(value, seen)
  if type(value) ~= "table" or seen and seen[value] then return false end
  if makers[value] or kinds[value] then return true end
  seen = seen or {}
  seen[value] = true
  for _, part in next, value do
    if unknown.within(part, seen) then return true end
  end
  return false
end

---@param low integer
---@param count integer
---@param text string
---@return table
local function number(low, count, text)
  unknown.reads = unknown.reads + 1
  return new_token(function()
    if count > MOST_FORCED then unknown.refuse("this use of an unknown number in %s: it needs each value", text) end
    return low + unknown.guess(count) - 1
  end)
end

---Any plain value of a type.
---@param kind svl.Type
---@return any
function unknown.value(kind)
  local row = {}
  kind:each_scalar("", function(_, scalar)
    if not scalar then unknown.refuse("a queue inside a value") end
    row[#row + 1] = scalar.is_range and number(scalar.value(1), scalar.count, scalar.text)
      or scalar.value(unknown.guess(scalar.count))
  end)
  return kind:build(row, 0)
end

---@type fun(kind: svl.Type, on_write: fun(key: any)): table
local view

---@param kind svl.Type
---@param on_write function
---@return any
local function part(kind, on_write)
  if kind.kind == "scalar" then return unknown.value(kind) end
  return view(kind, on_write)
end

---@param kind svl.Type
---@param on_write function
---@param metatable table
local function as_queue(kind, on_write, metatable)
  local element = kind.element --[[@as svl.Type]]
  local methods = { empty = unknown.either, full = unknown.either }
  function methods.push() on_write() end
  function methods.pop()
    on_write()
    return unknown.value(element)
  end

  function metatable.__index(_, key)
    if methods[key] then return methods[key] end
    if in_ipairs() and (key > kind.capacity or not unknown.either()) then return nil end
    return part(element, on_write)
  end
  function metatable.__len() return number(0, kind.capacity + 1, "0.." .. kind.capacity) end
  metatable.__pairs = ipairs
end

---@param kind svl.Type
---@param on_write function
---@param metatable table
local function as_compound(kind, on_write, metatable)
  local keys, parts = kind.keys or {}, kind.parts or {}
  function metatable.__index(_, key)
    local inner = parts[makers[key] and keys[1] or key]
    return inner and part(inner, function() on_write(key) end)
  end
  function metatable.__len() return #keys end
  function metatable.__pairs(whole)
    local index = 0
    return function()
      index = index + 1
      if keys[index] ~= nil then return keys[index], whole[keys[index]] end
    end
  end
end

function view(kind, on_write)
  unknown.reads = unknown.reads + 1
  local metatable = { __name = "unknown value", __newindex = function(_, key) on_write(key) end }
  local shape = kind.kind == "queue" and as_queue or as_compound
  shape(kind, on_write, metatable)
  local whole = setmetatable({}, metatable)
  kinds[whole] = kind
  return whole
end

---A machine's variables. Within a run, each keeps the value that was read until it is assigned.
---@param record svl.Type
---@param on_write fun(name: string)
---@return table
function unknown.variables(record, on_write)
  local values, runs = {}, {}
  local whole = view(record, function(name)
    runs[name] = nil
    on_write(name)
  end)
  local metatable = getmetatable(whole)
  local read = metatable.__index
  function metatable.__index(_, name)
    if not record.parts[name] then support.fail("there is no variable '%s'", tostring(name)) end
    if runs[name] ~= unknown.run then values[name], runs[name] = read(whole, name), unknown.run end
    return values[name]
  end
  return whole
end

return unknown
