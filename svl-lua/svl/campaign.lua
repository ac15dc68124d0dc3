-- Runs the script of a campaign, and makes a job of each model and each combination of its parameters' values.
local core = require("svl.core")
local parameters = require("svl.parameters")
local report = require("svl.report")
local script = require("svl.script")
local support = require("svl.support")
local svl = require("svl.init")

local MAX_JOBS = 1000000

local OPTIONS = { name = "string", logic = "string", traces = "string", strategy = "string", timeout = "number" }
local FIELDS = {
  folder = { folder = "string" },
  model = { model = "string or network", parameters = "table", properties = "string or table", formulas = "table" },
}
for _, fields in pairs(FIELDS) do
  for key, types in pairs(OPTIONS) do fields[key] = types end
end

---What jobs.c reads: a job with its lists spelt out, or a folder.
---@class svl.Job
---@field name? string
---@field folder? string
---@field model? string|svl.Network
---@field parameters? string[] each as NAME=VALUE
---@field files? string[]
---@field formulas? string[] a name, then its formula, and so on

---@param values table<string, any> each a value, or a list of them
---@param room integer for so many jobs
---@return table[] # every combination, with the first name in the alphabet changing slowest
local function combine(values, room)
  local combinations = { {} }
  for _, name in ipairs(support.keys(values)) do
    local choices = values[name]
    choices = type(choices) == "table" and support.list(choices, "boolean, number or string", "value") or { choices }
    if #choices == 0 then support.fail("the parameter %s has no value", name) end
    if #combinations * #choices > room then support.fail("a campaign is past the limit of %d jobs", MAX_JOBS) end

    local longer = {}
    for _, combination in ipairs(combinations) do
      for _, choice in ipairs(choices) do longer[#longer + 1] = svl.with(combination, { [name] = choice }) end
    end
    combinations = longer
  end
  return combinations
end

---@param formulas table<string|integer, string>
---@return string[] # those without a name by their numbers, and then the others in the order of their names
local function spell_formulas(formulas)
  local list = {}
  for _, key in ipairs(support.keys(formulas)) do
    local name = math.type(key) == "integer" and "inline." .. key or support.expect(key, "string", "a formula's name")
    table.insert(list, name)
    table.insert(list, support.expect(formulas[key], "string", "the formula " .. name))
  end
  return list
end

---@param combination table<string, any>
---@return string # for a job's name
local function title(combination)
  local words = {}
  for index, name in ipairs(support.keys(combination)) do words[index] = (" %s=%s"):format(name, combination[name]) end
  return table.concat(words)
end

---@param entry table
---@param jobs svl.Job[]
local function add_model(entry, jobs)
  local built = core.is_network(entry.model)
  if built and not entry.name then support.fail("a network needs a name") end
  if built and entry.parameters then support.fail("only a model's file takes parameters") end

  local files = entry.properties and support.items("string", "property file", entry.properties) or {}
  for index, path in ipairs(files) do files[index] = support.resolve(path) end
  local formulas = spell_formulas(entry.formulas or {})
  if #files + #formulas == 0 then support.fail("it has no properties and no formulas") end

  for _, combination in ipairs(combine(entry.parameters or {}, MAX_JOBS - #jobs)) do
    jobs[#jobs + 1] = svl.with(entry, {
      name = (entry.name or entry.model) .. title(combination),
      model = built and entry.model or support.resolve(entry.model),
      parameters = parameters.spell(combination),
      files = files,
      formulas = formulas,
    })
  end
end

---@param entry string|table
---@param jobs svl.Job[]
local function add(entry, jobs)
  if type(entry) == "string" then entry = { folder = entry } end
  if entry.folder == nil and entry.model == nil then support.fail("it has neither a model nor a folder") end
  entry = support.options(entry, entry.folder ~= nil and FIELDS.folder or FIELDS.model)
  if entry.timeout and (entry.timeout <= 0 or entry.timeout ~= entry.timeout) then
    support.fail("the timeout must be a number of seconds above 0")
  end
  if entry.name == "" then support.fail("its name is empty") end

  if entry.model then return add_model(entry, jobs) end
  entry.folder = support.resolve(entry.folder)
  jobs[#jobs + 1] = entry
end

---@param chunk function the script's code
---@param arguments string[]
---@return svl.Job[]
---@return table<integer, string> complaints about undeclared parameters
return function(chunk, arguments)
  script.start(arguments)
  io.output(io.stderr) -- standard output carries the report
  _G.print = support.print_aside
  rawset(os, "exit", function() support.fail("a campaign returns a list of jobs, and cannot call os.exit") end)
  local entries = chunk(table.unpack(arguments))
  os.setlocale("C") -- the locale of the script is not that of the jobs and the reports
  if type(entries) ~= "table" or report.has_lines() then
    support.fail("a campaign returns a list of jobs, and checks nothing itself; %s",
      core.is_network(entries) and "a model is for lts-check" or "a script that does is for svl-lua")
  end

  local jobs = {}
  entries = (entries.model or entries.folder) and { entries } or support.list(entries, "string or table", "job")
  if #entries == 0 then support.fail("the campaign has no job") end
  for index, entry in ipairs(entries) do
    local fine, message = pcall(add, entry, jobs)
    if not fine then support.fail("job %d: %s", index, (tostring(message):gsub("^.-%.[Ll][Uu][Aa]:%d* ?", ""))) end
  end
  return jobs, parameters.undeclared(arguments)
end
