--- Registers dap-numba with nvim-dap. See :help dap-numba.
local M = {}

---@class dap-numba.Options
---@field command? string the adapter's executable
---@field python? string the interpreter, for configurations that name none
---@field launch? table launch keys to add to the bundled configurations

---@type dap-numba.Options
M.options = {}

--- Looks on PATH, and then beside the plugin, where `make build` or the archive puts it.
---@return string
function M.command()
  if M.options.command then
    return vim.fs.normalize(M.options.command)
  end
  local root = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h")
  for _, candidate in ipairs({ "dap-numba", root .. "/bin/dap-numba", root .. "/dap-numba" }) do
    if vim.fn.executable(candidate) == 1 then
      return candidate
    end
  end
  return "dap-numba"
end

local function defaults_for(configuration)
  local defaults = {}
  if configuration.request ~= "launch" then
    return defaults
  end
  if M.options.python and not configuration.pythonPath then
    defaults.python = vim.fs.normalize(M.options.python)
  end
  local env_file = vim.fs.joinpath(vim.fn.getcwd(), ".env")
  if vim.fn.getftype(vim.fn.resolve(env_file)) == "file" then
    defaults.envFile = env_file
  end
  return defaults
end

---@param options? dap-numba.Options
function M.setup(options)
  local found, dap = pcall(require, "dap")
  if not found then
    error("dap-numba needs nvim-dap: install mfussenegger/nvim-dap", 0)
  end
  M.options = options or {}
  dap.adapters["dap-numba"] = {
    type = "executable",
    command = M.command(),
    -- A launch waits for the terminal's shell, and an attach for the program's libraries to be read.
    options = { initialize_timeout_sec = 30 },
    enrich_config = function(configuration, run)
      run(vim.tbl_extend("keep", configuration, defaults_for(configuration)))
    end,
  }
  require("dap-numba.configurations").register(dap.configurations, M.options.launch or {})
  require("dap-numba.sessions").register()
  vim.api.nvim_create_user_command("DapNumbaView", function(command)
    require("dap-numba.view").open(command.args ~= "" and command.args or vim.fn.expand("<cexpr>"), command.smods)
  end, { nargs = "?", desc = "Show an array or a buffer of the stopped program" })
  vim.api.nvim_create_user_command("DapNumbaCheck", function(command)
    dap.run(require("dap-numba.configurations").checking(command.fargs, M.options.launch or {}))
  end, { nargs = "*", desc = "Run the current file, and stop at races, overruns and other faults" })
end

return M
