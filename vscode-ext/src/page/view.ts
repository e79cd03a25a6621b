import type { Field, Run, Selection, Sighting } from "../protocol.ts";
import { clamp } from "./numbers.ts";

/** How an array is laid on the screen, and where the cursor is. */
export class View {
  readonly sighting: Sighting;
  /** The length of the rows that a flat buffer is folded into. */
  readonly rowLength: number | undefined;
  /** After folding, as are all the indexes here. The fields of records are its last axis. */
  readonly shape: number[];
  /** The axes of the rows and of the columns, as far as the array has them. */
  readonly axes: number[];
  /** An index for each axis. Those off the screen choose the slice. */
  readonly cursor: number[];

  constructor(sighting: Sighting, rowLength: number | undefined, axes?: number[], cursor: number[] = []) {
    const { shape, fields } = sighting.info;
    const [length = 0, ...rest] = shape;
    this.sighting = sighting;
    this.rowLength = rowLength;
    const folded = rowLength ? [Math.floor(length / rowLength), rowLength, ...rest] : shape;
    this.shape = fields ? [...folded, fields.length] : folded;
    this.axes = axes ?? (this.#looksLikeImage() ? [0, 1] : [...this.shape.keys()].slice(-2));
    this.cursor = this.shape.map((length, axis) => clamp(cursor[axis] ?? 0, 0, length - 1));
  }

  /** Keeps what it can of an earlier view. */
  static of(sighting: Sighting, earlier: View | undefined): View {
    const { shape } = sighting.info;
    const before = earlier?.sighting.info.shape;
    const isOtherKind = !earlier?.sighting.info.fields !== !sighting.info.fields;
    if (earlier?.sighting.expression !== sighting.expression || before?.length !== shape.length || isOtherKind) {
      return new View(sighting, likelyRowLength(sighting));
    }
    return earlier.rowLength && before[0] !== shape[0]
      ? new View(sighting, likelyRowLength(sighting))
      : new View(sighting, earlier.rowLength, earlier.axes, earlier.cursor);
  }

  #looksLikeImage(): boolean {
    const [height = 0, width = 0, channels] = this.shape;
    const likely = this.rowLength !== undefined || this.sighting.info.dtype === "uint8" || Math.min(height, width) > 8;
    return !this.sighting.info.fields && this.shape.length === 3 && (channels === 3 || channels === 4) && likely;
  }

  /** The axis that could hold red, green and blue. */
  get channelAxis(): number | undefined {
    const hidden = this.hiddenAxes.filter((axis) => this.shape[axis] === 3 || this.shape[axis] === 4);
    return hidden.at(-1);
  }

  get isImage(): boolean {
    return this.#looksLikeImage() && this.channelAxis === 2;
  }

  get hiddenAxes(): number[] {
    return [...this.shape.keys()].filter((axis) => !this.axes.includes(axis));
  }

  get fieldAxis(): number | undefined {
    return this.sighting.info.fields ? this.shape.length - 1 : undefined;
  }

  /** Tells whether the rows (0) or the columns (1) are the fields. */
  hasFieldsOn(place: number): boolean {
    return this.fieldAxis !== undefined && this.axes[place] === this.fieldAxis;
  }

  fieldAt(index: number[]): Field | undefined {
    return this.sighting.info.fields?.[index.at(-1) ?? 0];
  }

  /** Names a row (0) or a column (1). */
  label(place: number, index: number): string {
    if (this.hasFieldsOn(place)) {
      return this.fieldAt([index])?.name ?? "";
    }
    return place < this.axes.length ? String(index) : "";
  }

  /** The cursor's indexes as the program has them. */
  get unfoldedCursor(): number[] {
    const [first = 0, second = 0, ...rest] = this.cursor;
    return this.rowLength ? [first * this.rowLength + second, ...rest] : this.cursor;
  }

