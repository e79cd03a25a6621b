import type { Selection } from "../protocol.ts";
import { request } from "./bridge.ts";
import { product } from "./numbers.ts";
import type { View } from "./view.ts";

/** The adapter's limit on one request. */
const mostCells = 16384;
const mostRemembered = 200_000;

export interface Window {
  top: number;
  left: number;
  rows: number;
  columns: number;
}

/** The text of the cells read at this stop and at the last, by their indexes. */
export class Cells {
  #now = new Map<string, string>();
  #before = new Map<string, string>();
  #identity = "";
  #view: View | undefined;

  follow(view: View): void {
    const { sighting } = view;
    const identity = JSON.stringify([sighting.identity, sighting.expression, sighting.info.type, view.shape]);
    if (identity !== this.#identity) {
      this.#before = new Map();
    } else if (sighting === this.#view?.sighting) {
      return;
    } else if (sighting.stop !== this.#view?.sighting.stop) {
      this.#before = sighting.identity === undefined ? new Map<string, string>() : this.#now;
    }
    this.#now = new Map();
    this.#identity = identity;
    this.#view = view;
  }

  text(index: number[]): string | undefined {
    return this.#now.get(index.join());
  }

  /** Gives the text at the last stop, if it is known to have been different. */
  former(index: number[]): string | undefined {
    const [now, before] = [this.text(index), this.#before.get(index.join())];
    return now !== undefined && before !== now ? before : undefined;
  }

  /** Is true of a cell that may have changed unseen. */
  isUncompared(index: number[]): boolean {
    return this.#before.size > 0 && !this.#before.has(index.join());
  }

  /** Reads the smallest box that holds the window's unread cells. */
  async load(view: View, { top, left, rows, columns }: Window): Promise<void> {
    if (this.#now.size > mostRemembered) {
      this.#now.clear();
    }
    const box = { top: Infinity, left: Infinity, bottom: -1, right: -1 };
    for (let row = top; row < top + rows; row++) {
      for (let column = left; column < left + columns; column++) {
        if (this.text(view.indexOf(row, column)) === undefined) {
          [box.top, box.bottom] = [Math.min(box.top, row), row];
          [box.left, box.right] = [Math.min(box.left, column), Math.max(box.right, column)];
        }
      }
    }
    if (box.bottom >= 0) {
      const counts = [{ count: box.bottom - box.top + 1 }, { count: box.right - box.left + 1 }];
      await this.#read(view, view.selection(box.top, box.left, ...counts));
    }
  }

  /** Reads all of a small array or slice, so that the next stop can tell every change in it. */
  async loadIfSmall(view: View): Promise<void> {
    const count = product(view.shape);
    if (count <= mostCells && this.#now.size < count) {
      const axes = view.shape.map((_, axis) => ({ axis }));
      await this.#read(view, { ...view.selection(), start: view.shape.map(() => 0), axes });
    } else if (count > mostCells && view.rows * view.columns <= mostCells) {
      await this.load(view, { top: 0, left: 0, rows: view.rows, columns: view.columns });
    }
  }

  async #read(view: View, selection: Selection): Promise<void> {
    const into = this.#now; // a late reply must not land in the next stop's
    const { shape, cells } = await request(view.sighting, "arrayCells", selection);
    const { start = [], axes = [] } = selection;
    cells.forEach((text, position) => {
      const index = [...start];
      for (const [i, { axis }] of [...axes.entries()].reverse()) {
        const length = shape[i] ?? 1;
        index[axis] = (start[axis] ?? 0) + (position % length);
        position = Math.floor(position / length);
      }
      into.set(index.join(), text);
    });
  }
}
