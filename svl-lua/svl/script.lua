-- The start and the end of a script, which has all of Lua.
local core = require("svl.core")
local parameters = require("svl.parameters")
local report = require("svl.report")
local support = require("svl.support")

---@class svl
local svl = require("svl.init")
require("svl.findings")
require("svl.obligations")
require("svl.properties")
require("svl.strategies")

local script = { arguments = {} }

---Prints the closing summary. svl-lua does so itself; in a stock Lua, end with `os.exit(svl.finish())`.
---@return integer # the exit status: 0 if all passed, 1 if a property failed, and otherwise 3
function svl.finish()
  local complaints = parameters.undeclared(script.arguments)
  if next(complaints) then support.fail("%s", complaints[support.keys(complaints)[1]]) end
  return report.close()
end

support.publish(svl)
support.publish(require("svl.questions"))

---@param arguments string[]
function script.start(arguments)
  script.arguments = arguments
  parameters.receive(arguments, false)
  _G.svl, package.loaded.svl = svl, svl
  _G.arg = table.move(arguments, 1, #arguments, 1, { [0] = core.caller() })
  package.path = support.resolve("?.lua") .. ";" .. package.path
end

script.finish = svl.finish

---@param chunk function the script's code
---@param arguments string[]
---@return integer # the exit status
function script.run(chunk, arguments)
  script.start(arguments)
  if core.is_network((chunk(table.unpack(arguments)))) then
    core.warn("the script returns a network, which nothing uses; a model is for lts-generate, lts-check or svl.load")
  end
  return script.finish()
end

return script
