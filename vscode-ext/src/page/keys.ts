import type { View } from "./view.ts";

/** Gives the indexes that a key moves the cursor to, if it is such a key. They may be out of range. */
export function cursorAfter(event: KeyboardEvent, view: View, pageRows: number): number[] | undefined {
  const { row, column, rows, columns } = view;
  const far = event.ctrlKey || event.metaKey;
  const alongSlices = (by: number): number[] =>
    view.cursor.map((index, axis) => (axis === view.hiddenAxes.at(-1) ? index + by : index));
  const moves: Record<string, number[]> = {
    ArrowUp: view.indexOf(far ? 0 : row - 1, column),
    ArrowDown: view.indexOf(far ? rows : row + 1, column),
    ArrowLeft: view.indexOf(row, far ? 0 : column - 1),
    ArrowRight: view.indexOf(row, far ? columns : column + 1),
    Home: view.indexOf(far || columns === 1 ? 0 : row, 0),
    End: view.indexOf(far || columns === 1 ? rows : row, columns),
  };
  // With Ctrl, these are VS Code's.
  const plainMoves: Record<string, number[]> = {
    PageUp: view.indexOf(row - pageRows, column),
    PageDown: view.indexOf(row + pageRows, column),
    "[": alongSlices(-1),
    "]": alongSlices(1),
  };
  return moves[event.key] ?? (far ? undefined : plainMoves[event.key]);
}

/** Reads indexes as NumPy does, or explains why it cannot. */
function parseIndexes(words: string[], shape: number[]): number[] | string {
  const indexes = shape.map((length, axis) => Number(words[axis]) + (Number(words[axis]) < 0 ? length : 0));
  const axis = indexes.findIndex((index, axis) => index < 0 || index >= (shape[axis] ?? 0));
  return axis < 0 ? indexes : `Index ${words[axis] ?? ""} is outside axis ${axis}, of length ${shape[axis] ?? 0}.`;
}

/** Goes to indexes as the grid has them or, if it folds the array, as the program and the footer do. */
export function viewAfterGoTo(text: string, view: View): View | string {
  const { expression, info } = view.sighting;
  const name = [`(${expression})[`, `${expression}[`].find((start) => text.startsWith(start)) ?? "";
  const words = text
    .slice(name.length)
    .split(/[\s,()[\]]+/)
    .filter(Boolean);
  const field = view.cursor.slice(view.fieldAxis ?? view.cursor.length);
  const folded = view.shape.slice(0, view.fieldAxis);
  const shape = [folded, info.shape].find(({ length }) => length === words.length);
  if (!shape || !words.every((word) => /^-?\d+$/.test(word))) {
    return `Give an index for each axis, such as ${folded.map(() => 0).join(", ")}.`;
  }
  const indexes = parseIndexes(words, shape);
  if (typeof indexes === "string") {
    return indexes;
  }
  return shape === folded ? view.movedTo([...indexes, ...field]) : view.movedToUnfolded([...indexes, ...field]);
}
