-- Runs each row of the table in hone-svl(7), whose path is the argument, in a folder that lua-svl.sh has filled.
local B, C = svl.load("b.aut"), svl.load("c.aut")

local function exp(text)
  local file <close> = assert(io.open("row.exp", "w"))
  file:write((text:gsub("%f[%w][BC]%f[%W]", { B = '"b.aut"', C = '"c.aut"' }))):flush()
  return svl.load("row.exp")
end

-- Most rows are EXP too, once they are closed, and must give the graph that the EXP reader does.
local function as_exp(row, result)
  local keyword = row:match("hide") or row:match("cut") or row:match("rename") or row:match("prio") or row:match("par")
  return result:equals(exp(keyword and row .. " end " .. keyword or row), "strong", { as_is = true })
end

local function sized(states)
  return function(_, result) return result:components()[1].states == states and result:equals(B, "branching") end
end

local function gives(value)
  return function(_, result) return result == value end
end

local function writes(path, pattern)
  return function() return assert(io.open(path)):read("a"):find(pattern) end
end

local scope = setmetatable({ B = B, C = C }, { __index = _G })
local wanted = {
  ['"b.aut"'] = sized(4),
  ['"x.aut" = B'] = writes("x.aut", "b !2"),
  ["generation of B"] = sized(4),
  ["reduction of B"] = sized(3),
  ["branching reduction of B"] = sized(2),
  ["partial reduction of B"] = sized(3),
  ["root reduction of B"] = sized(3),
  ["leaf branching reduction of B"] = sized(2),
  ["root leaf reduction of B"] = sized(3),
  ["node reduction of B"] = sized(3),
  ["smart reduction of B"] = sized(3),
  ["branching comparison B == C"] = gives(false),
  ["observational reduction of B"] = function(_, result) return result:size() == 2 and result:equals(B, "weak") end,
  ["tau*.a reduction of B"] = function(_, result) return result:size() == 2 and result:equals(B, "tau-star") end,
  ["weak trace comparison B == C"] = gives(false),
  ["safety comparison B <= C"] = gives(false),
  ["trace comparison B >= C"] = gives(false),
  ["deadlock of B"] = gives(false),
  ["livelock of B"] = gives(false),
  ['"d.seq" = deadlock of C'] = writes("d.seq", '"c"\n<deadlock>'),
  ["B |= < a > true"] = gives(true),
  ['verify "p.mcl" in B'] = gives(true),
  ['property P "text" is ...'] = gives(true),
  ["deadlock of B; expected FALSE"] = gives(true),
  ["property P (X) is ..."] = function() return type(scope.P) == "function" end,
  ["check P (a)"] = gives(true),
  ["deadlock of C; result V"] = function() return scope.V == true end,
  ["% touch done"] = writes("done", "^$"),
  ["% N=${N:-3}"] = function() return scope.N == 3 end,
}

local page = assert(io.open(arg[1])):read("a")
local rows = page:match("\nSVL +svl%-lua\n(.-\n)%.Ed"):gsub("\n +", " ")
for line in rows:gmatch("[^\n]+") do
  local row, code = line:sub(1, 30):match("^(.-) *$"), line:sub(31)
  code = code:gsub(" %.%.%. ", ' return B:satisfies("<" .. (X or "a") .. ">true") ')
  if row:find("expected") then code = ("svl.property('E', function() %s end)"):format(code) end
  local chunk = load("return " .. code, row, "t", scope) or assert(load(code, row, "t", scope))
  assert((wanted[row] or as_exp)(row, (chunk())), row)
  wanted[row] = nil
end
assert(next(wanted) == nil, next(wanted))
