-- Finds a counter without bound in a process that has grown large.
--
-- A number that has moved far from its initial value is driven on, by the steps that move it most. If it never stops,
-- the state is carried ahead along its course: to each large number that the behaviour knows, and beyond the size of
-- any graph. Only a counter that goes on from all of those is reported, so a large bound is no fault.
local core = require("svl.core")

local FAR = 16 -- from the initial value
local LEGS = 8
local SHORT_LEG, LONG_LEG = 50, 1 << 17 -- in new records
local PATIENCE = 1000 -- steps without one
local BEYOND = 1 << 40
local RUN_UP = 4 -- strides before a number that may be a bound
local MOST_OBJECTS, MOST_BOUNDS = 10000, 1000

---@class svl.Counter
---@field name string
---@field keys any[] that lead to it in a state
---@field sign? integer of its direction
---@field behaviour? svl.Behaviour
---@field place? string of the step that last moved it

---@param value any
---@return any
local function copy(value)
  local result = {}
  for key, field in next, value do result[key] = type(field) == "table" and copy(field) or field end
  return result
end

---@param state any
---@param keys any[]
---@return number?
local function get(state, keys)
  for index = 1, #keys do state = type(state) == "table" and state[keys[index]] end
  return type(state) == "number" and state or nil
end

---@param state table
---@param keys any[] that lead to it
---@param name string
---@param found svl.Counter[]
---@return svl.Counter[] # a name and keys for each number in it
local function numbers_in(state, keys, name, found)
  for key, value in next, state do
    local path = type(key) ~= "string" and ("%s[%s]"):format(name, key) or name == "" and key or name .. "." .. key
    local longer = { table.unpack(keys) }
    longer[#longer + 1] = key
    if type(value) == "number" then found[#found + 1] = { name = path, keys = longer } end
    if type(value) == "table" then numbers_in(value, longer, path, found) end
  end
  return found
end

---Walks on until the counter has set that many records.
---@param counter svl.Counter
---@param state table
---@param records integer
---@return table? # the state then, unless it stalls
local function climb(counter, state, records)
  local keys, sign, idle, dice = counter.keys, counter.sign, 0, 0
  local record, best, height, ties = sign * get(state, keys), nil, 0, 0

  local function step(...)
    local target = select(-1, ...)
    local value = sign * (get(target, keys) or -sign * math.huge)
    if best and value < height then return end
    ties, dice = best and value == height and ties + 1 or 1, dice * 6364136223846793005 + 1442695040888963407
    if (dice >> 33) % ties == 0 then best, height = copy(target), value end
    if records == 1 and value > record then counter.place = ("%s:%d"):format(core.caller()) end
  end

  while records > 0 do
    best = nil
    core.progress()
    if idle > PATIENCE or not pcall(counter.behaviour, state, step) or not best then return nil end
    state, idle = best, idle + 1
    if height > record then record, records, idle = height, records - 1, 0 end
  end
  return state
end

---Notes what a function may compute from the numbers among its upvalues.
---@param start function
---@param note fun(value: number)
local function combine_upvalues(start, note)
  local numbers = {}
  for index = 1, debug.getinfo(start, "u").nups do
    local _, value = debug.getupvalue(start, index)
    if type(value) == "number" then numbers[#numbers + 1] = value end
  end
  for _, left in ipairs(numbers) do
    note(2 ^ left)
    for _, right in ipairs(numbers) do
      for _, value in ipairs({ left + right, left - right, left * right, left * left * right }) do note(value) end
    end
  end
end

---The numbers past `least` in size that a function holds, in its code or through its upvalues, or may compute.
---@param start function
---@param least number
---@return number[]
local function known_numbers(start, least)
  local found, queue, seen = {}, { start }, { [start] = true, [_G] = true }
  local function note(value)
    local kind = type(value)
    if value ~= value or value == nil or seen[value] then return end
    seen[value] = true
    if kind == "number" and math.abs(value) > least and math.abs(value) < BEYOND then found[#found + 1] = value end
    if (kind == "table" or kind == "function") and #queue < MOST_OBJECTS then queue[#queue + 1] = value end
  end

  combine_upvalues(start, note)
  for _, object in ipairs(queue) do
    if type(object) == "table" then
      for _, value in next, object do note(value) end
    elseif debug.getinfo(object, "S").what ~= "C" then
      for index = 1, debug.getinfo(object, "u").nups do note((select(2, debug.getupvalue(object, index)))) end
      -- A constant is its type's tag and eight bytes. What only looks like one costs a trial, and no more.
      local code = string.dump(object, true) .. ("\0"):rep(8)
      for tag, at in code:gmatch("([\3\19])()") do note((string.unpack(tag == "\3" and "j" or "n", code, at))) end
    end
  end
  return found
end

---@class svl.Trend
---@field keys any[]
---@field last number
---@field gain number in a leg

---The numbers that moved one way in every leg.
---@param samples table[] the state after each
---@return svl.Trend[]
local function trends_of(samples)
  local trends = {}
  for _, number in ipairs(numbers_in(samples[LEGS], {}, "", {})) do
    local last, rises, falls = get(samples[LEGS], number.keys), 0, 0
    for leg = 2, LEGS do
      local before, after = get(samples[leg - 1], number.keys), get(samples[leg], number.keys)
      if before and after and after > before then rises = rises + 1 end
      if before and after and after < before then falls = falls + 1 end
    end
    if math.max(rises, falls) == LEGS - 1 then
      trends[#trends + 1] = { keys = number.keys, last = last, gain = last - get(samples[LEGS - 1], number.keys) }
    end
  end
  return trends
end

---@param state table
---@param trends svl.Trend[]
---@param records number that are skipped
---@param leg integer
---@return table
local function carried_ahead(state, trends, records, leg)
  local ahead = copy(state)
  for _, trend in ipairs(trends) do
    local holder, value = ahead, trend.last + math.floor(records) * (trend.gain / leg)
    for index = 1, #trend.keys - 1 do holder = holder[trend.keys[index]] end
    holder[trend.keys[#trend.keys]] = math.type(trend.last) == "integer" and math.floor(value) or value
  end
  return ahead
end

---@param counter svl.Counter
---@param state table
---@param leg integer
---@return number? # the value that it really reached, if nothing seems to stop it
local function runs_away(counter, state, leg)
  local samples = {}
  for index = 1, LEGS do
    samples[index] = climb(counter, copy(samples[index - 1] or state), leg)
    if not samples[index] then return nil end
  end

  local trends, distances = trends_of(samples), { BEYOND }
  for _, trend in ipairs(trends) do
    if trend.last * trend.gain < 0 then return nil end -- it counts down to zero
    for _, bound in ipairs(known_numbers(counter.behaviour, math.abs(trend.last))) do
      local records = (math.abs(bound) - math.abs(trend.last)) * leg / math.abs(trend.gain)
      distances[#distances + 1] = math.max(0, records - RUN_UP)
    end
  end
  if #distances > MOST_BOUNDS then return nil end
  for _, distance in ipairs(distances) do
    if not climb(counter, carried_ahead(samples[LEGS], trends, distance, leg), 2 * RUN_UP) then return nil end
  end
  return get(samples[LEGS], counter.keys)
end

---@param behaviour svl.Behaviour
---@param initial table
---@param state table one that it has reached
return function(behaviour, initial, state)
  local counters = numbers_in(state, {}, "", {})
  table.sort(counters, function(left, right) return left.name < right.name end)
  for _, counter in ipairs(counters) do
    local moved = get(state, counter.keys) - (get(initial, counter.keys) or 0)
    counter.sign, counter.behaviour = moved < 0 and -1 or 1, behaviour
    local reached = math.abs(moved) >= FAR and runs_away(counter, state, SHORT_LEG)
      and runs_away(counter, state, LONG_LEG)
    if reached then
      local fault = "%s: the variable %s is a counter without bound: it reaches %s, and goes on; "
        .. "if it has a bound, test that with %s, or give svl.process the field bounded = true"
      error(fault:format(counter.place, counter.name, reached, moved < 0 and ">" or "<"), 0)
    end
  end
end
