-- Splits the text of a model into Lua's tokens. Lua has compiled it before, so it has no mistakes.

---@class svl.Token
---@field kind string "<name>", "<string>", "<number>", "<end>", or else the text
---@field text string
---@field line integer
---@field before string the space and comments that precede it

local KEYWORDS = {}
for word in ([[and break do else elseif end false for function goto if in local nil not or repeat return then true
  until while ... .. == ~= <= >= << >> // ::]]):gmatch("%S+") do
  KEYWORDS[word] = true
end

---@param text string
---@param at integer
---@return integer? # the last position of the long bracket that starts there
local function long_end(text, at)
  local level = text:match("^%[(=*)%[", at)
  return level and select(2, text:find("]" .. level .. "]", at, true))
end

---@param text string
---@param at integer
---@return integer # the next position that is in no space or comment
local function skip(text, at)
  at = text:match("^%s*()", at)
  while text:find("^%-%-", at) do
    at = text:match("^%s*()", (long_end(text, at + 2) or text:find("\n", at) or #text) + 1)
  end
  return at
end

---@param text string
---@param at integer
---@return integer last
---@return string? kind
local function scan(text, at)
  local word = text:match("^[%a_][%w_]*", at)
  if word then return at + #word - 1, not KEYWORDS[word] and "<name>" or nil end
  if text:find("^%.?%d", at) then
    local exponent, last = text:find("^0[xX]", at) and "^[pP][+-]" or "^[eE][+-]", at
    while text:find("^[%w.]", last + 1) or text:find(exponent, last) do last = last + 1 end
    return last, "<number>"
  end

  local quote, long = text:match("^['\"]", at), long_end(text, at)
  if long then return long, "<string>" end
  if quote then
    repeat at = at + (text:sub(at, at) == "\\" and 2 or 1) until text:sub(at, at) == quote or at > #text
    return at, "<string>"
  end
  return at + (text:find("^%.%.%.", at) and 2 or KEYWORDS[text:sub(at, at + 1)] and 1 or 0), nil
end

---@param text string as core.source gives it
---@return svl.Token[]
return function(text)
  local tokens, at, line = {}, 1, 1
  repeat
    local first = skip(text, at)
    local last, kind = first, "<end>" ---@type integer, string?
    if first <= #text then last, kind = scan(text, first) end
    local token = { before = text:sub(at, first - 1), text = text:sub(first, last) }
    token.kind, token.line = kind or token.text, line + select(2, token.before:gsub("\n", ""))
    tokens[#tokens + 1], at, line = token, last + 1, token.line + select(2, token.text:gsub("\n", ""))
  until kind == "<end>"
  return tokens
end
