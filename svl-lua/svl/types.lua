-- The finite types of a machine's variables and of a gate's values. A value is stored flat, as a row of scalars.
local support = require("svl.support")

local MOST_VALUES = 1 << 40

---@class svl.Type
---@field kind "scalar"|"array"|"record"|"queue"
---@field text string how messages name it
---@field width integer the scalars in one value
---@field initial any[] the scalars of its initial value
---@field count? integer a scalar's number of values
---@field value? fun(index: integer): any a scalar's values, from 1
---@field is_range? true
---@field member? table<any, boolean> a scalar's values
---@field keys? any[] an array's indices, or a record's fields
---@field parts? table<any, svl.Type> by key
---@field element? svl.Type of a queue, whose first scalar is its length
---@field guard? table the metatable of its plain values, unless it is a scalar
---@field capacity? integer of a queue
local Type = {}
Type.__index = Type

local types = { VACANT = "-", most_scalars = 10000 }

---@param value any
---@return string
function types.show(value)
  return type(value) == "string" and ("%q"):format(value) or type(value) == "table" and "a table" or tostring(value)
end

---@param value any
---@return boolean
function types.is_type(value)
  return getmetatable(value) == Type
end

---Takes a type, a list of values for an enumeration, or a Boolean for that initial value.
---@param given any
---@param what string
---@return svl.Type
function types.expect(given, what)
  if types.is_type(given) then return given end
  if type(given) == "boolean" then return types.boolean:init(given) end
  if type(given) == "table" and not getmetatable(given) and given[1] ~= nil then return types.enum(given) end
  support.fail("%s must be a type, such as svl.range(0, 3), not %s", what, types.show(given))
  return given
end

---@param values any[] Booleans, numbers and strings; the first is the initial one
---@return svl.Type
function types.enum(values)
  local list, member, texts, spelt = support.list(values, "boolean, number or string", "value"), {}, {}, {}
  if #list == 0 then support.fail("an enumeration needs at least one value") end
  for index, value in ipairs(list) do
    if value ~= value or member[value] or spelt[tostring(value)] then
      support.fail("the enumeration has %s twice, as labels spell it", types.show(value))
    end
    member[value], spelt[tostring(value)] = true, true
    if index <= 8 then texts[index] = index < 8 and types.show(value) or "..." end
  end

  return setmetatable({
    kind = "scalar", text = "{" .. table.concat(texts, ", ") .. "}", width = 1, initial = { list[1] }, count = #list,
    member = member, value = function(index) return list[index] end,
  }, Type)
end

types.boolean = types.enum({ false, true })

---The integers from `low`, which is the initial one, to `high`.
---@param low integer
---@param high integer
---@return svl.Type
function types.range(low, high)
  local first = type(low) == "number" and math.tointeger(low)
  local last = type(high) == "number" and math.tointeger(high)
  if not first or not last or first > last or last + 0.0 - first > MOST_VALUES then
    support.fail("a range goes from an integer up to another, not from %s to %s", types.show(low), types.show(high))
  end

  local member = setmetatable({}, {
    __index = function(known, value)
      if type(value) ~= "number" or value % 1 ~= 0 or value < first or value > last then return false end
      known[value] = true
      return true
    end,
  })
  return setmetatable({
    kind = "scalar", text = first .. ".." .. last, width = 1, initial = { first }, count = last - first + 1,
    is_range = true, member = member, value = function(index) return first + index - 1 end,
  }, Type)
end

---@param left any
---@param right any
---@return boolean
local function same_value(left, right)
  if type(left) ~= "table" or type(right) ~= "table" then return left == right end
  local unmatched = {}
  for key, part in pairs(left) do unmatched[key] = part end
  for key, part in pairs(right) do
    if not same_value(unmatched[key], part) then return false end
    unmatched[key] = nil
  end
  return next(unmatched) == nil
end

local BY_VALUE = { __eq = same_value }

---A misspelt field of a received record would be nil, and quietly fail every test.
---@param keys string[]
---@param parts table<string, svl.Type>
---@return table
local function record_guard(keys, parts)
  local function check(_, key)
    if type(key) ~= "string" or parts[key] then return end
    support.fail("the record has no field %s; it has: %s", types.show(key), table.concat(keys, ", "))
  end
  return { __eq = same_value, __index = check }
end

---@param width integer
local function limit(width)
  if width <= types.most_scalars then return end
  support.fail("a value may hold %d scalars, and this one has more", types.most_scalars)
end

