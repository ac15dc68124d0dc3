-- What only the text of a model tells: the code that may never run, and the locals that are never read.
--
-- The same pass rewrites the text for an abstraction, line for line. What Lua cannot overload becomes a call:
-- `a == b` and `a ~= b`, `t[k]`, the keys of constructors, the bounds of loops, and the conditions of `if`.
local tokenize = require("svl.tokens")

---@alias svl.Span { first: integer, last: integer, name: string? } lines

---@class svl.Local
---@field name string
---@field mentioned? true
---@field assigned? true
---@field fields svl.Span[] the assignments to its fields, and to their parts
---@field calls svl.Span[]

---@class svl.Text
---@field functions table<string, svl.Local[][]> by "FIRST-LAST", the parameters of each function on those lines
---@field parameters { name: string, line: integer, holder: svl.Local? }[] the calls of svl.parameter whose value is
---dropped, or goes straight to a new local
---@field items table<string, integer[]> the lines where a string is an item of a list, or the argument of svl.final
---@field keys table<string, integer[]> the lines where a name is a key in a constructor
---@field rewritten string

---The shape of an expression.
---@class svl.Shape
---@field root? svl.Local that it starts with
---@field bare? boolean it is just that
---@field field? string the name that follows it
---@field parameter? svl.Span it is a call of svl.parameter

local LEFT = { ["or"] = 1, ["and"] = 2, ["|"] = 4, ["~"] = 5, ["&"] = 6, ["<<"] = 7, [">>"] = 7, [".."] = 9, ["+"] = 10,
  ["-"] = 10, ["*"] = 11, ["/"] = 11, ["//"] = 11, ["%"] = 11, ["^"] = 14,
  ["<"] = 3, [">"] = 3, ["<="] = 3, [">="] = 3, ["=="] = 3, ["~="] = 3 }
local RIGHT = { [".."] = 8, ["^"] = 13 }
local UNARY, UNARY_PRIORITY = { ["not"] = true, ["-"] = true, ["#"] = true, ["~"] = true }, 12
local ENDS = { ["end"] = true, ["else"] = true, ["elseif"] = true, ["until"] = true, ["<end>"] = true }
local CALLS = { ["("] = true, ["{"] = true, ["<string>"] = true }

local tokens, at, scope, output, result
local expression, block

---@param kind string
---@return boolean
local function accept(kind)
  if tokens[at].kind ~= kind then return false end
  at = at + 1
  return true
end

---Makes the tokens from `first` to the last one read the arguments of a call.
---@param first integer
---@param name string
local function wrap(first, name)
  output[first] = " " .. name .. "(" .. output[first]
  output[at - 1] = output[at - 1] .. ")"
end

---@param name string of what is called with the next expression
local function wrapped(name)
  local first = at
  expression()
  wrap(first, name)
end

---@param token svl.Token
---@return string? # its value, if it is a plain string
local function literal(token)
  return token.kind == "<string>" and token.text:match("^['\"]([^\\]*)['\"]$") or nil
end

