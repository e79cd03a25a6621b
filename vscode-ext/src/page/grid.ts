import { messageOf } from "../protocol.ts";
import { latestOnly } from "./bridge.ts";
import { Cells, type Window } from "./cells.ts";
import { html } from "./dom.ts";
import { rounded } from "./numbers.ts";
import { Scrolling } from "./scrolling.ts";
import type { View } from "./view.ts";

const rowHeight = 22;
const cellPadding = 16;
const widestCell = 52; // characters: the longest complex number

export interface GridListener {
  move(cursor: number[]): void;
  drawn(uncompared: boolean): void;
  failed(message: string): void;
}

/** A table that holds only the cells on the screen. */
export class Grid {
  readonly cells = new Cells();
  readonly #table = html("div", { class: "table", role: "rowgroup" });
  readonly #spacer = html("div", { class: "spacer", role: "presentation" }, this.#table);
  readonly element = html("div", { class: "grid", role: "grid", tabindex: 0, "aria-label": "Cells" }, this.#spacer);
  readonly #down = new Scrolling();
  readonly #across = new Scrolling();
  readonly #queue = latestOnly();
  readonly #listener: GridListener;
  #view: View | undefined;
  #digits = 0;
  /** The columns' width in characters. It only grows, so that scrolling does not jitter. */
  #characters = 0;
  #followsCursor = true;

  constructor(listener: GridListener) {
    this.#listener = listener;
    new ResizeObserver(() => this.#update()).observe(this.element);
    this.element.addEventListener("scroll", () => {
      this.#scroll(() => {
        this.#down.dragTo(this.element.scrollTop);
        this.#across.dragTo(this.element.scrollLeft);
      });
    });
    this.element.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#scroll(() => {
        this.#down.wheelBy(event.shiftKey ? 0 : event.deltaY);
        this.#across.wheelBy(event.deltaX || (event.shiftKey ? event.deltaY : 0));
      });
      this.#placeScrollBars();
    });
  }

  get pageRows(): number {
    return this.#down.fitting;
  }

  show(view: View): void {
    const earlier = this.#view;
    if (view.sighting.expression !== earlier?.sighting.expression) {
      this.#characters = 0;
    }
    // A new stop, or another slice, leaves the window where the user scrolled it.
    const place = (it: View | undefined): string => JSON.stringify([it?.shape, it?.axes, it?.row, it?.column]);
    const isNewStop = view.sighting !== earlier?.sighting;
    this.#followsCursor ||= place(view) !== place(earlier) || (!isNewStop && view.sliceKey === earlier.sliceKey);
    this.element.ariaBusy = String(isNewStop);
    this.#view = view;
    this.cells.follow(view);
    // At a new stop, a blank frame before the values would flicker.
    this.#update(!isNewStop);
  }

  roundTo(digits: number): void {
    [this.#digits, this.#characters] = [digits, 0];
    this.#update();
  }

  #scroll(move: () => void): void {
    const before = [this.#down.first, this.#across.first].join();
    move();
    if (before !== [this.#down.first, this.#across.first].join()) {
      this.#followsCursor = false;
      this.#update();
    }
  }

  #placeScrollBars(): void {
    this.element.scrollTo(this.#across.offset, this.#down.offset);
  }

  #update(drawAtOnce = true): void {
    const view = this.#view;
    if (!view || view.isEmpty) {
      return;
    }
    if (drawAtOnce) {
      this.#draw(view);
    }
    this.#queue(async () => {
      try {
        // The values decide the columns' width, and so which other values show.
        for (let loaded = ""; view === this.#view && loaded !== JSON.stringify(this.#layOut(view));) {
          const window = this.#layOut(view);
          loaded = JSON.stringify(window);
          await this.cells.load(view, window);
          this.#draw(this.#view);
        }
        if (view === this.#view) {
          await this.cells.loadIfSmall(view).catch(() => undefined); // it serves only the next stop
        }
      } catch (error) {
        if (view === this.#view) {
          this.#draw(view);
          this.#listener.failed(messageOf(error));
        }
      }
    });
  }

  #layOut(view: View): Window {
    const { clientWidth, clientHeight } = this.element;
    const letter = this.#letterWidth();
    const labelWidth = Math.ceil(Math.max(String(view.rows - 1).length, 2) * letter) + cellPadding;
    const characters = Math.max(this.#characters, String(view.columns - 1).length, 3);
    const cellWidth = Math.ceil(characters * letter) + cellPadding;
    this.#down.resize(view.rows, rowHeight, clientHeight - rowHeight);
    this.#across.resize(view.columns, cellWidth, clientWidth - labelWidth);
    // A column cut off at the edge would show a part of each number.
    const stretched = view.columns > this.#across.fitting ? (clientWidth - labelWidth) / this.#across.fitting : 0;
    this.element.style.setProperty("--label-width", `${labelWidth}px`);
    this.element.style.setProperty("--cell-width", `${stretched || cellWidth}px`);
    this.element.style.setProperty("--row-height", `${rowHeight}px`);
    Object.assign(this.#table.style, { width: `${clientWidth}px`, height: `${clientHeight}px` });
    this.#spacer.style.width = `${clientWidth + this.#across.travel}px`;
    this.#spacer.style.height = `${clientHeight + this.#down.travel}px`;
    if (this.#followsCursor) {
      this.#down.reveal(view.row);
      this.#across.reveal(view.column);
      this.#placeScrollBars();
    }
    return { top: this.#down.first, left: this.#across.first, rows: this.#down.showing, columns: this.#across.whole };
  }

  #letterWidth(): number {
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    if (context) {
      context.font = getComputedStyle(this.element).font;
    }
    return context?.measureText("0").width ?? 8;
  }

  #draw(view: View): void {
    const { top, left, rows, columns } = this.#layOut(view);
    const numbers = (first: number, count: number): number[] => Array.from({ length: count }, (_, i) => first + i);
    const label = (role: string, number: number | undefined, current: number): HTMLElement =>
      html("div", { role, class: number === current ? "label current" : "label" }, String(number ?? ""));
    const heading = html("div", { role: "row", "aria-rowindex": 1 }, label("columnheader", undefined, -1));
    const hasColumns = view.axes.length > 1;
    heading.append(
      ...numbers(left, columns).map((n) => label("columnheader", hasColumns ? n : undefined, view.column)),
    );
    const [characters, lines] = [this.#characters, [heading]];
    let uncompared = false;
    for (const row of numbers(top, rows)) {
      const line = html("div", { role: "row", "aria-rowindex": row + 2 }, label("rowheader", row, view.row));
      for (const column of numbers(left, columns)) {
        line.append(this.#cell(view, row, column));
        uncompared ||= this.cells.isUncompared(view.indexOf(row, column));
      }
      lines.push(line);
    }
    if (this.#characters > characters) {
      this.#draw(view);
      return;
    }
    this.#table.replaceChildren(...lines);
    this.element.ariaBusy = "false";
    this.element.ariaRowCount = String(view.rows + 1);
    this.element.ariaColCount = String(view.columns + 1);
    this.element.setAttribute("aria-activedescendant", cellId(view.cursor));
    this.#listener.drawn(uncompared);
  }

  #cell(view: View, row: number, column: number): HTMLElement {
    const index = view.indexOf(row, column);
    const [text = "", former] = [this.cells.text(index), this.cells.former(index)];
    const isNumber = view.sighting.info.dtype !== undefined;
    const shown = isNumber ? rounded(text, this.#digits) : text;
    this.#characters = Math.min(Math.max(this.#characters, shown.length), widestCell);
    const title = former === undefined ? text : `${text}\nwas ${former}`;
    const cell = html("div", { role: "gridcell", id: cellId(index), "aria-colindex": column + 2, title }, shown);
    cell.ariaSelected = String(row === view.row && column === view.column);
    cell.classList.toggle("changed", former !== undefined);
    cell.classList.toggle("nan", isNumber && text.includes("nan"));
    cell.classList.toggle("inf", isNumber && text.includes("inf"));
    cell.addEventListener("mousedown", (event) => {
      event.preventDefault(); // the cell is about to be replaced, and would take the focus with it
      this.element.focus();
      this.#listener.move(index);
    });
    return cell;
  }
}

function cellId(index: number[]): string {
  return ["cell", ...index].join("-");
}
