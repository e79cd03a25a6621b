import { clamp } from "./numbers.ts";

/** Browsers cannot make an element much longer. */
const longest = 4_000_000;

/** One direction of the grid's scrolling, in whole cells. The scroll bar is only a gauge of it. */
export class Scrolling {
  first = 0;
  #count = 0;
  #sizeOf: (cell: number) => number = () => 1;
  #room = 0;
  #wheel = 0;

  /** Counts the cells that fit whole, from one onwards (1) or backwards (-1). There is always one. */
  #fittingFrom(cell: number, direction: 1 | -1): number {
    let fitting = 0;
    for (let room = this.#room; cell >= 0 && cell < this.#count; cell += direction, fitting++) {
      room -= this.#sizeOf(cell);
      if (room < 0) {
        break;
      }
    }
    return Math.max(fitting, 1);
  }

  get #last(): number {
    return Math.max(this.#count - this.#fittingFrom(this.#count - 1, -1), 0);
  }

  /** How many cells show whole. */
  get fitting(): number {
    return this.#fittingFrom(this.first, 1);
  }

  /** How many cells show, if only in part. */
  get showing(): number {
    return Math.min(this.fitting + 1, this.#count - this.first);
  }

  /** How far the scroll bar travels. */
  get travel(): number {
    return Math.min(this.#last * this.#sizeOf(0), longest);
  }

  /** Where the scroll bar belongs. */
  get offset(): number {
    return this.#last && (this.first / this.#last) * this.travel;
  }

  resize(count: number, sizeOf: (cell: number) => number, room: number): void {
    [this.#count, this.#sizeOf, this.#room] = [count, sizeOf, room];
    this.#moveTo(this.first);
  }

  reveal(cell: number): void {
    const fitting = this.#fittingFrom(cell, -1);
    const isFar = cell < this.first - this.fitting || cell >= this.first + 2 * this.fitting;
    this.#moveTo(isFar ? cell - Math.floor(fitting / 2) : clamp(this.first, cell - fitting + 1, cell));
  }

  /** Follows the scroll bar, unless that has only followed us. */
  dragTo(offset: number): void {
    if (Math.abs(offset - this.offset) > 1) {
      this.#moveTo(offset >= this.travel - 1 ? this.#last : Math.round((offset / this.travel) * this.#last));
    }
  }

  wheelBy(pixels: number): void {
    const size = this.#sizeOf(this.first);
    const cells = Math.trunc((this.#wheel += pixels) / size);
    this.#wheel -= cells * size;
    this.#moveTo(this.first + cells);
  }

  #moveTo(first: number): void {
    this.first = clamp(first, 0, this.#last);
  }
}
