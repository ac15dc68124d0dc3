-- Records, for an audit, which parts of a model's text run in each step of its machines and processes.
local core = require("svl.core")
local parse = require("svl.syntax")
local support = require("svl.support")

---As struct graph_passage, with positions that count from 1.
---@alias svl.Passage { kind: string, name: string?, place: string?, mode: integer?, command: integer?,
---intended: boolean?, passive: boolean? }

---As struct graph_source, with positions that count from 1.
---@class svl.Description
---@field modes { name: string, place: string?, final: boolean? }[]
---@field mode_of integer[]
---@field restless integer[]
---@field passages svl.Passage[]
---@field steps integer[][] the passages of each call of `step`
---@field abstract? boolean

---What core.explore tells of a process. It calls `final` for each state in turn, at the end.
---@class svl.Observer
---@field final? fun(state: table): boolean?
---@field library? boolean mark it in the valuation as a resource
---@field marks? boolean keep the answers of `final` in the valuation
---@field step? fun() called in each `step`
---@field description? svl.Description

local sources = {}
local texts = {} ---@type table<string, svl.Text> that of the model, by its path
local running = {} ---@type table<string, true> the places and names of the passages that run in some component
local declarations = {} ---@type table<string, string[]> by parameter, the places that declared it
local abstraction ---@type table? the module, if one is asked for

---@param path string
---@return svl.Text?
local function read_text(path)
  local text = core.source(path)
  return text ~= "" and parse(text) or nil
end

