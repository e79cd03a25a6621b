-- :DapNumbaCheck stops at a fault that no breakpoint points to.
local dap = require("dap")
local await = dofile("driver.lua").await

require("dap-numba").setup({ python = vim.env.PYTHON })
vim.fn.writefile({
  "import numba",
  "@numba.njit",
  "def square(n):",
  "    return n * n",
  "square(2**40)",
}, "square.py")
vim.cmd.edit("square.py")
vim.cmd("DapNumbaCheck default overflow")
await("a stop", function()
  return dap.session() ~= nil and dap.session().current_frame ~= nil
end)
assert(dap.session().current_frame.line == 4, vim.inspect(dap.session().current_frame))
dap.continue()
await("the end", function()
  return dap.session() == nil
end)
