-- A configuration in the manner of nvim-dap's example for debugpy, with child processes and :DapTerminate.
local dap = require("dap")
local await = dofile("driver.lua").await

local notices = {}
vim.notify = function(text)
  table.insert(notices, text)
end
require("dap-numba").setup({ python = "/no/such/python" })
vim.fn.writefile({ "GREETING=pa$WORD" }, ".env")

vim.cmd.edit("habits.py")
local buffer = vim.api.nvim_get_current_buf()
vim.fn.search("@square")
dap.set_breakpoint("misspelt > 0")
local signs = {}
dap.listeners.after.setBreakpoints.test = function()
  signs[vim.fn.sign_getplaced(buffer, { group = "dap_breakpoints" })[1].signs[1].name] = true
end

dap.run({
  type = "dap-numba",
  request = "launch",
  name = "Mine",
  program = "${file}",
  pythonPath = function()
    return vim.env.PYTHON
  end,
  env = {},
  args = "'a b' c",
  subProcess = true,
  django = true,
})

local function stopped_children()
  local _, root = next(dap.sessions())
  return vim.tbl_filter(function(child)
    return child.stopped_thread_id and child.current_frame
  end, vim.tbl_values(root and root.children or {}))
end
await("two stopped children", function()
  return #stopped_children() == 2
end)
assert(vim.deep_equal(signs, { DapBreakpointCondition = true }), vim.inspect(signs))
local said = table.concat(notices, "\n")
assert(said:find('"django" is ignored') and said:find('"misspelt > 0" cannot be evaluated'), said)

local first = dap.session()
dap.continue()
await("the focus on the second", function()
  return dap.session() ~= first and dap.session().stopped_thread_id ~= nil
end)
dap.continue()
await("the result", function()
  return vim.fn.getfsize("result") > 0
end)
assert(vim.fn.readfile("result")[1] == "[4, 9] pa$WORD ['a b', 'c']", vim.fn.readfile("result")[1])

await("the children's end", function()
  return not dap.session().closed and dap.session().parent == nil and next(dap.session().children) == nil
end)
dap.terminate()
await("the program's cleaning up", function()
  return vim.fn.filereadable("cleaned") == 1
end)
