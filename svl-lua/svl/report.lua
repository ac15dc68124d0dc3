-- The report of a script: a line for each property, the closing summary and the exit status.
local core = require("svl.core")
local support = require("svl.support")

local report = {}

local NAME_WIDTH = 36
local EXIT_FAILED, EXIT_UNDECIDED = 1, 3

local counts = { passed = 0, failed = 0, unknown = 0 }

local closed = false -- the summary is printed, and no property came after it
local promises = {} ---@type { name: string, kept: boolean? }[]

-- The unknown answers that the script got and has not reported: `not` may have turned one into true.
local loose = 0

---What comes with an answer.
---@class svl.Remarks
---@field why? string lines on why it is bad news, or unknown
---@field bad? boolean the answer that is bad news: false, but true for a search such as that for a deadlock
---@field details? string how it was decided, for the property's line
---@field explanation? string lines that are shown whatever the verdict

-- An answer is a plain Boolean, so its trace waits here: that of the last one with bad news since the last property.
---@type { trace: string?, alone: boolean, place: string, found: boolean? }?
local refutation

-- And so does the last answer of any kind.
---@type { result: boolean?, remarks: svl.Remarks, alone: boolean, path: string, line: integer }?
local latest

---Notes an answer that goes to the script.
---@param result boolean?
---@param remarks? svl.Remarks
---@return boolean? # the same
function report.answer(result, remarks)
  remarks = remarks or {}
  local path, line = core.caller()
  local alone = not latest or latest.path ~= path or latest.line ~= line
  latest = { result = result, remarks = remarks, alone = alone, path = path, line = line }

  if result == nil then loose = loose + 1 end
  if result == (remarks.bad or false) then
    refutation = { trace = remarks.why, alone = not refutation, place = support.place(), found = result }
  elseif refutation then
    refutation.alone = false
  end
  return result
end

---@param result boolean?
---@param expect boolean?
---@return string? trace of why it fails, where that is clear: from the only answer since, or from one on the same line
local function trace_of(result, expect)
  if not refutation or report.meets(result, expect) ~= false or result and not refutation.found then return nil end
  return (refutation.alone or refutation.place == support.place()) and refutation.trace or nil
end

---Notes a result that comes back from the script. If the last question in the same call had no answer, then neither has
---the result, whatever `not` or `==` made of it.
---@param result boolean?
---@param expect boolean?
---@param returned? boolean the result is that of a function, which asked every question since the last claim
---@return boolean? result
---@return string? lines to show below it
---@return string? details
function report.claim(result, expect, returned)
  local path, line = core.caller()
  local last = latest
  local own = last and (returned or last.path == path and last.line >= line) and last
  if own and own.result == nil then result = nil end
  if result == nil and loose > 0 then loose = loose - 1 end

  local lines = trace_of(result, expect)
  if last and last.result == nil and result == nil then own, lines = last, last.remarks.why end
  refutation, latest = nil, nil
  if not (own and own.alone) then return result, lines, nil end
  return result, (own.remarks.explanation or "") .. (lines or ""), own.remarks.details
end

---Forgets the answers so far, which belong to no later property.
function report.forget()
  refutation, latest = nil, nil
end

---Whether a result is as expected, which is true unless stated; nil if it is unknown.
---@param result boolean?
---@param expect boolean?
---@return boolean?
function report.meets(result, expect)
  if result == nil then return nil end
  return result == (expect ~= false)
end

---@param result boolean?
---@param expect boolean?
---@return string
function report.verdict(result, expect)
  if result == nil then return "unknown" end
  if report.meets(result, expect) then return result and "true" or "false, as expected" end
  return expect == nil and tostring(result) or ("%s, expected %s"):format(result, expect)
end

---Prints a property's line, and counts it.
---@param name string
---@param met boolean? whether it passed
---@param verdict string
---@param details? string
function report.line(name, met, verdict, details)
  local count = met == nil and "unknown" or met and "passed" or "failed"
  counts[count] = counts[count] + 1
  closed = false

  local mark = met == nil and "????" or met and "PASS" or "FAIL"
  local padding = (" "):rep(NAME_WIDTH - (utf8.len(name) or #name))
  if details then verdict = ("%-18s  %s"):format(verdict, details) end
  io.stdout:write(mark, "  ", name, padding, "  ", verdict, "\n")
  io.stdout:flush()
end

---The same for a property that is one answer.
---@param name string
---@param result boolean?
---@param expect boolean?
---@param details? string
function report.add(name, result, expect, details)
  report.line(name, report.meets(result, expect), report.verdict(result, expect), details)
end

---Notes a property with parameters, so that the summary can warn if it was never checked.
---@param name string
---@return function # to call when it is
function report.promise(name)
  local promise = { name = name }
  promises[#promises + 1] = promise
  return function() promise.kept = true end
end

---Prints lines that belong to the last property.
---@param lines string?
function report.below(lines)
  if not lines then return end
  io.stdout:write((lines:gsub("[^\n]+", "    %0")))
  io.stdout:flush()
end

---@return integer # the exit status
function report.status()
  return counts.failed > 0 and EXIT_FAILED or counts.unknown + loose > 0 and EXIT_UNDECIDED or 0
end

---@return boolean # whether any property was reported
function report.has_lines()
  return counts.passed + counts.failed + counts.unknown > 0
end

---@return boolean # whether the summary is still due
function report.is_open()
  return not closed
end

---Prints the summary once, if there was any property.
---@return integer # the exit status
function report.close()
  if closed then return report.status() end
  closed = true
  for _, promise in ipairs(promises) do
    if not promise.kept then core.warn("the property " .. promise.name .. " has parameters, and is never checked") end
  end

  local total = counts.passed + counts.failed + counts.unknown
  if total > 0 then
    local unknown = counts.unknown > 0 and (", %d unknown"):format(counts.unknown) or ""
    local noun = total == 1 and "property" or "properties"
    io.stdout:write(("\n%d %s: %d passed, %d failed%s\n"):format(total, noun, counts.passed, counts.failed, unknown))
  end
  if loose > 0 then io.stdout:write(support.plural(loose, "unknown answer"), " outside the report\n") end

  local flushed, reason = io.stdout:flush()
  if not flushed then support.fail("cannot write the report: %s", reason) end
  return report.status()
end

return report
