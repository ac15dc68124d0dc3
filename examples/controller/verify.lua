#!/usr/bin/env svl-lua
-- Audits the washing machine: with each fault alone, with all of them, and repaired.

local method = svl.parameter("method", "default")

-- Each fault, and the component that the audit is to blame for it.
local faults = {
  { kind = "deadlock" },
  { kind = "livelock" },
  { kind = "local-deadlock", component = "dispenser" },
  { kind = "state-deadlock", component = "buzzer" },
  { kind = "conflict", component = "panel" },
  { kind = "unreachable-state", component = "display" },
  { kind = "unused-transition", component = "display" },
  { kind = "unused-assignment", component = "timer" },
  { kind = "unused-label", component = "pump" },
  { kind = "unused-variable", component = "program" },
  { kind = "unused-parameter" },
}

---@param fault string
---@return boolean? clean
---@return svl.Findings
local function audit(fault)
  return svl.audit("washer.lua", { fault = fault }, { method = method })
end

---@param findings svl.Findings
---@param fault { kind: string, component: string? }
---@return boolean
local function has(findings, fault)
  for _, finding in ipairs(findings) do
    if finding.kind == fault.kind and finding.component == fault.component then return true end
  end
  return false
end

print("Each fault alone is found, and all findings have one cause")
for _, fault in ipairs(faults) do
  local _, findings = audit(fault.kind)
  local causes = 0
  for _, finding in ipairs(findings) do causes = causes + (finding.cause and 0 or 1) end
  svl.property(fault.kind, has(findings, fault) and causes == 1, { comment = findings[1] and findings[1].text })
end

print("\nAll together, and none")
local _, findings = audit("all")
svl.property("every fault is found", function()
  for _, fault in ipairs(faults) do svl.expect(has(findings, fault)) end
end)
svl.property("the repaired design is clean", audit("none"))