---@param kind "array"|"record"
---@param keys any[]
---@param parts table<any, svl.Type>
---@return svl.Type
local function compound(kind, keys, parts)
  local initial = {}
  for _, key in ipairs(keys) do
    limit(#initial + parts[key].width)
    table.move(parts[key].initial, 1, parts[key].width, #initial + 1, initial)
  end
  local text = kind == "array" and "an array" or "a record"
  return setmetatable({
    kind = kind, text = text, width = #initial, initial = initial, keys = keys, parts = parts,
    guard = kind == "record" and record_guard(keys, parts) or BY_VALUE,
  }, Type)
end

---@param indices integer|svl.Type|any[] n for 1 to n, or a scalar type
---@param element svl.Type|any[]|boolean
---@return svl.Type
function types.array(indices, element)
  local domain = type(indices) == "number" and types.range(1, indices) or types.expect(indices, "an array's index")
  if domain.kind ~= "scalar" then support.fail("an array's index cannot be %s", domain.text) end
  limit(domain.count)

  local keys, parts, part = {}, {}, types.expect(element, "an array's element")
  for index = 1, domain.count do
    keys[index] = domain.value(index)
    parts[keys[index]] = part
  end
  return compound("array", keys, parts)
end

---In a label, its fields stand in the order of their names.
---@param fields table<string, svl.Type|any[]|boolean>
---@return svl.Type
function types.record(fields)
  local keys, parts = support.keys(support.expect(fields, "table", "the fields")), {}
  for _, key in ipairs(keys) do
    support.expect(key, "string", "the name of a variable or field")
    parts[key] = types.expect(fields[key], "'" .. key .. "'")
  end
  return compound("record", keys, parts)
end

---@param capacity integer
---@param element svl.Type|any[]|boolean
---@return svl.Type
function types.queue(capacity, element)
  local part = types.expect(element, "a queue's element")
  if math.type(capacity) ~= "integer" or capacity < 1 then
    support.fail("a queue's capacity must be a positive integer, not %s", types.show(capacity))
  end
  limit(capacity * 1.0 * part.width)

  local initial = { 0 } ---@type any[]
  for index = 1, capacity * part.width do initial[1 + index] = types.VACANT end
  return setmetatable({
    kind = "queue", text = "a queue", width = #initial, initial = initial, element = part, capacity = capacity,
    guard = BY_VALUE,
  }, Type)
end

---The name of a part, as in `flag[1]` or `frame.bit`.
---@param whole svl.Type
---@param path string
---@param key any
---@return string
function types.path(whole, path, key)
  if whole.kind ~= "record" then return ("%s[%s]"):format(path, tostring(key)) end
  return path == "" and tostring(key) or path .. "." .. tostring(key)
end

---Checks a value, and writes its scalars after position `at`. Messages call it `path`.
---@param value any
---@param row any[]
---@param at integer
---@param path string
function Type:flatten(value, row, at, path)
  if self.kind == "scalar" then
    if not self.member[value] then support.fail("%s is %s, which is not in %s", path, types.show(value), self.text) end
    row[at + 1] = value
    return
  end

  if type(value) ~= "table" then support.fail("%s is %s, and not %s", path, types.show(value), self.text) end
  if self.kind == "queue" then
    for key in pairs(value) do
      if math.type(key) ~= "integer" or key < 1 or key > #value then support.fail("%s takes a list", path) end
    end
    if #value > self.capacity then support.fail("%s has room for %d, not %d", path, self.capacity, #value) end
    table.move(self.initial, 1, self.width, at + 1, row)
    row[at + 1] = #value
    for index = 1, #value do
      self.element:flatten(value[index], row, at + 1 + (index - 1) * self.element.width, types.path(self, path, index))
    end
    return
  end

  for key in pairs(value) do
    if not self.parts[key] then support.fail("%s has no part %s", path, types.show(key)) end
  end
  for _, key in ipairs(self.keys) do
    self.parts[key]:flatten(value[key], row, at, types.path(self, path, key))
    at = at + self.parts[key].width
  end
end

---The plain value whose scalars follow position `at`.
---@param row any[]
---@param at integer
---@return any
function Type:build(row, at)
  if self.kind == "scalar" then return row[at + 1] end
  local value = {}
  for index = 1, self.kind == "queue" and row[at + 1] or 0 do
    value[index] = self.element:build(row, at + 1 + (index - 1) * self.element.width)
  end
  for _, key in ipairs(self.keys or {}) do
    value[key] = self.parts[key]:build(row, at)
    at = at + self.parts[key].width
  end
  return setmetatable(value, self.guard)
end

---Whether a value, which may be of any type, is the one whose scalars follow position `at`.
---@param value any
---@param row any[]
---@param at integer
---@return boolean
function Type:equals(value, row, at)
  if self.kind == "scalar" then return value == row[at + 1] end
  if type(value) ~= "table" then return false end
  local plain, count = {}, 0
  for key, part in pairs(value) do plain[key], count = part, count + 1 end
  if count ~= (self.keys and #self.keys or row[at + 1]) then return false end

  if self.kind == "queue" then at = at + 1 end
  for index = 1, count do
    local key = index
    if self.keys then key = self.keys[index] end
    local part = self.element or self.parts[key]
    if not part:equals(plain[key], row, at) then return false end
    at = at + part.width
  end
  return true
end

---Calls `visit` for each scalar in turn. A queue's length has no type.
---@param path string
---@param visit fun(path: string, scalar: svl.Type?)
function Type:each_scalar(path, visit)
  if self.kind == "scalar" then return visit(path, self) end
  if self.kind == "queue" then visit("#" .. path, nil) end
  for index = 1, self.capacity or 0 do self.element:each_scalar(types.path(self, path, index), visit) end
  for _, key in ipairs(self.keys or {}) do self.parts[key]:each_scalar(types.path(self, path, key), visit) end
end

---The same type with another initial value.
---@param value any
---@return svl.Type
function Type:init(value)
  if not types.is_type(self) then support.fail("write type:init(value), with a colon") end
  local copy = {}
  for key, field in next, self do copy[key] = field end
  copy.initial = {}
  self:flatten(value, copy.initial, 0, "the initial value")
  return setmetatable(copy, Type)
end

return types
