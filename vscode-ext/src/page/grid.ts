import { messageOf } from "../protocol.ts";
import { latestOnly } from "./bridge.ts";
import { Cells, type Window } from "./cells.ts";
import { html } from "./dom.ts";
import { rounded } from "./numbers.ts";
import { Scrolling } from "./scrolling.ts";
import type { View } from "./view.ts";

const rowHeight = 22;
const cellPadding = 16;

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
  /** The widest text so far of each field, or of all the columns. It only grows, so that scrolling does not jitter. */
  readonly #widest = new Map<string, number>();
  readonly #ruler = new OffscreenCanvas(1, 1).getContext("2d");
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
      this.#widest.clear();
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
    this.#digits = digits;
    this.#widest.clear();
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

  #layOut(view: View): Window & { widths: number[] } {
    const { clientWidth, clientHeight } = this.element;
    if (this.#ruler) {
      this.#ruler.font = getComputedStyle(this.element).font;
    }
    const labels = view.hasFieldsOn(0) ? numbers(0, view.rows).map((row) => view.label(0, row)) : [];
    const labelWidth = Math.max(...[...labels, "00", String(view.rows - 1)].map((text) => this.#widthOf(text)));
    const room = Math.max(clientWidth - labelWidth, 2 * cellPadding);
    const narrowest = Math.max(this.#widthOf("000"), this.#widthOf(String(view.columns - 1)));
    // A value that is wider than the pane then ends in an ellipsis, and not at the pane's edge.
    const widthOf = (column: number): number =>
      Math.min(Math.max(this.#widest.get(groupOf(view, column)) ?? 0, narrowest), room);
    this.#down.resize(view.rows, () => rowHeight, clientHeight - rowHeight);
    this.#across.resize(view.columns, widthOf, room);
    this.element.style.setProperty("--label-width", `${labelWidth}px`);
    this.element.style.setProperty("--row-height", `${rowHeight}px`);
    Object.assign(this.#table.style, { width: `${clientWidth}px`, height: `${clientHeight}px` });
    this.#spacer.style.width = `${clientWidth + this.#across.travel}px`;
    this.#spacer.style.height = `${clientHeight + this.#down.travel}px`;
    if (this.#followsCursor) {
      this.#down.reveal(view.row);
      this.#across.reveal(view.column);
      this.#placeScrollBars();
    }
    const [left, columns] = [this.#across.first, this.#across.fitting];
    const needed = numbers(left, columns).map(widthOf);
    // A column cut off at the edge would show a part of each number.
    const spare = columns < view.columns ? needed.reduce((rest, width) => rest - width, room) / columns : 0;
    const widths = needed.map((width) => width + spare);
    return { top: this.#down.first, left, rows: this.#down.showing, columns, widths };
  }

  #widthOf(text: string): number {
    return Math.ceil(this.#ruler?.measureText(text).width ?? 8 * text.length) + cellPadding;
  }

  /** Makes room for the texts of a column, and tells whether it had to. */
  #widen(group: string, cells: HTMLElement[]): boolean {
    const needed = Math.max(...cells.map(({ textContent }) => this.#widthOf(textContent)));
    const grows = needed > (this.#widest.get(group) ?? 0);
    if (grows) {
      this.#widest.set(group, needed);
    }
    return grows;
  }

  #draw(view: View): void {
    const { top, left, rows, widths } = this.#layOut(view);
    const label = (role: string, text: string, isCurrent: boolean): HTMLElement =>
      html("div", { role, title: text, class: isCurrent ? "label current" : "label" }, text);
    const lines = [
      html("div", { role: "row", "aria-rowindex": 1 }, label("columnheader", "", false)),
      ...numbers(top, rows).map((row) =>
        html(
          "div",
          { role: "row", "aria-rowindex": row + 2 },
          label("rowheader", view.label(0, row), row === view.row),
        ),
      ),
    ];
    let [uncompared, hasGrown] = [false, false];
    for (const [offset, width] of widths.entries()) {
      const column = left + offset;
      const heading = label("columnheader", view.label(1, column), view.axes.length > 1 && column === view.column);
      const cells = [heading, ...numbers(top, rows).map((row) => this.#cell(view, row, column))];
      cells.forEach((cell, line) => {
        cell.style.width = `${width}px`;
        lines[line]?.append(cell);
      });
      hasGrown = this.#widen(groupOf(view, column), cells) || hasGrown;
      uncompared ||= numbers(top, rows).some((row) => this.cells.isUncompared(view.indexOf(row, column)));
    }
    if (hasGrown) {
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
    const isNumber = (view.fieldAt(index) ?? view.sighting.info).dtype !== undefined;
    const shown = isNumber ? rounded(text, this.#digits) : text;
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

function numbers(first: number, count: number): number[] {
  return Array.from({ length: count }, (_, i) => first + i);
}

/** Names the columns that share a width. */
function groupOf(view: View, column: number): string {
  return view.hasFieldsOn(1) ? String(column) : "all";
}

function cellId(index: number[]): string {
  return ["cell", ...index].join("-");
}
