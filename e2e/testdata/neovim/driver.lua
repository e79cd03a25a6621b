--- What the tests share: keys, and waiting for their effects.
local M = {}

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")
end

function M.await(what, holds)
  -- The limit only ends a test that hangs.
  assert(vim.wait(120000, holds, 10), ("never came: %s, in\n%s"):format(what, text()))
end

function M.await_text(wanted)
  M.await(wanted, function()
    return text():find(wanted, 1, true) ~= nil
  end)
end

function M.await_word(wanted)
  M.await(wanted .. " under the cursor", function()
    return vim.fn.expand("<cWORD>") == wanted
  end)
end

function M.press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "mtx", false)
end

return M