---A function's parameter as its text uses it, unless that is in doubt or assigns it.
---@param body function
---@param position integer
---@return svl.Local?
---@return string path
local function parameter_of(body, position)
  local about = debug.getinfo(body, "S")
  local path, found = about.source:sub(2), {}
  local text = texts[path]
  for _, parameters in ipairs(text and text.functions[about.linedefined .. "-" .. about.lastlinedefined] or {}) do
    local parameter = parameters[position]
    if parameter and parameter.name == debug.getlocal(body, position) then found[#found + 1] = parameter end
  end
  return #found == 1 and not found[1].assigned and found[1] or nil, path
end

---The passages of one component, and those that the present run has been through.
---@class svl.Recorder
---@field description svl.Description
---@field run table<integer, true>
---@field located table<string, integer> by line and name
---@field lists table<string, integer[]> so that steps share equal ones
local Recorder = {}
Recorder.__index = Recorder

---@return svl.Recorder
local function new_recorder()
  local description = { modes = {}, mode_of = {}, restless = {}, passages = {}, steps = {} }
  return setmetatable({ description = description, run = {}, located = {}, lists = {} }, Recorder)
end

---@param passage svl.Passage
---@return integer
function Recorder:add(passage)
  table.insert(self.description.passages, passage)
  return #self.description.passages
end

---The passage for some lines. Those of one name that share a line are one, since nothing tells them apart as they run.
---@param path string
---@param span svl.Span
---@param passage svl.Passage if it is new
---@return integer
function Recorder:locate(path, span, passage)
  local function key(line) return ("%s:%d %s"):format(path, line, passage.name) end
  passage.place = path .. ":" .. span.first
  local index = self.located[key(span.first)] or self:add(passage)
  for line = span.first, span.last do
    local other = self.located[key(line)]
    if other and other ~= index then self.description.passages[other].passive = true end
    self.located[key(line)] = index
  end
  return index
end

---@return integer[] # the passages of the present run
function Recorder:passages()
  local list = {}
  for index in next, self.run do list[#list + 1] = index end
  table.sort(list)
  local key = table.concat(list, " ")
  if not self.lists[key] then
    self.lists[key] = list
    for _, index in ipairs(list) do
      local passage = self.description.passages[index]
      running[("%s %s"):format(passage.place, passage.name or "")] = true
    end
  end
  return self.lists[key]
end

---@param is_final? fun(state: table): boolean?
---@param mode_of fun(state: table, final: boolean?): integer
---@return svl.Observer
function Recorder:observer(is_final, mode_of)
  local description = self.description
  local function final(state)
    local answer = is_final and is_final(state)
    local mode = mode_of(state, answer)
    table.insert(description.mode_of, mode)
    if description.modes[mode].final and not answer then table.insert(description.restless, #description.mode_of) end
    return answer
  end
  return { final = final, marks = is_final ~= nil, description = description }
end

---Each call of `step` is a command, and a choice between them is meant.
---@param definition svl.ProcessDefinition
---@return svl.Observer
function sources.process(definition)
  local recorder, place, modes = new_recorder(), support.place(), {}
  local description = recorder.description
  local step, path = parameter_of(definition.behaviour, 2)
  local function locate(file, span) return recorder:locate(file, span, { kind = "command", intended = true }) end
  for _, call in ipairs(step and step.calls or {}) do locate(path, call) end

  local observer = recorder:observer(definition.final, function(_, final)
    local name = final and "final" or "running"
    if not modes[name] then
      modes[name] = #description.modes + 1
      description.modes[modes[name]] = { name = name, place = place, final = name == "final" }
    end
    return modes[name]
  end)
  function observer.step()
    local file, line = core.caller()
    recorder.run = { [locate(file, { first = line, last = line })] = true }
    table.insert(description.steps, recorder:passages())
  end
  return observer
end

---The line where a machine's definition names a control state or a variable.
---@param path string
---@param line integer of the definition
---@param name string
---@param what "items"|"keys"
---@param command? function it stands before this, and a helper that makes machines may stand before several such names
---@return string
local function place_of(path, line, name, what, command)
  local text, about, best = texts[path], command and debug.getinfo(command, "S"), nil
  local last = about and about.source == "@" .. path and about.linedefined or 0
  for _, found in ipairs(text and text[what][name] or {}) do
    if found >= line and (not best or found <= last) then best = found end
  end
  return path .. ":" .. (best or line)
end

---Adds the modes and the commands, whose positions are their indices, and the assignments that their text has.
---@param recorder svl.Recorder
---@param program svl.Program
---@param record svl.Type
---@param path string
---@param line integer
local function describe_program(recorder, program, record, path, line)
  local modes, passages, counts = recorder.description.modes, recorder.description.passages, {}
  local firsts = {}
  for index = #program.commands, 1, -1 do firsts[program.homes[index] or 0] = program.commands[index] end
  for index, name in ipairs(program.states) do
    local place = place_of(path, line, name, "items", firsts[index])
    modes[index] = { name = name, place = place, final = program.final[name] }
  end
  modes[1] = modes[1] or { name = "running", place = path .. ":" .. line }

  for index, command in ipairs(program.commands) do
    local about = debug.getinfo(command, "S")
    local place = about.source:find("^@") and about.source:sub(2) .. ":" .. about.linedefined or path .. ":" .. line
    recorder:add({ kind = "command", place = place, mode = program.homes[index], intended = program.intended[index] })
    counts[place] = (counts[place] or 0) + 1
  end
  for index, command in ipairs(program.commands) do
    passages[index].name = counts[passages[index].place] > 1 and "number " .. index or nil
    local variables, file = parameter_of(command, 1)
    for _, span in ipairs(variables and variables.fields or {}) do
      local new = { kind = "assignment", name = "to " .. span.name, mode = program.homes[index], command = index }
      local passage = passages[recorder:locate(file, span, new)]
      passage.passive = passage.passive or record.parts[span.name] and record.parts[span.name].width == 0
      if passage.command ~= index then passage.mode, passage.command = nil, nil end
    end
  end
end

---Calls `on_write` with the name of each variable that the machine assigns.
---@param runner svl.Runner
---@param record svl.Type
---@param on_write fun(name: string)
local function watch_writes(runner, record, on_write)
  local owners, written = { #runner.store.row > record.width and "" or nil }, {}
  for _, name in ipairs(record.keys) do
    for _ = 1, record.parts[name].width do owners[#owners + 1] = name end
  end
  setmetatable(runner.store.written, {
    __index = written,
    __newindex = function(_, count, slot)
      written[count] = slot
      if owners[slot] ~= "" then on_write(owners[slot]) end
    end,
  })
end

---@param recorder svl.Recorder
---@param variables table as the commands see them
---@param passages table<string, integer> by name
local function watch_reads(recorder, variables, passages)
  local metatable = getmetatable(variables)
  local read, equal = metatable.__index, metatable.__eq
  function metatable.__index(whole, name)
    local value = read(whole, name)
    recorder.run[passages[name]] = true
    return value
  end
  function metatable.__eq(left, right)
    for _, passage in next, passages do recorder.run[passage] = true end
    return equal(left, right)
  end
end

---Makes the runner record the passages of each run.
---@param recorder svl.Recorder
---@param runner svl.Runner
---@param record svl.Type
---@param first function its first command
---@return function? note_step as from abstraction.apply
---@return function? absences
local function watch_machine(recorder, runner, record, first)
  local path, line = core.caller()
  local function on_write(variable)
    local name, file, at = "to " .. variable, core.caller()
    local index = recorder.located[("%s:%d %s"):format(file, at, name)]
    if not index and file == path and at == line then return end
    recorder.run[index or recorder:locate(file, { first = at, last = at }, { kind = "assignment", name = name })] = true
  end
  local note_step, absences
  if abstraction then
    note_step, absences = abstraction.apply(runner, record, on_write)
  else
    watch_writes(runner, record, on_write)
  end

  local variables, contain = {}, runner.wrap
  for _, name in ipairs(record.keys) do
    local place = place_of(path, line, name, "keys", first)
    variables[name] = recorder:add({ kind = "variable", name = name, place = place })
  end
  watch_reads(recorder, runner.variables, variables)
  function runner.wrap(command, index)
    local body = contain and contain(command, index) or command
    return function(given)
      recorder.run = { [index] = true }
      return body(given)
    end
  end
  return note_step, absences
end

---Explores a machine for an audit.
---@param runner svl.Runner
---@param record svl.Type
---@param program svl.Program
---@param explore fun(observer: svl.Observer?, around: function?): svl.Network
---@return svl.Network
function sources.machine(runner, record, program, explore)
  local recorder, positions = new_recorder(), {}
  local description = recorder.description
  describe_program(recorder, program, record, core.caller())
  for index, name in ipairs(program.states) do positions[name] = index end
  local note_step, absences = watch_machine(recorder, runner, record, program.commands[1])

  local loops, passive = {}, {}
  local function around(behaviour, state, step)
    local taken = {}
    behaviour(state, function(gate, ...)
      step(gate, ...)
      table.insert(description.steps, recorder:passages())
      if note_step then note_step(gate, (select(-1, ...))) end
      if support.peers then taken[#taken + 1] = support.peers.keep(description.steps[#description.steps], gate, ...) end
    end)
    for _, overlap in ipairs(runner.looks and support.peers.overlaps(taken) or {}) do
      step(overlap.gate, table.unpack(overlap.rest))
      table.insert(description.steps, overlap.passages)
    end
    for _, action in ipairs(loops) do
      step(table.unpack(table.move({ state }, 1, 1, #action + 1, { table.unpack(action) })))
      table.insert(description.steps, passive)
    end
  end

  if absences then
    explore(nil, around)
    loops, description.steps = absences(), {}
    description.abstract, runner.guarded = true, #loops > 0
    passive[1] = recorder:add({ kind = "command", passive = true })
  end
  return explore(recorder:observer(runner.is_final, function(state) return positions[state[1]] or 1 end), around)
end

---@param name string of a parameter that is being declared
function sources.parameter(name)
  declarations[name] = declarations[name] or {}
  table.insert(declarations[name], support.place())
end

---Runs a model for an audit.
---@param chunk function
---@param wanted "none"|"variables"|"guards" the abstraction
---@param run fun(chunk: function): svl.Network
---@return svl.Network
function sources.run(chunk, wanted, run)
  local source = debug.getinfo(chunk, "S").source
  local text = read_text(source:sub(2))
  support.audit, texts[source:sub(2)] = sources, text
  if wanted ~= "none" then
    if not text then support.fail("an abstraction needs the model in a file that can be read twice") end
    abstraction = require("svl.abstraction")
    abstraction.start(wanted == "guards")
    sources.abstraction, chunk = abstraction, assert(load(assert(text).rewritten, source, "t", _G))
  end

  local network = run(chunk)
  core.excuse(network, running)
  for _, call in ipairs(text and text.parameters or {}) do
    local place, places = source:sub(2) .. ":" .. call.line, declarations[call.name] or {}
    if #places == 1 and places[1] == place and not (call.holder and call.holder.mentioned) then
      core.unused_parameter(call.name, place)
    end
  end
  return abstraction and abstraction.finish(network) or network
end

return sources
