--- :DapNumbaView, a buffer that holds one page of an array and follows the stops.
local dap = require("dap")
local keys = require("dap-numba.keys")
local page = require("dap-numba.page")
local Slice = require("dap-numba.slice")

local namespace = vim.api.nvim_create_namespace("dap-numba")
local heading_lines = 2
-- These keep a page within the adapter's limit on one request.
local most_rows, most_columns = 256, 64

---@class dap-numba.View
---@field expression string
---@field buffer integer
---@field slice? dap-numba.Slice
---@field fold? integer[]
---@field source? { session: table, info: table } nil unless the array can be read
---@field shown? table the page's layout
local View = {}
View.__index = View

---@type table<integer, dap-numba.View> by buffer
local views = {}

function View:write(lines)
  vim.bo[self.buffer].modifiable = true
  vim.api.nvim_buf_clear_namespace(self.buffer, namespace, 0, -1)
  vim.api.nvim_buf_set_lines(self.buffer, 0, -1, false, lines)
  vim.bo[self.buffer].modifiable = false
end

function View:explain(text)
  self.shown = nil
  self:write(vim.split(self.expression .. ": " .. text, "\n"))
end

function View:highlight(group, line, first, last)
  vim.api.nvim_buf_set_extmark(self.buffer, namespace, line, first, { end_col = last, hl_group = group })
end

--- Drops the reply if another request has been made since.
function View:request(session, command, arguments, use)
  local ticket = {}
  self.ticket = ticket
  session:request("dap-numba/" .. command, arguments, function(failure, body)
    if self.ticket ~= ticket or not views[self.buffer] then
      return
    elseif failure then
      self:explain(failure.message)
    else
      use(body)
    end
  end)
end

function View:read(command, arguments, use)
  arguments.variablesReference = self.source.info.variablesReference
  self:request(self.source.session, command, arguments, use)
end

