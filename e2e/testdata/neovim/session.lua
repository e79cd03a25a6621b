-- Drives nvim-dap and the plugin with the keys that a user would press.
local dap = require("dap")

local driver = dofile("driver.lua")
local await, await_text, await_word, press = driver.await, driver.await_text, driver.await_word, driver.press

-- The user's own configuration stays, however often setup runs.
dap.configurations.python = { { type = "other", request = "launch", name = "Mine" } }
require("dap-numba").setup()
local offered = #dap.configurations.python
require("dap-numba").setup({ python = vim.env.PYTHON })
assert(#dap.configurations.python == offered and dap.configurations.python[1].name == "Mine", "the list changed")

vim.cmd.edit("main.py")
for _, marker in ipairs({ "@first", "@second" }) do
  vim.fn.search(marker)
  dap.toggle_breakpoint()
end
vim.ui.select = function(configurations, _, choose)
  choose(vim.iter(configurations):find(function(configuration)
    return configuration.name == "Numba/OpenCL: current file"
  end))
end
dap.continue()
await("a stop", function()
  return vim.tbl_get(dap.session() or {}, "current_frame", "scopes", 1, "variables") ~= nil
end)
local expected = vim.json.decode(table.concat(vim.fn.readfile("expected.json")))

-- The tree reaches the last element through ranges, each of them short.
local widgets = require("dap.ui.widgets")
local _, window = widgets.sidebar(widgets.scopes).open()
vim.api.nvim_set_current_win(window)
for _, row in ipairs({ "million:", "[0990000:1000000]", "[0999900:1000000]" }) do
  await_text(row)
  vim.fn.search("\\V" .. row)
  press("<CR>")
end
await_text("[999999]: " .. expected.last)
assert(vim.fn.line("$") < 400, "the tree is too long")
vim.cmd.close()

-- A completion replaces the word that is being typed, and nothing before it.
local completed
local complete = vim.fn.complete
vim.fn.complete = function(column, items)
  completed = { column = column, word = items[1].word }
end
local _, repl = dap.repl.open()
vim.api.nvim_set_current_win(repl)
vim.api.nvim_set_current_line("dap> 'é' + cub ")
press("$")
require("dap.repl").omnifunc(1, "")
await("a completion", function()
  return completed ~= nil
end)
assert(vim.deep_equal(completed, { column = #"dap> 'é' + " + 1, word = "cube" }), vim.inspect(completed))
vim.fn.complete = complete
dap.repl.close()

vim.cmd("DapNumbaView cube")
await_text("of float64[3, 200, 300]")
press("go(0, 100, -100)<CR>")
await_word(expected.inner)
press("]]")
await_text("cube  [1, 100:")
press("G")
await_word(expected.corner)
press("]n")
await_word("nan")
await_text("cube  [2, 150:")
press("q")

vim.cmd("DapNumbaView people")
await_text("   id        mass\n0   1         0.5\n1  22  " .. expected.mass)
press("q")

-- A search reaches what the rows leave out.
vim.cmd("DapNumbaView ragged")
await_text("of float64[103]")
press("gw10<CR>")
await_text("of float64[10, 10]")
press("]n")
await_word("inf")
press("]n")
await_word("nan")
await_text("of float64[103]")
press("q")

vim.cmd("DapNumbaView million")
await_text("million  [0:")
local rows = vim.fn.line("$") - 2
press("<C-f>")
await_text(("million  [%d:%d]"):format(rows, 2 * rows))
press("G")
await_word(expected.last)
local view = vim.api.nvim_get_current_buf()
dap.continue()
await("the next stop's value", function()
  return vim.endswith(vim.api.nvim_buf_get_lines(view, -2, -1, true)[1], " " .. expected.shifted)
end)

dap.continue()
await("the end", function()
  return dap.session() == nil
end)
