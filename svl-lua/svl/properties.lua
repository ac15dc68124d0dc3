-- Named properties, with parameters and expectations.
local core = require("svl.core")
local report = require("svl.report")
local support = require("svl.support")

---@class svl
local svl = require("svl.init")

---@class svl.PropertyOptions
---@field expect? boolean the answer that passes; true by default
---@field comment? string shown on the property's line

---@alias svl.Check { result: boolean?, expect: boolean?, trace: string?, details: string?, place: string }

---The checks of the property whose body is running.
---@type svl.Check[]?
local checks

---@param result any
---@param expect boolean?
---@param returned? boolean by the property's function
---@return svl.Check
local function new_check(result, expect, returned)
  support.expect(result, "boolean or nil", "the result of a property")
  local check = { expect = expect, place = support.place() }
  check.result, check.trace, check.details = report.claim(result, expect, returned)
  return check
end

local FOLLOWERS = { evidence = true, proof = true, findings = true }

---@param value any
---@return any # nil for what follows the answer of `deadlock`, `livelock`, `prove` or `audit`
local function unless_evidence(value)
  local metatable = type(value) == "table" and getmetatable(value)
  if metatable and FOLLOWERS[metatable.__name] then return nil end
  return value
end

---@param name string
---@param made svl.Check[]
---@param comment string?
---@return boolean?
local function conclude(name, made, comment)
  if #made == 1 then
    local details = comment and made[1].details and comment .. "; " .. made[1].details or comment or made[1].details
    report.add(name, made[1].result, made[1].expect, details)
    report.below(made[1].trace)
    return report.meets(made[1].result, made[1].expect)
  end

  local failed, unknown, lines = 0, 0, {}
  for _, check in ipairs(made) do
    local met = report.meets(check.result, check.expect)
    if met == nil then unknown = unknown + 1 elseif not met then failed = failed + 1 end
    if not met then
      lines[#lines + 1] = ("%s: %s%s\n%s"):format(check.place, report.verdict(check.result, check.expect),
        check.details and "  " .. check.details or "", check.trace or "")
    elseif check.trace then
      lines[#lines + 1] = check.trace
    end
  end

  local met, verdict = true, ("%d checks"):format(#made) ---@type boolean?, string
  if unknown > 0 then met, verdict = nil, ("unknown (%d/%d)"):format(unknown, #made) end
  if failed > 0 then met, verdict = false, ("failed (%d/%d)"):format(failed, #made) end
  report.line(name, met, verdict, comment)
  report.below(table.concat(lines))
  return met
end

---@param name string
---@param body function
---@param options svl.PropertyOptions
---@param ... any its arguments
---@return boolean?
local function run(name, body, options, ...)
  local outer, made = checks, {}
  local _ <close> = setmetatable({}, { __close = function() checks = outer end })
  checks = made
  report.forget()
  local results = table.pack(body(...))
  if results.n > 0 then
    made[#made + 1] = new_check(results[1], options.expect, true)
  elseif #made == 0 then
    support.fail("the property %s checks nothing: return an answer, or call svl.expect", name)
  elseif options.expect ~= nil then
    support.fail("the property %s returns no answer to expect: give each expectation to svl.expect", name)
  end
  return conclude(name, made, options.comment)
end

---One check of the property whose body is running.
---@param answer boolean? nil is unknown
---@param expected? boolean true by default
---@return boolean? # whether it is as expected; nil if it is unknown
function svl.expect(answer, expected)
  local made = checks or support.fail("svl.expect belongs in the function of an svl.property")
  expected = support.expect(unless_evidence(expected), "boolean or nil", "what is expected")
  local check = new_check(answer, expected)
  made[#made + 1] = check
  return report.meets(check.result, expected)
end

---Adds a property to the report, and so to the exit status. One that fails shows its trace.
---A function returns an answer or calls `svl.expect`. Without parameters it runs at once; with parameters it runs at
---each call of the function that this returns.
---@param name string
---@param answer boolean|function|nil nil is unknown
---@param options? svl.PropertyOptions
---@return any # whether it passed, or nil if that is unknown; or else the function that checks it
function svl.property(name, answer, options)
  support.expect(name, "string", "the name of a property")
  local checked = support.options(unless_evidence(options), { expect = "boolean", comment = "string" })
  if type(answer) ~= "function" then return conclude(name, { new_check(answer, checked.expect) }, checked.comment) end

  local shape = debug.getinfo(answer, "u")
  if shape.nparams == 0 and not shape.isvararg then return run(name, answer, checked) end

  local mark_checked = report.promise(name)
  return core.entry(function(...)
    local texts = {}
    for index = 1, select("#", ...) do texts[index] = tostring((select(index, ...))) end
    mark_checked()
    return run(("%s(%s)"):format(name, table.concat(texts, ", ")), answer, checked, ...)
  end)
end

return true
