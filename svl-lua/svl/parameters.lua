-- The NAME=VALUE parameters of the running model or script.
local support = require("svl.support")

local parameters = {}

local NAME = "[%a_][%w_]*"
local BOOLEANS = { ["true"] = true, ["false"] = false }

local given = {} ---@type table<string, string>
local declared = {} ---@type table<string, true>

---@type table<string, { wanted: string, read: fun(text: string): any }>
local conversions = {
  string = { wanted = "a string", read = tostring },
  boolean = { wanted = "true or false", read = function(text) return BOOLEANS[text:lower()] end },
  float = { wanted = "a number", read = function(text) return tonumber(text) and tonumber(text) + 0.0 end },
  integer = {
    wanted = "an integer",
    read = function(text) return not text:find("[xX]") and math.tointeger(tonumber(text)) or nil end,
  },
}

---@param argument string
---@return string? name nil if it sets no parameter
---@return string value
local function split(argument)
  return argument:match("^(" .. NAME .. ")=(.*)$")
end

---@param name any
local function check_name(name)
  if not support.expect(name, "string", "a parameter's name"):find("^" .. NAME .. "$") then
    support.fail("'%s' cannot name a parameter: use letters, digits and underscores", name)
  end
end

---Takes the values from those arguments that have the form NAME=VALUE. The last one of a name counts.
---@param arguments string[]
---@param only boolean any other argument is an error
function parameters.receive(arguments, only)
  for _, argument in ipairs(arguments) do
    local name, value = split(argument)
    if name then
      given[name] = value
    elseif only then
      support.fail("'%s' is not a parameter of the form NAME=VALUE", argument)
    end
  end
end

---Declares a parameter, and gives its value: that of NAME=VALUE, converted to the type of the default, or the default.
---@generic T: boolean|number|string
---@param name string
---@param default T
---@return T
function parameters.declare(name, default)
  check_name(name)
  support.expect(default, "boolean, number or string", "the default of " .. name)
  declared[name] = true
  if support.audit then support.audit.parameter(name) end
  if not given[name] then return default end

  local conversion = conversions[math.type(default) or type(default)]
  local value = conversion.read(given[name])
  if value == nil then support.fail("the parameter %s must be %s, not '%s'", name, conversion.wanted, given[name]) end
  return value
end

---@param arguments string[]
---@return table<integer, string> # by argument, a complaint if it sets a parameter that was not declared
function parameters.undeclared(arguments)
  local complaints = {}
  local known = next(declared) and "the parameters are: " .. table.concat(support.keys(declared), ", ")
  for index, argument in ipairs(arguments) do
    local name = split(argument)
    if name and not declared[name] then
      complaints[index] = ("there is no parameter '%s'; %s"):format(name, known or "none is declared")
    end
  end
  return complaints
end

---@param values table<string, boolean|number|string>
---@return string[] # each as NAME=VALUE
function parameters.spell(values)
  local arguments = {}
  for index, name in ipairs(support.keys(support.expect(values, "table", "the parameters"))) do
    check_name(name)
    local value = support.expect(values[name], "boolean, number or string", "the parameter " .. name)
    arguments[index] = (math.type(value) == "float" and "%s=%.17g" or "%s=%s"):format(name, value)
  end
  return arguments
end

return parameters
