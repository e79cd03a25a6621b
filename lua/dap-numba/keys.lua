--- What the keys of an array's buffer do.
local M = {}

local function warn(text)
  vim.notify("dap-numba: " .. text, vim.log.levels.WARN)
end

local function page_down(direction)
  return function(view, slice)
    slice:set(slice.row_axis, slice:get(slice.row_axis) + direction * vim.v.count1 * view.shown.rows)
    view:draw()
  end
end

local function page_right(view, slice)
  local next_column = view.shown.left + view.shown.columns
  if next_column < slice:length(slice.column_axis) then
    slice:set(slice.column_axis, next_column)
    view:draw()
  end
end

local function page_left(view)
  if view.shown.left > 0 then
    view:draw({ last_column = view.shown.left - 1 })
  end
end

local function turn(direction)
  return function(view, slice)
    slice:turn(direction * vim.v.count1)
    view:draw()
  end
end

local function jump(view, index)
  view.slice.corner = vim.list_slice(index)
  view:draw({ cursor = index })
end

--- Takes indexes as the program has them. If the rows leave that element out, it gives them up.
local function jump_unfolded(view, index)
  local length = view.fold and view.fold[2]
  if not length then
    jump(view, index)
  elseif index[1] < length * view.slice:length(1) then
    jump(view, { math.floor(index[1] / length), index[1] % length, unpack(index, 2) })
  else
    view.fold, view.slice = nil, nil
    view:refresh(index)
  end
end

local function first_cell(view, slice)
  jump(view, slice:index_of(0, 0))
end

local function last_cell(view, slice)
  local row, column = slice:length(slice.row_axis) - 1, slice:length(slice.column_axis) - 1
  slice:set(slice.row_axis, row)
  view:draw({ last_column = column, cursor = slice:index_of(row, column) })
end

local function go_to(view)
  vim.ui.input({ prompt = "Indexes: " }, function(text)
    local index, problem = view.slice:parse(text or "")
    if index then
      jump(view, index)
    elseif text then
      warn(problem)
    end
  end)
end

local function next_nonfinite(view)
  if not view.source.info.dtype then
    return warn("the array's items are not numbers")
  end
  -- Unfolded, so that what follows the last whole row is searched too.
  local after = view:cursor()
  if after and view.fold then
    after = { after[1] * view.fold[2] + after[2], unpack(after, 3) }
  end
  view:read("arrayFind", { what = "nonfinite", after = after }, function(body)
    if body.index then
      jump_unfolded(view, body.index)
    else
      warn("there is no NaN or infinity")
    end
  end)
end

local function fold(view)
  vim.ui.input({ prompt = "Row length (empty for none): " }, function(text)
    local length = tonumber((text or ""):match("^%s*(%d+)%s*$") or "")
    if length or text == "" then
      view.fold, view.slice = length and { -1, length }, nil
      view:refresh()
    elseif text then
      warn(text .. " is not a length")
    end
  end)
end

--- These need a page to start from.
local moves = {
  ["<C-f>"] = { page_down(1), "Page down" },
  ["<PageDown>"] = { page_down(1), "Page down" },
  ["<C-b>"] = { page_down(-1), "Page up" },
  ["<PageUp>"] = { page_down(-1), "Page up" },
  L = { page_right, "Page right" },
  H = { page_left, "Page left" },
  gg = { first_cell, "First cell" },
  G = { last_cell, "Last cell" },
  ["]]"] = { turn(1), "Next slice" },
  ["[["] = { turn(-1), "Previous slice" },
  go = { go_to, "Go to indexes" },
  ["]n"] = { next_nonfinite, "Next NaN or infinity" },
}

---@param view dap-numba.View
function M.bind(view)
  local function map(key, action, description)
    vim.keymap.set("n", key, action, { buffer = view.buffer, desc = description })
  end
  for key, move in pairs(moves) do
    map(key, function()
      if view.source and view.shown then
        move[1](view, view.slice)
      else
        warn("the array cannot be read now")
      end
    end, move[2])
  end
  map("gw", function()
    fold(view)
  end, "Fold into rows")
  map("q", "<Cmd>bwipeout<CR>", "Close")
  map("g?", "<Cmd>help dap-numba-keys<CR>", "Help")
end

return M