  /** Goes to such indexes. If the rows leave that element out, it gives them up. */
  movedToUnfolded(cursor: number[]): View {
    const [first = 0, ...rest] = cursor;
    if (!this.rowLength) {
      return this.movedTo(cursor);
    }
    const row = Math.floor(first / this.rowLength);
    return row < (this.shape[0] ?? 0)
      ? this.movedTo([row, first % this.rowLength, ...rest])
      : new View(this.sighting, undefined, undefined, cursor);
  }

  /** The slice without any axis of fields, unless that is simply the whole array. */
  get exportedSlice(): Selection | undefined {
    const { fold, start = [] } = this.selection();
    const axes = this.axes.filter((axis) => axis !== this.fieldAxis);
    const rank = this.fieldAxis ?? this.shape.length;
    const isWhole = !fold && axes.length === rank && axes.every((axis, place) => axis === place);
    return isWhole ? undefined : { fold, start: start.slice(0, rank), axes: axes.map((axis) => ({ axis })) };
  }

  get isEmpty(): boolean {
    return this.shape.includes(0);
  }

  get rows(): number {
    return this.shape[this.axes[0] ?? -1] ?? 1;
  }

  get columns(): number {
    return this.shape[this.axes[1] ?? -1] ?? 1;
  }

  get row(): number {
    return this.cursor[this.axes[0] ?? -1] ?? 0;
  }

  get column(): number {
    return this.cursor[this.axes[1] ?? -1] ?? 0;
  }

  get fold(): number[] | undefined {
    return this.rowLength ? [-1, this.rowLength] : undefined;
  }

  /** Gives the indexes of a cell of the slice. */
  indexOf(row: number, column: number): number[] {
    return this.cursor.map((fixed, axis) => [row, column][this.axes.indexOf(axis)] ?? fixed);
  }

  /** Selects from the slice, starting at a cell. */
  selection(row = 0, column = 0, ...runs: Omit<Run, "axis">[]): Selection {
    return {
      fold: this.fold,
      fields: this.fieldAxis !== undefined,
      start: this.indexOf(row, column),
      axes: this.axes.map((axis, i) => ({ axis, ...runs[i] })),
    };
  }

  /** Differs between two views if their slices do. */
  get sliceKey(): string {
    return JSON.stringify(this.selection());
  }

  movedTo(cursor: number[]): View {
    return new View(this.sighting, this.rowLength, this.axes, cursor);
  }

  /** Puts an axis on the rows (0) or the columns (1), swapping if it is on the other. */
  withAxis(place: number, axis: number): View {
    const axes = this.axes.map((own, i) => (i === place ? axis : own === axis ? (this.axes[place] ?? own) : own));
    return new View(this.sighting, this.rowLength, axes, this.cursor);
  }

  /** The expression for the element under the cursor, in the program's own terms. */
  get cursorExpression(): string {
    const { expression, info } = this.sighting;
    const field = this.fieldAt(this.cursor);
    const index = field ? this.unfoldedCursor.slice(0, -1) : this.unfoldedCursor;
    const whole = /^[\p{ID_Continue}.]+(\[[^[\]]*\])*$/u.test(expression) ? expression : `(${expression})`;
    const isPython = /array/.test(info.type);
    const steps = (field?.path ?? []).map((step) =>
      isPython || typeof step === "number" ? `[${JSON.stringify(step)}]` : `.${step}`,
    );
    return `${whole}[${index.join(isPython ? ", " : "][") || "()"}]${steps.join("")}`;
  }
}

/** A flat buffer has no shape but its launch's, or that of a square picture. */
function likelyRowLength({ info, launchWidth }: Sighting): number | undefined {
  const [length = 0, lanes] = info.shape;
  const side = Math.sqrt(length);
  const isPixels = info.type.includes("*") && info.dtype === "uint8" && (lanes === 3 || lanes === 4);
  return launchWidth ?? (isPixels && side >= 8 && Number.isInteger(side) ? side : undefined);
}
