import { clamp } from "./numbers.ts";

/** Browsers cannot make an element much longer. */
const longest = 4_000_000;

/** One direction of the grid's scrolling, in whole cells. The scroll bar is only a gauge of it. */
export class Scrolling {
  first = 0;
  /** How many cells fit whole. */
  fitting = 1;
  #count = 0;
  #cellSize = 1;
  #wheel = 0;

  get #last(): number {
    return Math.max(this.#count - this.fitting, 0);
  }

  /** How far the scroll bar travels. */
  get travel(): number {
    return Math.min(this.#last * this.#cellSize, longest);
  }

  /** Where the scroll bar belongs. */
  get offset(): number {
    return this.#last && (this.first / this.#last) * this.travel;
  }

  /** How many cells show, if only in part. */
  get showing(): number {
    return Math.min(this.fitting + 1, this.#count - this.first);
  }

  get whole(): number {
    return Math.min(this.fitting, this.#count);
  }

  resize(count: number, cellSize: number, room: number): void {
    [this.#count, this.#cellSize] = [count, cellSize];
    this.fitting = Math.max(Math.floor(room / cellSize), 1);
    this.#moveTo(this.first);
  }

  reveal(cell: number): void {
    const isFar = cell < this.first - this.fitting || cell >= this.first + 2 * this.fitting;
    this.#moveTo(isFar ? cell - Math.floor(this.fitting / 2) : clamp(this.first, cell - this.fitting + 1, cell));
  }

  /** Follows the scroll bar, unless that has only followed us. */
  dragTo(offset: number): void {
    if (Math.abs(offset - this.offset) > 1) {
      this.#moveTo(offset >= this.travel - 1 ? this.#last : Math.round((offset / this.travel) * this.#last));
    }
  }

  wheelBy(pixels: number): void {
    const cells = Math.trunc((this.#wheel += pixels) / this.#cellSize);
    this.#wheel -= cells * this.#cellSize;
    this.#moveTo(this.first + cells);
  }

  #moveTo(first: number): void {
    this.first = clamp(first, 0, this.#last);
  }
}