--- The fields of records are a further axis, the last.
local function shape_of(info)
  return vim.list_extend(vim.list_slice(info.shape), { info.fields and #info.fields })
end

local function field_names(info)
  return info.fields and vim.tbl_map(function(field)
    return vim.fn.strtrans(field.name)
  end, info.fields)
end

--- Evaluates the expression again, in the selected frame.
---@param cursor? integer[] a cell to go to
function View:refresh(cursor)
  local session = dap.session()
  self.source = nil
  if not (session and session.config.type == "dap-numba" and session.stopped_thread_id and session.current_frame) then
    return self:explain("waiting for a dap-numba session to stop")
  end
  self:request(
    session,
    "arrayInfo",
    { expression = self.expression, frameId = session.current_frame.id, fold = self.fold },
    function(info)
      if vim.list_contains(info.shape, 0) then
        return self:explain("the array has no elements")
      end
      self.source, self.slice = { session = session, info = info }, Slice.new(shape_of(info), self.slice)
      self.slice.corner = cursor and vim.list_slice(cursor) or self.slice.corner
      self:draw({ cursor = cursor })
    end
  )
end

function View:mark_stale(reason)
  self.source, self.ticket = nil, nil
  local note = { id = 1e6, virt_text = { { reason .. " ", "WarningMsg" } }, virt_text_pos = "inline" }
  vim.api.nvim_buf_set_extmark(self.buffer, namespace, 0, 0, note)
end

--- Reads the page at the slice's corner or, going left, the one that ends with a column.
---@param options? { last_column?: integer, cursor?: integer[] }
function View:draw(options)
  options = options or {}
  local window, slice = vim.fn.bufwinid(self.buffer), self.slice
  if window == -1 or not self.source then
    return
  end
  local rows = math.min(math.max(vim.fn.winheight(window) - heading_lines, 1), most_rows)
  slice:set(slice.row_axis, math.min(slice:get(slice.row_axis), slice:length(slice.row_axis) - rows))
  local left, columns = slice:get(slice.column_axis), most_columns
  if options.last_column then
    left = math.max(options.last_column + 1 - most_columns, 0)
    columns = options.last_column + 1 - left
  end
  local selection, names = slice:selection(left, rows, columns), field_names(self.source.info)
  selection.fold, selection.fields = self.fold, names ~= nil
  self:read("arrayCells", selection, function(body)
    local block = { cells = body.cells, top = slice:get(slice.row_axis), left = left, names = names }
    block.rows, block.columns, block.has_columns = body.shape[1] or 1, body.shape[2] or 1, slice.column_axis ~= nil
    self.shown = page.lay_out(block, vim.fn.winwidth(window), options.last_column ~= nil)
    self.shown.rows = block.rows
    slice:set(slice.column_axis, self.shown.left)
    self:paint(window, options.cursor)
  end)
end

function View:paint(window, cursor)
  local shown, info = self.shown, self.source.info
  local part = self.slice:describe(shown.rows, shown.columns)
  local items = info.dtype or info.fields and "records" or ""
  local title = ("%s  %s  of %s[%s]"):format(self.expression, part, items, table.concat(info.shape, ", "))
  self:write(vim.list_extend({ title .. "  (g? for keys)" }, shown.lines))
  self:highlight("Title", 0, 0, #title)
  self:highlight("Comment", 0, #title, #title + #"  (g? for keys)")
  self:highlight("LineNr", 1, 0, #shown.lines[1])
  for line = heading_lines, #shown.lines do
    self:highlight("LineNr", line, 0, shown.margin)
  end
  for _, place in ipairs(shown.places) do
    local first = place.last - #place.text
    local field = info.fields and info.fields[place.column + 1]
    if (field or info).dtype and (place.text:find("nan") or place.text:find("inf")) then
      self:highlight("ErrorMsg", place.line + 1, first, place.last)
    end
    if cursor and vim.deep_equal(cursor, self.slice:index_of(place.row, place.column)) then
      vim.api.nvim_win_set_cursor(window, { place.line + heading_lines, first })
    end
  end
end

--- Gives the indexes of the cell under the cursor, or nil if that is on a heading.
function View:cursor()
  local line, byte = unpack(vim.api.nvim_win_get_cursor(0))
  for _, place in ipairs(self.shown.places) do
    if place.line + heading_lines == line and byte < place.last then
      return self.slice:index_of(place.row, place.column)
    end
  end
end

local function for_each_view(act)
  return function(session, ...)
    for _, view in pairs(views) do
      if session.config.type == "dap-numba" then
        act(view, ...)
      end
    end
  end
end

-- nvim-dap asks for scopes at each stop, and for each frame that is selected.
for _, request in ipairs({ "scopes", "setExpression", "setVariable" }) do
  dap.listeners.after[request]["dap-numba"] = for_each_view(function(view)
    view:refresh()
  end)
end
dap.listeners.after.evaluate["dap-numba"] = for_each_view(function(view, _, _, arguments)
  if arguments.context == "repl" then
    view:refresh()
  end
end)
for _, request in ipairs({ "continue", "next", "stepIn", "stepOut" }) do
  dap.listeners.before[request]["dap-numba"] = for_each_view(function(view, failure)
    if not failure then
      view:mark_stale("(running)")
    end
  end)
end
for _, ending in ipairs({ "event_terminated", "disconnect" }) do
  dap.listeners.before[ending]["dap-numba"] = for_each_view(function(view)
    view:mark_stale("(ended)")
  end)
end

vim.api.nvim_create_autocmd({ "WinResized", "BufWinEnter" }, {
  group = vim.api.nvim_create_augroup("dap-numba", {}),
  callback = function()
    for _, view in pairs(views) do
      view:draw()
    end
  end,
})

local M = {}

---@param modifiers? table those of the command, such as :vertical
function M.open(expression, modifiers)
  vim.cmd.new({ mods = modifiers })
  local buffer = vim.api.nvim_get_current_buf()
  -- The buffer holds the debuggee's text, which must not be taken for a modeline.
  local options = { buftype = "nofile", bufhidden = "wipe", swapfile = false, buflisted = false, modeline = false }
  for name, value in pairs(vim.tbl_extend("error", options, { undolevels = -1, filetype = "dap-numba-view" })) do
    vim.bo[buffer][name] = value
  end
  vim.cmd("setlocal nowrap nonumber norelativenumber nolist nospell signcolumn=no foldcolumn=0")
  vim.api.nvim_buf_set_name(buffer, ("dap-numba://%d/%s"):format(buffer, expression))
  local view = setmetatable({ expression = expression, buffer = buffer }, View)
  views[buffer] = view
  vim.api.nvim_create_autocmd("BufWipeout", {
    buffer = buffer,
    callback = function()
      views[buffer] = nil
    end,
  })
  keys.bind(view)
  view:refresh()
end

return M
