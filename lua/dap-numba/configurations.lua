--- The launch and attach configurations that nvim-dap offers.
local M = {}

local function ask(prompt, completion)
  return function()
    local answer = vim.fn.input({ prompt = prompt, completion = completion })
    if answer == "" then
      return require("dap").ABORT
    end
    return completion and vim.fn.fnamemodify(answer, ":p") or answer
  end
end

local function ask_for_arguments()
  return require("dap.utils").splitstr(vim.fn.input({ prompt = "Arguments: ", completion = "file" }))
end

local function pick_process()
  return require("dap.utils").pick_process()
end

-- An IndexError would end the program at its first fault.
local check = { name = "check current file", program = "${file}", checks = { "default" }, boundsCheck = false }
local python = {
  { name = "current file", program = "${file}" },
  { name = "current file, with arguments", program = "${file}", args = ask_for_arguments },
  { name = "current file, compiled code only", program = "${file}", interpreted = false },
  { name = "current file, with child processes", program = "${file}", subProcess = true },
  check,
  { name = "module", module = ask("Module: ") },
}
local host = { { name = "host program", program = ask("Program: ", "file"), args = ask_for_arguments } }
local attach = {
  { name = "attach", request = "attach", processId = pick_process },
  { name = "core file", request = "attach", coreFile = ask("Core file: ", "file") },
}
local launches = { python = python, opencl = host, c = host, cpp = host }

local function complete(given, launch_keys)
  local defaults = { request = "launch", cwd = "${workspaceFolder}", console = "integratedTerminal" }
  local base = given.request == "attach" and {} or vim.tbl_extend("force", defaults, launch_keys)
  return vim.tbl_extend("force", base, given, { type = "dap-numba", name = "Numba/OpenCL: " .. given.name })
end

--- Gives the configuration that checks the current file.
---@param checks string[] none for the default ones
---@param launch_keys table
---@return table
function M.checking(checks, launch_keys)
  return complete(vim.tbl_extend("force", check, { checks = #checks > 0 and checks or nil }), launch_keys)
end

--- Adds ours after the user's own, or in place of those from an earlier call.
---@param configurations table<string, table[]> by filetype
---@param launch_keys table
function M.register(configurations, launch_keys)
  for filetype, own in pairs(launches) do
    local list = configurations[filetype] or {}
    for _, given in ipairs(vim.list_extend(vim.list_slice(own), attach)) do
      local configuration = complete(given, launch_keys)
      local place = vim.iter(ipairs(list)):find(function(_, other)
        return other.name == configuration.name
      end)
      list[place or #list + 1] = configuration
    end
    configurations[filetype] = list
  end
end

return M
