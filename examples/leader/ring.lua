-- Leader election in a one-way ring, after Chang and Roberts. Each station sends on the largest identity that it knows.
-- The one whose own identity comes back has won, and sends the news round.

local stations = svl.parameter("stations", 5)
local seed = svl.parameter("seed", 1) -- decides the order of the identities in the ring
local filter = svl.parameter("filter", true) -- false seeds a bug: smaller identities are sent on too

local Identity = svl.range(1, stations)
local Message = svl.record({ id = Identity, won = svl.boolean })
local elected, learn = svl.action("elected", Identity), svl.action("learn", Identity, Identity)

math.randomseed(seed)
local ring, links = {}, {}
for id = 1, stations do
  table.insert(ring, math.random(id), id)
  links[id] = svl.channel("to" .. id, Message)
end

local function station(place)
  local me = ring[place]
  local input, output = links[me], links[ring[place % stations + 1]]

  return svl.machine("station" .. me, { best = Identity:init(me), unsent = true }, {
    "electing",
    function(s)
      if s.unsent then output:send({ id = s.best, won = false }); s.unsent = false end
    end,
    function(s)
      local message = input:receive()
      if message.won then
        learn(me, message.id)
        output:send(message)
        return "finished"
      elseif message.id == me then
        elected(me)
        output:send({ id = me, won = true })
        return "leading"
      elseif message.id > s.best or not filter then
        s.best, s.unsent = message.id, true
      end
    end,
    "leading",
    function()
      local message = input:receive()
      if message.won then learn(me, message.id); return "finished" end
    end,
    svl.final("finished"),
  })
end

return svl.par({ svl.instances(stations, station), links })
