-- A machine's variables as its commands see them: views of one flat row, which check each access where it happens.
--
-- As with Lua's tables, whoever holds a value keeps it when its variable is assigned: its view moves to a copy.
local support = require("svl.support")
local types = require("svl.types")

local in_ipairs = support.in_ipairs

---@class svl.Store
---@field row any[]
---@field written integer[] the positions that were assigned since it was last restored
---@field count integer of those

---A bounded queue. `#queue` is its length, and `queue[i]` an element.
---@class svl.Queue
---@field [integer] any
---@field push fun(self: svl.Queue, value: any)
---@field pop fun(self: svl.Queue, index?: integer): any removes the first element, or the one at the index
---@field empty fun(self: svl.Queue): boolean
---@field full fun(self: svl.Queue): boolean

---Moves a view, and those of its parts, to another store.
---@alias svl.Mover fun(store: svl.Store)

---@type fun(store: svl.Store, kind: svl.Type, at: integer, path: string): table, svl.Mover
local view

---@param store svl.Store
---@return svl.Store
local function snapshot(store)
  return { row = table.move(store.row, 1, #store.row, 1, {}), written = {}, count = 0 }
end

---@param store svl.Store
---@param at integer
---@param scalars any[]
local function write(store, at, scalars)
  local row, written, count = store.row, store.written, store.count
  for index = 1, #scalars do written[count + index], row[at + index] = at + index, scalars[index] end
  store.count = count + #scalars
end

---Without a value, those of the initial one.
---@param kind svl.Type
---@param value any
---@param path string
---@return any[]
local function scalars_of(kind, value, path)
  if value == nil then return kind.initial end
  local scalars = {}
  kind:flatten(value, scalars, 0, path)
  return scalars
end

---@param store svl.Store
---@param kind svl.Type
---@param at integer
---@param path string
---@return svl.Queue
---@return svl.Mover
local function queue_view(store, kind, at, path)
  local element = kind.element --[[@as svl.Type]]
  local queue, methods, metatable, views, movers = {}, {}, {}, {}, {}

  ---@param index any
  ---@return integer # the position that the element's scalars follow
  local function locate(index)
    local whole, length = type(index) == "number" and math.tointeger(index), store.row[at + 1]
    if not whole or whole < 1 or whole > length then
      support.fail("the queue %s has %s, and no %s", path, support.plural(length, "element"),
        type(index) == "number" and "element " .. index or "method " .. types.show(index))
    end
    return at + 1 + (whole - 1) * element.width
  end

  ---@param target svl.Store
  local function move_elements(target)
    for _, move in next, movers do move(target) end
  end

  function methods.empty() return store.row[at + 1] == 0 end
  function methods.full() return store.row[at + 1] == kind.capacity end

  function methods.push(self, value)
    if not rawequal(self, queue) or value == nil then support.fail("write %s:push(value), with a colon", path) end
    if methods.full() then support.fail("the queue %s is full", path) end
    local length = store.row[at + 1]
    write(store, at + 1 + length * element.width, scalars_of(element, value, "the new element of " .. path))
    write(store, at, { length + 1 })
  end

  function methods.pop(self, index)
    if not rawequal(self, queue) then support.fail("write %s:pop(), with a colon", path) end
    local row, start = store.row, locate(index or 1)
    local value, rest = element:build(row, start), table.move(row, start + element.width + 1, at + kind.width, 1, {})
    table.move(kind.initial, 2, element.width + 1, #rest + 1, rest)
    if next(movers) then
      move_elements(snapshot(store))
      views, movers = {}, {}
    end
    write(store, start, rest)
    write(store, at, { row[at + 1] - 1 })
    return value
  end

  function metatable.__index(_, key)
    if methods[key] then return methods[key] end
    if key == store.row[at + 1] + 1 and in_ipairs() then return nil end
    local start = locate(key)
    if element.kind == "scalar" then return store.row[start + 1] end
    if not views[key] then views[key], movers[key] = view(store, element, start, types.path(kind, path, key)) end
    return views[key]
  end

  function metatable.__newindex() support.fail("the queue %s changes only by push and pop", path) end
  function metatable.__len() return store.row[at + 1] end
  function metatable.__pairs() return ipairs(queue) end
  function metatable.__eq(left, right) return kind:equals(rawequal(left, queue) and right or left, store.row, at) end

  return setmetatable(queue, metatable), function(target)
    store = target
    move_elements(target)
  end
end

---@param kind svl.Type
---@param path string
---@param key any
local function no_such_part(kind, path, key)
  if kind.kind == "array" then support.fail("the array %s has no index %s", path, types.show(key)) end
  local known = #kind.keys > 0 and table.concat(kind.keys, ", ") or "none"
  if path == "" then support.fail("there is no variable '%s'; the machine has: %s", tostring(key), known) end
  support.fail("%s has no field '%s'; it has: %s", path, tostring(key), known)
end

---The view of a value whose scalars follow position `at`.
function view(store, kind, at, path)
  if kind.kind == "queue" then return queue_view(store, kind, at, path) end
  local row, written = store.row, store.written
  local whole, metatable, starts, slots, members, views, movers = {}, {}, {}, {}, {}, {}, {}
  local parts, start = kind.parts --[[@as table<any, svl.Type>]], at
  for _, key in ipairs(kind.keys) do
    starts[key], members[key] = start, parts[key].member
    if members[key] then slots[key] = start + 1 end
    start = start + parts[key].width
  end

  function metatable.__index(_, key)
    local slot = slots[key]
    if slot then return row[slot] end
    if views[key] then return views[key] end
    if not starts[key] then
      if kind.kind == "array" and in_ipairs() then return nil end
      no_such_part(kind, path, key)
    end
    views[key], movers[key] = view(store, parts[key], starts[key], types.path(kind, path, key))
    return views[key]
  end

  function metatable.__newindex(_, key, value)
    local slot = slots[key]
    if slot and members[key][value] then
      local count = store.count + 1
      store.count, written[count], row[slot] = count, slot, value
      return
    end

    if not starts[key] then no_such_part(kind, path, key) end
    local scalars = scalars_of(parts[key], value, types.path(kind, path, key))
    if views[key] then movers[key](snapshot(store)) end
    views[key], movers[key] = nil, nil
    write(store, starts[key], scalars)
  end

  function metatable.__len() return #kind.keys end
  function metatable.__eq(left, right) return kind:equals(rawequal(left, whole) and right or left, row, at) end

  function metatable.__pairs()
    local index = 0
    return function()
      index = index + 1
      local key = kind.keys[index]
      if key ~= nil then return key, whole[key] end
    end
  end

  return setmetatable(whole, metatable), function(target)
    store, row, written = target, target.row, target.written
    for _, move in next, movers do move(target) end
  end
end

return view
