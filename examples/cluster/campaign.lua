-- A campaign over the other examples, with a job for each combination of a model's parameters.

local most = svl.parameter("most", 5) -- philosophers, and stations

local sizes = {}
for size = 3, most do sizes[#sizes + 1] = size end

return {
  { name = "abp", model = "../abp/protocol.lua", properties = "../abp/protocol.props",
    parameters = { values = { 2, 4 } } },
  { name = "leader", model = "../leader/ring.lua", properties = "../leader/ring.props",
    parameters = { stations = sizes, seed = { 1, 2 } } },
  { name = "philosophers", model = "../philosophers/table.lua", formulas = { no_deadlock = "AG <true>true" },
    parameters = { n = sizes } },
}
