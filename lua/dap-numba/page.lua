--- Lays a block of cells out as lines of text.
local M = {}

local gap = 2

local function whole(number)
  return ("%d"):format(number)
end

local function pad(text, width)
  return (" "):rep(width - vim.api.nvim_strwidth(text)) .. text
end

---@class dap-numba.Block
---@field cells string[] row by row
---@field top integer
---@field left integer
---@field rows integer
---@field columns integer
---@field has_columns boolean false for an array of one axis
---@field names? string[] of all the columns, if they are the fields of records

local function heading(block, column)
  if block.names then
    return block.names[column + 1]
  end
  return block.has_columns and whole(column) or ""
end

--- Keeps the whole columns that fit, from the left of the block or from its right.
local function fitting_columns(block, room, from_right)
  local kept = {}
  for step = 0, block.columns - 1 do
    local column = from_right and block.columns - 1 - step or step
    local width = vim.api.nvim_strwidth(heading(block, block.left + column))
    for row = 0, block.rows - 1 do
      width = math.max(width, vim.api.nvim_strwidth(block.cells[row * block.columns + column + 1]))
    end
    room = room - width - gap
    if room < 0 and #kept > 0 then
      break
    end
    table.insert(kept, from_right and 1 or #kept + 1, { number = block.left + column, width = width + gap })
  end
  return kept
end

--- The first line heads the columns. Each place says where a cell's text is, in bytes.
---@param block dap-numba.Block
---@return { lines: string[], places: table[], left: integer, columns: integer, margin: integer }
function M.lay_out(block, width, from_right)
  local margin = #whole(block.top + block.rows - 1)
  local columns = fitting_columns(block, width - margin, from_right)
  local lines, places = { pad("", margin) }, {}
  for _, column in ipairs(columns) do
    lines[1] = lines[1] .. pad(heading(block, column.number), column.width)
  end
  for row = 0, block.rows - 1 do
    local line = pad(whole(block.top + row), margin)
    for _, column in ipairs(columns) do
      local text = block.cells[row * block.columns + column.number - block.left + 1]
      line = line .. pad(text, column.width)
      table.insert(places, { row = block.top + row, column = column.number, text = text, line = #lines, last = #line })
    end
    table.insert(lines, line)
  end
  return { lines = lines, places = places, left = columns[1].number, columns = #columns, margin = margin }
end

return M
