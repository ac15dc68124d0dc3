-- The audit, in scripts. Its answer is whether the design is clean.
local core = require("svl.core")
local new_evidence = require("svl.evidence")
local parameters = require("svl.parameters")
local report = require("svl.report")
local support = require("svl.support")

---@class svl
local svl = require("svl.init")

---@class svl.Network
local Network = require("svl.network")

---@class svl.AuditOptions
---@field method? "default"|"compositional"|"symbolic"|"flat"
---@field abstract? "none"|"variables"|"guards" for `svl.audit` only
---@field as_is? boolean audit the graph as it now is, even if it was reduced
---@field quiet? boolean seek no traces

---@class svl.Finding
---@field kind string as in lts-audit(1)
---@field component string? nil for the whole system
---@field subject string? the state, transition, command, label, variable or parameter
---@field place string? FILE:LINE
---@field text string
---@field cause svl.Finding? the first of its group; nil for that one
---@field possible boolean
---@field harmless boolean
---@field evidence svl.Evidence? a run to it

---@class svl.Findings
---@field [integer] svl.Finding group after group
---@field open string[] the questions that the budgets left undecided
---@field method string

local FEW_CAUSES = 10 -- that a script's report shows

---@param finding svl.Finding
---@return string
local function spell(finding)
  local marks = (finding.possible and " (possible)" or "") .. (finding.harmless and " (harmless)" or "")
  local where = (finding.component and " in " .. finding.component or "")
    .. (finding.place and " at " .. finding.place or "")
  local line = ("%s%s%s: %s"):format(finding.kind, marks, where, finding.text)
  return (line:gsub("%c", function(byte) return ("\\x%02x"):format(byte:byte()) end))
end

local FINDING = { __name = "finding", __tostring = spell }

local FINDINGS = {
  __name = "findings",
  __tostring = function(findings)
    local lines = {}
    for index, finding in ipairs(findings) do lines[index] = (finding.cause and "  " or "") .. spell(finding) end
    for _, question in ipairs(findings.open) do lines[#lines + 1] = "open: " .. question end
    return #lines > 0 and table.concat(lines, "\n") or "no findings"
  end,
}

---@param findings svl.Findings
---@return boolean? clean
local function answer(findings)
  local faults, causes, lines = 0, 0, {}
  for _, finding in ipairs(findings) do
    if not finding.harmless then faults = faults + 1 end
    if not finding.harmless and not finding.cause then
      causes = causes + 1
      if causes <= FEW_CAUSES then
        lines[causes] = ("  %s\n%s"):format(finding, finding.evidence and tostring(finding.evidence) .. "\n" or "")
      end
    end
  end
  if causes > FEW_CAUSES then lines[#lines + 1] = ("  and %d more\n"):format(causes - FEW_CAUSES) end
  for _, question in ipairs(findings.open) do core.warn("the audit leaves open: " .. question) end

  local clean = faults == 0 ---@type boolean?
  if clean and #findings.open > 0 then clean = nil end
  local details = faults == 0 and "no faults" or
    ("%s with %s"):format(support.plural(faults, "finding"), support.plural(causes, "cause"))
  if #findings.open > 0 then details = ("%s, %s open"):format(details, support.plural(#findings.open, "question")) end
  return report.answer(clean, { why = table.concat(lines), details = details })
end

---@param subject string|svl.Network
---@param arguments string[]
---@param options any
---@return boolean?
---@return svl.Findings
local function audit(subject, arguments, options)
  local known = { method = "string", as_is = "boolean", quiet = "boolean" }
  known.abstract = type(subject) == "string" and "string" or nil
  local network, findings = core.findings(subject, arguments, support.options(options, known))
  for index, finding in ipairs(findings) do
    finding.cause = finding.cause ~= index and findings[finding.cause] or nil
    finding.evidence = finding.handle and new_evidence(network, finding.handle, spell(finding))
    finding.handle = nil
    setmetatable(finding, FINDING)
  end
  return answer(setmetatable(findings, FINDINGS)), findings
end

---Audits a model in the terms of its text. The path is relative to the calling file's folder.
---@param path string
---@param values? table<string, boolean|number|string> the parameters of a Lua model
---@param options? svl.AuditOptions
---@return boolean? clean nil if nothing is found, but a question is open
---@return svl.Findings
function svl.audit(path, values, options)
  return audit(support.resolve(support.expect(path, "string", "the path")), parameters.spell(values or {}), options)
end

---Audits a network in terms of the states and transitions of its components.
---@param options? svl.AuditOptions
---@return boolean? clean nil if nothing is found, but a question is open
---@return svl.Findings
function Network:audit(options)
  return audit(support.expect(self, "network", "what to audit"), {}, options)
end

return true
