-- Runs a command of a machine in every way that it can go.
--
-- A command is a plain function, so it is run again for each combination of its choices, which are counted like an
-- odometer. One with several actions stops before each but the first. The state there holds the variables that it
-- started with and the choices that it has made, and going on means running it again with those.
local support = require("svl.support")

local MOST_ACTIONS = 1000
local PAUSE, BLOCK = {}, {}
local pcall = pcall

---Where a command stands between two of its actions.
---@class svl.Progress
---@field actions integer that it has taken
---@field choices integer[]
---@field start any[] the row that it started with

---What a machine gives to the commands that run in it.
---@class svl.Runner
---@field name string
---@field store svl.Store
---@field variables table
---@field gates table<string, true> those that were called
---@field step svl.Step
---@field state any[] the one that is being explored
---@field names string[] of the row's entries
---@field longest table<integer, integer> by command, the most actions that it was seen to pause after
---@field jump fun(target: any, command: function) goes to a control state
---@field is_final? fun(state: any[]): boolean? if it has a final control state
---@field looks? true at another machine
---@field guarded? boolean some of its labels have a guard, although it may not look
---@field wrap? fun(command: function, index: integer): function what runs in place of a command, from one state
---@field settle? fun(gate: string, signature: svl.Signature, given: any[], paths: string[]) in an abstraction, makes
---the values that a gate is given plain

local commands = {}

local runner ---@type svl.Runner?
local choices, widths, depth, made = {}, {}, 0, 0
local taken, past = 0, 0 -- the actions of this run, and how many of them were taken in earlier states
local gate, values, value_count = "", {}, 0 -- the action that this run adds
local depth_at_action, row_at_action = 0, nil ---@type integer, any[]?
local halt = nil ---@type table? why the run ended early, which holds even if the command catches the error
local preferred = 1 -- what a new choice starts from
local settled = 0 -- the choices that were made in earlier states
local sights, sights_action = nil, 0 ---@type table<string, svl.Sight>?, integer what goes with one of the actions

---@param what string
---@return svl.Runner
function commands.runner(what)
  if not runner then support.fail("%s can be used only inside a command of a machine", what) end
  return runner --[[@as svl.Runner]]
end

