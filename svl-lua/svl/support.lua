-- Checks on the user's arguments, and other things that the library's modules share.
local core = require("svl.core")

---@class svl.Support
---@field audit? table svl.sources, while a model is loaded for an audit
---@field peers? table svl.peers, once a peer is named
---@field pending table<any, true> each svl.Pending
---@field resources table<any, true> each svl.Resource
local support = { pending = setmetatable({}, { __mode = "k" }), resources = setmetatable({}, { __mode = "k" }) }

local IPAIRS = ipairs({})

---Whether `ipairs` called the metamethod that calls this: it reads past the end to find it.
---@return boolean
function support.in_ipairs()
  local caller = debug.getinfo(3, "f")
  return caller ~= nil and caller.func == IPAIRS
end

---Raises an error at the user's file and line.
---@param format string
---@param ... any
function support.fail(format, ...)
  core.fail(format:format(...))
end

---@param value any
---@return string # Lua's type, or "network"
local function kind(value)
  return core.is_network(value) and "network" or type(value)
end

---Fails unless the value has one of the types.
---@generic T
---@param value T
---@param types string such as "string or table"
---@param what string
---@return T
function support.expect(value, types, what)
  if not types:find(kind(value), 1, true) then
    if support.pending[value] then support.peers.complain(value) end
    support.fail("%s must be a %s, not %s", what, types, value == nil and "nil" or "a " .. kind(value))
  end
  if type(value) == "string" and value:find("\0", 1, true) then support.fail("%s holds a zero byte", what) end
  return value
end

---The order of keys: Booleans, then numbers, then strings. Keys of other types have none among themselves.
---@param left any
---@param right any
---@return boolean
function support.precedes(left, right)
  local left_type, right_type = type(left), type(right)
  if left_type ~= right_type then return left_type < right_type end
  if left_type == "boolean" then return right and not left end
  return (left_type == "number" or left_type == "string") and left < right
end

---@param map table
---@return any[] # its keys, in order
function support.keys(map)
  local keys = {}
  for key in next, map do keys[#keys + 1] = key end
  table.sort(keys, support.precedes)
  return keys
end

---A copy of a list that has no holes and no other keys.
---@param list any
---@param types string of its items
---@param what string what an item is
---@return any[]
function support.list(list, types, what)
  local copy = {}
  for _ in next, support.expect(list, "table", "a list of " .. what .. "s") do
    local index = #copy + 1
    copy[index] = support.expect(list[index], types, what .. " " .. index)
  end
  return copy
end

---Items that were given as one list, or one by one.
---@param types string
---@param what string
---@param ... any
---@return any[]
function support.items(types, what, ...)
  if select("#", ...) == 1 and type(...) == "table" then return support.list(..., types, what) end
  local items = { ... }
  for index = 1, math.max(1, select("#", ...)) do support.expect(items[index], types, what .. " " .. index) end
  return items
end

---A copy of a table of options, or of nothing, that has only known keys.
---@param options any
---@param known table<string, string> the types of each option
---@return table
function support.options(options, known)
  local copy = {}
  if options == nil then return copy end
  for _, key in ipairs(support.keys(support.expect(options, "table", "the options"))) do
    if not known[key] then
      support.fail("there is no option '%s' here; the options are: %s", key, table.concat(support.keys(known), ", "))
    end
    copy[key] = support.expect(options[key], known[key], "the option " .. key)
  end
  return copy
end

---The options of a method that reduces, with its relation among them.
---@param relation any
---@param options any
---@param known table<string, string> its options besides those that all such methods have
---@return table
function support.reduction(relation, options, known)
  known.strong, known.strategy = "string or table", "string"
  local copy = support.options(options, known)
  if relation ~= nil then copy.relation = support.expect(relation, "string", "the relation") end
  copy.strong = copy.strong and support.items("string", "strong action", copy.strong)
  return copy
end

---@return string # the user's file and line
function support.place()
  return ("%s:%d"):format(core.caller())
end

---A path as seen from the folder of the file whose code is running.
---@param path string
---@return string
function support.resolve(path)
  if path == "-" or path:sub(1, 1) == "/" then return path end
  return (core.caller():match("^.*/") or "") .. path
end

---@param count integer
---@param noun string
---@return string
function support.plural(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

---Lua's `print`, for where standard output may be carrying a graph or a report.
---@param ... any
function support.print_aside(...)
  local texts = {}
  for index = 1, select("#", ...) do texts[index] = tostring((select(index, ...))) end
  io.stderr:write(table.concat(texts, "\t"), "\n")
end

---Makes each function of the table an entry of the library, so that its errors name the user's line.
---@param functions table
function support.publish(functions)
  for name, value in pairs(functions) do
    if type(value) == "function" then functions[name] = core.entry(value) end
  end
end

return support
