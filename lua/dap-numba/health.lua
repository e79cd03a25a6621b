--- :checkhealth dap-numba
local M = {}

local function check_registration()
  local found, dap = pcall(require, "dap")
  if not found then
    return vim.health.error("nvim-dap is missing", "Install mfussenegger/nvim-dap.")
  end
  local offered = vim.iter(dap.configurations.python or {}):any(function(configuration)
    return configuration.type == "dap-numba"
  end)
  if not dap.adapters["dap-numba"] then
    vim.health.error("The adapter is not registered", 'Call require("dap-numba").setup().')
  elseif not offered then
    vim.health.warn("No Python configuration uses it", "Call setup() after you assign dap.configurations.python.")
  else
    vim.health.ok("Registered with nvim-dap")
  end
end

--- The doctor writes a verdict and a subject, with any advice indented below.
local function findings_in(report)
  local findings = {}
  for line in vim.gsplit(report, "\n") do
    local verdict, subject, detail = line:match("^(%S+) +(%S+) +(.*)")
    local tell = ({ ok = vim.health.ok, absent = vim.health.warn, FAILED = vim.health.error })[verdict]
    if tell then
      table.insert(findings, { tell = tell, lines = { subject .. ": " .. detail } })
    elseif line:match("^ ") and #findings > 0 then
      table.insert(findings[#findings].lines, vim.trim(line))
    end
  end
  return findings
end

function M.check()
  local plugin = require("dap-numba")
  vim.health.start("The plugin")
  check_registration()
  local command = plugin.command()
  if vim.fn.executable(command) == 0 then
    local advice = "Run `make build` in the plugin's folder, put dap-numba on PATH, or give setup() its `command`."
    return vim.health.error(command .. " was not found", advice)
  end
  vim.health.ok("The adapter is " .. vim.fn.exepath(command))

  vim.health.start("dap-numba doctor")
  local python = plugin.options.python and { "--python", vim.fs.normalize(plugin.options.python) } or {}
  local options = { text = true, env = { DAP_NUMBA_EDITOR = "neovim" } }
  local result = vim.system(vim.list_extend({ command, "doctor" }, python), options):wait()
  local findings = findings_in(result.stdout)
  for _, finding in ipairs(findings) do
    finding.tell(table.concat(finding.lines, "\n"))
  end
  if #findings == 0 then
    return vim.health.error(vim.trim(result.stderr))
  end
  vim.health.info(vim.trim(result.stdout):match("[^\n]*$"))
end

return M
