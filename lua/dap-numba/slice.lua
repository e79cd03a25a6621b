--- Which part of an array is on show. The last two axes are the rows and the columns.
---@class dap-numba.Slice
---@field shape integer[]
---@field corner integer[] the indexes of the top left cell
---@field row_axis? integer counted from 1, as Lua does
---@field column_axis? integer
local Slice = {}
Slice.__index = Slice

--- Stays where an earlier slice was, as far as the shape allows.
---@param earlier? dap-numba.Slice
function Slice.new(shape, earlier)
  local rank = #shape
  local self = setmetatable({ shape = shape, corner = {} }, Slice)
  self.row_axis = rank > 0 and math.max(rank - 1, 1) or nil
  self.column_axis = rank > 1 and rank or nil
  for axis = 1, rank do
    self:set(axis, earlier and #earlier.shape == rank and earlier.corner[axis] or 0)
  end
  return self
end

--- An axis that the array lacks has one index, 0.
function Slice:length(axis)
  return self.shape[axis] or 1
end

function Slice:get(axis)
  return self.corner[axis] or 0
end

function Slice:set(axis, index)
  if self.shape[axis] then
    self.corner[axis] = math.max(math.min(index, self.shape[axis] - 1), 0)
  end
end

--- Steps through the planes in order, across all the leading axes.
function Slice:turn(planes)
  local position, count = 0, 1
  for axis = 1, #self.shape - 2 do
    position, count = position * self.shape[axis] + self.corner[axis], count * self.shape[axis]
  end
  position = math.max(math.min(position + planes, count - 1), 0)
  for axis = #self.shape - 2, 1, -1 do
    self.corner[axis], position = position % self.shape[axis], math.floor(position / self.shape[axis])
  end
end

--- Gives the indexes of a cell of this plane.
function Slice:index_of(row, column)
  local index = vim.list_slice(self.corner)
  if self.row_axis then
    index[self.row_axis] = row
  end
  if self.column_axis then
    index[self.column_axis] = column
  end
  return index
end

--- Gives the arguments that select a block.
function Slice:selection(left, rows, columns)
  local axes = {}
  for place, axis in ipairs({ self.row_axis, self.column_axis }) do
    axes[place] = { axis = axis - 1, count = place == 1 and rows or columns }
  end
  return { start = self:index_of(self:get(self.row_axis), left), axes = axes }
end

--- Writes a block as a subscript, such as [2, 0:20, 0:6].
function Slice:describe(rows, columns)
  local parts = {}
  for axis, index in ipairs(self.corner) do
    local count = axis == self.row_axis and rows or axis == self.column_axis and columns
    parts[axis] = count and ("%d:%d"):format(index, index + count) or ("%d"):format(index)
  end
  return "[" .. table.concat(parts, ", ") .. "]"
end

--- Reads indexes as NumPy does.
---@return integer[]? indexes
---@return string? problem
function Slice:parse(text)
  local words = vim.split(text, "[%s,()%[%]]+", { trimempty = true })
  if #words ~= #self.shape then
    return nil, ("give an index for each of the %d axes"):format(#self.shape)
  end
  local indexes = {}
  for axis, length in ipairs(self.shape) do
    local index = tonumber(words[axis]:match("^-?%d+$") or "")
    if not index or index < -length or index >= length then
      return nil, ("%s is no index of axis %d, of length %d"):format(words[axis], axis - 1, length)
    end
    indexes[axis] = index % length
  end
  return indexes
end

return Slice
