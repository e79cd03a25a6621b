-- The help and the health check, which must work without nvim-dap.
local ok, problem = pcall(require("dap-numba").setup)
assert(not ok and problem:find("needs nvim-dap", 1, true), problem)

vim.cmd.helptags("plugin/doc")
vim.cmd.help("dap-numba-keys")
assert(vim.api.nvim_get_current_line():find("*dap-numba-keys*", 1, true))

require("dap-numba").options.python = "/nowhere/python"
vim.cmd.checkhealth("dap-numba")
local report = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")
for _, wanted in ipairs({
  "ERROR nvim%-dap is missing",
  "OK ptrace",
  "ERROR Python: .*/nowhere/python",
  "Activate your environment, or name its interpreter with the option `python` of setup",
}) do
  assert(report:find(wanted), wanted .. " is not in\n" .. report)
end
