-- function old(n) is gone
local M = {}
local function f_twice(n) return 2 * n end
function M.f_join(glue, ...)
  return table.concat({ ... }, glue)
end
function M:f_size() -- of the table
  return #self
end
M.f_even = function(n) return n % 2 == 0 end
M.f_join("", "a")
print(f_twice(4))