---@param row any[]
---@return any[]
local function copy(row)
  return table.move(row, 1, #row, 1, {})
end

---A number from 1 to `width`; each comes in some run.
---@param width integer
---@return integer
function commands.choose(width)
  if taken > past and not row_at_action and runner then row_at_action = copy(runner.store.row) end
  depth = depth + 1
  if depth > made then
    made = depth
    choices[depth], widths[depth] = preferred < width and preferred or width, width
  end
  return choices[depth]
end

---Called before an action chooses its values. Gives the list that they go into.
---@return any[]
function commands.begin_action()
  if halt or taken > past then
    halt, row_at_action = halt or PAUSE, row_at_action or copy(commands.runner("").store.row)
    error(halt)
  end
  return values
end

---Ends the run as if the command returned false.
function commands.block()
  halt = halt or BLOCK
  error(halt)
end

---What has been seen of other machines with the last action, or for the first.
---@return table<string, svl.Sight>
function commands.sights()
  local action = math.max(taken, 1)
  if not sights or sights_action ~= action then sights, sights_action = {}, action end
  assert(runner).looks = true
  return sights
end

---After a look, makes the choices so far part of the last action. If that is past, another state has these choices.
function commands.settle()
  if taken == past and taken > 0 and depth > settled then commands.block() end
  depth_at_action = depth
end

---Whether the action that has begun is the step of the present state, and not one that is run again.
---@return boolean
function commands.is_step()
  return taken == past
end

---The short way to take an action of at most one scalar, on a gate that the machine has called before.
---@param name string
---@param count integer
---@param value any
---@return boolean taken
function commands.take(name, count, value)
  if taken > past or halt or not (runner and runner.gates[name]) then return false end
  taken, gate, value_count, depth_at_action, values[1] = taken + 1, name, count, depth, value
  return true
end

---@param name string
---@param count integer of its values
function commands.end_action(name, count)
  taken, gate, value_count, depth_at_action = taken + 1, name, count, depth
end

---@param index integer of the command
---@param start any[]
---@return any[]
local function paused_state(index, start)
  local state = assert(row_at_action)
  state[#state + 1] = index
  state[#state + 1] = { actions = taken, choices = table.move(choices, 1, depth_at_action, 1, {}), start = copy(start) }
  return state
end

---@param machine svl.Runner
---@param state any[]
local function emit(machine, state)
  if value_count == 0 then return machine.step(gate, state) end
  values[value_count + 1] = state
  machine.step(gate, table.unpack(values, 1, value_count + 1))
end

---Raises an error at the line where a command starts.
---@param command function
---@param format string
---@param ... any
function commands.fail(command, format, ...)
  local place = debug.getinfo(command, "S")
  runner = nil
  error(("%s:%d: %s"):format(place.source:sub(2), place.linedefined, format:format(...)), 0)
end

---Gives the machine's row the values of `start` again.
---@param store svl.Store
---@param start any[]
local function restore(store, start)
  local row, written = store.row, store.written
  for change = 1, store.count do row[written[change]] = start[written[change]] end
  store.count = 0
end

---Runs a command on without pausing, always making the first, the last or the latest choice, and fails if it does not
---end. Breadth first, a loop that makes choices would fill the memory long before it came to the limit.
---@param machine svl.Runner
---@param command function
---@param body function what runs in its place
---@param progress svl.Progress
local function expect_end(machine, command, body, progress)
  local fixed = #progress.choices
  for _, choice in ipairs({ 1, math.maxinteger, progress.choices[fixed] }) do
    runner, depth, made, taken, past, halt, preferred = machine, 0, fixed, 0, MOST_ACTIONS - 1, nil, choice
    pcall(body, machine.variables)
    runner, preferred, sights = nil, 1, nil
    restore(machine.store, progress.start)
    if halt == PAUSE then
      commands.fail(command, "the command takes over %d actions; write a loop with a control state", MOST_ACTIONS)
    end
  end
end

---Gives the machine's `step` each step of the command from `start`, which the machine's row holds before and after.
---@param machine svl.Runner
---@param command function
---@param index integer
---@param start any[]
---@param progress? svl.Progress
function commands.run(machine, command, index, start, progress)
  local store, fixed, body = machine.store, 0, machine.wrap and machine.wrap(command, index) or command
  past = 0
  if progress then
    fixed = #progress.choices
    table.move(progress.choices, 1, fixed, 1, choices)
    if progress.actions > (machine.longest[index] or 0) then
      machine.longest[index] = progress.actions
      expect_end(machine, command, body, progress)
    end
    past, settled = progress.actions, fixed
  end
  made = fixed

  repeat
    runner, depth, taken, row_at_action, halt = machine, 0, 0, nil, nil
    local finished, result = pcall(body, machine.variables)
    runner = nil
    if sights then
      if taken > past and sights_action == taken then gate = support.peers.guarded(gate, sights, index) end
      sights = nil
    end
    if halt == PAUSE then
      emit(machine, paused_state(index, start))
    elseif not finished and not halt then
      error(result, 0)
    elseif result ~= false and not halt then
      if taken > past then
        if result ~= nil then machine.jump(result, command) end
        if value_count == 1 then machine.step(gate, values[1], store.row) else emit(machine, store.row) end
      elseif past == 0 and not machine.settle and (store.count > 0 or result ~= nil) then
        commands.fail(command, "the command changes the state without an action; a hidden one is svl.internal()")
      end
    end

    if store.count > 0 then restore(store, start) end
    while made > fixed and choices[made] == widths[made] do made = made - 1 end
    if made > fixed then choices[made] = choices[made] + 1 end
  until made == fixed
end

---@return boolean
function commands.is_running()
  return runner ~= nil
end

return commands
