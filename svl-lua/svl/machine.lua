-- Machines: processes made of typed variables, control states and commands.
--
-- A state is a row: the control state if there are any, then the scalars of the variables, and in the midst of a
-- command its index and its progress.
local commands = require("svl.commands")
local core = require("svl.core")
local gates = require("svl.gates")
local watch = require("svl.outer")
local support = require("svl.support")
local types = require("svl.types")
local view = require("svl.variables")

-- After so many states, the outer variables are looked at only when the count has doubled.
local WATCHED_STATES = 8

---It may test and assign the variables and take actions. It returns the next control state, nothing to stay, or false
---to take back its last action. If it takes none, it is not enabled.
---@alias svl.Command fun(variables: table<string, any>): ...

---Commands, where a string starts those of a control state. The first is the initial one, and commands before it are
---enabled in all.
---@alias svl.Commands (string|svl.Command|svl.Mark)[]

---A final control state, or a command whose choice is intended.
---@class svl.Mark
---@field package item string|svl.Command

---@class svl.Program
---@field commands function[]
---@field states string[]
---@field enabled table<string|false, integer[]> by control state; `false` stands for all
---@field homes table<integer, integer> by command, the position of its control state
---@field final table<string, boolean>
---@field intended table<integer, boolean> by command

local machines = { states_of = {} } -- by name, the control states of each
local Mark = {}
local names_taken = {} ---@type table<string, integer>

---A control state in which the machine may rest for ever.
---@param name string
---@return svl.Mark
function machines.final(name)
  return setmetatable({ item = support.expect(name, "string", "a final control state") }, Mark)
end

---A command that is meant to compete with others for an action.
---@param command svl.Command
---@return svl.Mark
function machines.intended(command)
  return setmetatable({ item = support.expect(command, "function", "an intended command") }, Mark)
end

---@param body svl.Commands|svl.Command|svl.Mark
---@return svl.Program
local function read_program(body)
  local items, marked = {}, {}
  for key, item in next, type(body) == "table" and getmetatable(body) ~= Mark and body or { body } do
    marked[key] = getmetatable(item) == Mark
    items[key] = marked[key] and item.item or item
  end

  local program = { commands = {}, states = {}, enabled = { [false] = {} }, homes = {}, final = {}, intended = {} }
  local list = program.enabled[false]
  for position, item in ipairs(support.items("string or function", "command", body and items)) do
    if type(item) == "function" then
      program.commands[#program.commands + 1] = item
      list[#list + 1], program.intended[#program.commands] = #program.commands, marked[position]
      program.homes[#program.commands] = program.states[1] and #program.states
    else
      if program.enabled[item] then support.fail("the control state '%s' is there twice", item) end
      list = table.move(program.enabled[false], 1, #program.enabled[false], 1, {})
      program.enabled[item], program.states[#program.states + 1] = list, item
      program.final[item] = marked[position] or nil
    end
  end
  return program
end

---Ports are named after their machines, so no two may share a name.
---@param name string
---@return string
function machines.unique(name)
  names_taken[name] = (names_taken[name] or 0) + 1
  return names_taken[name] == 1 and name or machines.unique(name .. "_" .. names_taken[name])
end

---@param name string
---@param record svl.Type
---@param program svl.Program
---@return svl.Runner
local function new_runner(name, record, program)
  local store = { row = { program.states[1] }, written = {}, count = 0 }
  local at = #store.row
  table.move(record.initial, 1, record.width, at + 1, store.row)

  ---@param target any
  ---@param command function
  local function jump(target, command)
    if not program.enabled[target] then
      commands.fail(command, "the command returns %s, which is no control state of %s; it has: %s", types.show(target),
        name, at > 0 and table.concat(program.states, ", ") or "none")
    end
    store.count = store.count + 1
    store.written[store.count], store.row[1] = 1, target
  end

  local names = { program.states[1] and "state" }
  record:each_scalar("", function(path) names[#names + 1] = path end)
  return {
    name = name, store = store, variables = view(store, record, at, ""), gates = {}, jump = jump, names = names,
    longest = {},
    is_final = next(program.final) and function(state) return program.final[state[1]] and #state == #store.row end,
  }
end

---@param runner svl.Runner
---@param program svl.Program
---@param checks fun()[] by command, of the outer variables
---@return svl.Behaviour
local function behaviour_of(runner, program, checks)
  local row, list, enabled, run = runner.store.row, program.commands, program.enabled, commands.run
  local width, has_states = #row, #program.states > 0
  local count, next_watched = 0, 1

  return function(state, step)
    runner.step, runner.state, count = step, state, count + 1
    local watched, progress = count == next_watched, state[width + 2]
    if watched then next_watched = count < WATCHED_STATES and count + 1 or 2 * count end
    local start = progress and progress.start or state
    for slot = 1, width do row[slot] = start[slot] end

    local indices = progress and { state[width + 1] } or enabled[has_states and state[1]]
    for position = 1, #indices do
      local index = indices[position]
      run(runner, list[index], index, start, progress)
      if watched then checks[index]() end
    end
  end
end

---@param name string from `unique`
---@param variables table<string, svl.Type|any[]|boolean>
---@param body svl.Commands|svl.Command
---@param ports? string[] for a resource, the gates that it has even if it never calls them
---@return svl.Network
function machines.explore(name, variables, body, ports)
  if commands.is_running() then support.fail("a machine cannot be made inside a command") end
  local program, record, audit = read_program(body), types.record(variables), support.audit
  local runner = new_runner(name, audit and audit.abstraction and not ports and types.record({}) or record, program)
  for _, gate in ipairs(ports or {}) do runner.gates[gate] = true end
  machines.states_of[name] = program.states

  local checks, initial = {}, table.move(runner.store.row, 1, #runner.store.row, 1, {})
  for index, command in ipairs(program.commands) do checks[index] = watch(command) end
  local behaviour = behaviour_of(runner, program, checks)
  local function explore(observer, around)
    local outermost = around and function(state, step) around(behaviour, state, step) end or behaviour
    return core.explore(name, initial, outermost, runner.gates, runner.names, false, observer)
  end

  local network = audit and not ports and audit.machine(runner, record, program, explore)
    or explore(ports and { library = true } or runner.is_final and { final = runner.is_final, marks = true })
  for _, check in ipairs(checks) do check() end
  if runner.looks or runner.guarded then network = require("svl.peers").unguard(network) end
  return runner.looks and support.peers.join(network, { name }, machines.states_of) or network
end

---Explores a machine, on its own. The variables may be left out.
---@param name string
---@param variables table<string, svl.Type|any[]|boolean>
---@param body svl.Commands|svl.Command
---@param ... nil
---@return svl.Network
---@overload fun(name: string, body: svl.Commands|svl.Command): svl.Network
function machines.new(name, variables, body, ...)
  gates.expect_name(name, "a machine")
  if type(variables) == "function" and body ~= nil or ... ~= nil then
    support.fail("several commands go in a list: svl.machine(name, variables, { command, command })")
  end
  local record = body and variables --[[@as table]] or {}
  return machines.explore(machines.unique(name), record, body or variables)
end

return machines