---@return svl.Local[]
local function names()
  local list = {}
  while tokens[at].kind == "<name>" do
    list[#list + 1], at = { name = tokens[at].text, fields = {}, calls = {} }, at + 1
    if accept("<") then at = at + 2 end
    if not accept(",") then break end
  end
  return list
end

---@param list svl.Local[]
local function declare(list)
  for _, variable in ipairs(list) do scope.names[variable.name] = variable end
end

---@param name string
---@return svl.Local?
local function mention(name)
  local around = scope
  while around and not around.names[name] do around = around.outer end
  if around then around.names[name].mentioned = true end
  return around and around.names[name]
end

---@param line integer
---@param is_method? boolean
local function body(line, is_method)
  accept("(")
  local parameters = names()
  if is_method then table.insert(parameters, 1, { name = "self", fields = {}, calls = {} }) end
  accept("...")
  accept(")")
  block(parameters)
  local key = ("%d-%d"):format(line, tokens[at - 1].line)
  result.functions[key] = result.functions[key] or {}
  table.insert(result.functions[key], parameters)
end

---@return svl.Shape[]
local function expressions()
  local list = {}
  repeat list[#list + 1] = expression() until not accept(",")
  return list
end

---@param lines table<string, integer[]>
---@param name string
local function note_line(lines, name)
  lines[name] = lines[name] or {}
  table.insert(lines[name], tokens[at].line)
end

local function constructor()
  while not accept("}") do
    if accept("[") then
      wrapped("_svl_force")
      at = at + 2
    elseif tokens[at + 1].kind == "=" then
      note_line(result.keys, tokens[at].text)
      at = at + 2
    else
      note_line(result.items, literal(tokens[at]) or tokens[at + 2] and tokens[at + 2].text == "final"
        and tokens[at + 4] and literal(tokens[at + 4]) or "")
    end
    expression()
    if not accept(",") then accept(";") end
  end
end

local function arguments()
  if accept("{") then return constructor() end
  if accept("<string>") then return end
  accept("(")
  if not accept(")") then
    expressions()
    accept(")")
  end
end

---Reads the arguments of a call. A tail call of `push` or `pop` leaves no line behind, so it is not noted.
---@param shape svl.Shape of what is called
---@param first integer its first token
local function call(shape, first)
  local start, root = at, shape.root
  arguments()
  local span = { first = tokens[first].line, last = tokens[at - 1].line, name = shape.field }
  local method = tokens[start - 2] and tokens[start - 2].kind == ":" and tokens[start - 1].text
  shape.root = nil
  if root and start == first + 1 then
    table.insert(root.calls, span)
  elseif root and shape.field and (method == "push" or method == "pop") and tokens[first - 1].kind ~= "return" then
    table.insert(root.fields, span)
  elseif not root and start == first + 3 and tokens[first].text == "svl" and shape.field == "parameter" then
    span.name = tokens[start].kind == "(" and tokens[start + 2].kind == "," and literal(tokens[start + 1]) or nil
    shape.parameter = span.name and span
  end
end

---A name or a bracket, with its fields, indices and calls.
---@return svl.Shape
local function suffixed()
  local first, shape, count = at, {}, 0
  if accept("(") then expression() else shape.root = mention(tokens[at].text) end
  at = at + 1
  while true do
    local kind = tokens[at].kind
    shape.bare, count = count == 0, count + 1
    if kind ~= "." and kind ~= ":" and kind ~= "[" and not CALLS[kind] then return shape end
    shape.parameter = nil
    if kind == "." or kind == ":" then
      shape.field, at = count == 1 and tokens[at + 1].text or shape.field, at + 2
    elseif kind == "[" then
      wrap(first, "_svl_at")
      at = at + 1
      expression()
      accept("]")
    else
      call(shape, first)
    end
  end
end

---@return svl.Shape
local function operand()
  local kind = tokens[at].kind
  if kind == "<name>" or kind == "(" then return suffixed() end
  at = at + 1
  if UNARY[kind] then expression(UNARY_PRIORITY) end
  if kind == "{" then constructor() end
  if kind == "function" then body(tokens[at].line) end
  return {}
end

---@param limit? integer it ends at an operator that binds no tighter
---@return svl.Shape
function expression(limit)
  local first, shape = at, operand()
  while (LEFT[tokens[at].kind] or 0) > (limit or 0) do
    local operator, kind = at, tokens[at].kind
    at, shape = at + 1, {}
    expression(RIGHT[kind] or LEFT[kind])
    if kind == "==" or kind == "~=" then
      output[operator] = ","
      wrap(first, kind == "==" and "_svl_equal" or "not _svl_equal")
    end
  end
  return shape
end

---@param shape svl.Shape
---@param holder? svl.Local
local function note_parameter(shape, holder)
  if not shape.parameter then return end
  table.insert(result.parameters, { name = shape.parameter.name, line = shape.parameter.first, holder = holder })
end

local function call_or_assignment()
  local line, targets = tokens[at].line, {}
  repeat targets[#targets + 1] = suffixed() until not accept(",")
  if not accept("=") then return note_parameter(targets[1]) end
  expressions()
  for _, target in ipairs(targets) do
    if target.root and target.bare then target.root.assigned = true end
    if target.root and target.field then
      table.insert(target.root.fields, { first = line, last = tokens[at - 1].line, name = target.field })
    end
  end
end

---What follows each keyword that starts a statement.
local statements = { [";"] = type, ["break"] = type }

statements["goto"] = function() at = at + 1 end
statements["::"] = function() at = at + 2 end
statements["do"] = function() block({}) end
statements["repeat"] = statements["do"]

statements["return"] = function()
  if not ENDS[tokens[at].kind] and tokens[at].kind ~= ";" then expressions() end
end

statements["while"] = function()
  expression()
  accept("do")
  block({})
end

statements["if"] = function()
  repeat
    wrapped("_svl_branch")
    accept("then")
    block({})
  until tokens[at - 1].kind ~= "elseif"
  if tokens[at - 1].kind == "else" then block({}) end
end

statements["for"] = function()
  local variables = names()
  if accept("in") then expressions() end
  while accept("=") or accept(",") do wrapped("_svl_force") end
  accept("do")
  block(variables)
end

statements["function"] = function()
  local line, variable = tokens[at - 1].line, mention(tokens[at].text)
  if variable and tokens[at + 1].kind == "(" then variable.assigned = true end
  while tokens[at].kind ~= "(" do at = at + 1 end
  body(line, tokens[at - 2].kind == ":")
end

statements["local"] = function()
  local is_function, variables = accept("function"), names()
  for index, shape in ipairs(accept("=") and expressions() or {}) do note_parameter(shape, variables[index]) end
  declare(variables)
  if is_function then body(tokens[at].line) end
end

---Reads statements, and the keyword that ends them.
---@param variables svl.Local[]
function block(variables)
  scope = { outer = scope, names = {} }
  declare(variables)
  while not ENDS[tokens[at].kind] do
    local kind = tokens[at].kind
    if statements[kind] then
      at = at + 1
      statements[kind](kind)
    else
      call_or_assignment()
    end
  end
  if accept("until") then expression() else at = at + 1 end
  scope = scope.outer
end

---@param text string of a file that Lua has compiled
---@return svl.Text
return function(text)
  tokens, at, scope, output = tokenize(text), 1, nil, {}
  result = { functions = {}, parameters = {}, items = {}, keys = {} }
  for index, token in ipairs(tokens) do output[index] = token.text end
  block({})
  for index, token in ipairs(tokens) do output[index] = token.before .. output[index] end
  result.rewritten = table.concat(output)
  return result
end
