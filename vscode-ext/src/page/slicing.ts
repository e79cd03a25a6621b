import { html, onEnter, select } from "./dom.ts";
import { clamp } from "./numbers.ts";
import { View } from "./view.ts";

/** The controls that choose the axes and the slice. */
export class Slicing {
  readonly element = html("div", { class: "bar slicing" });
  readonly #change: (change: (view: View) => View) => void;
  #layout = "";
  #indexInputs = new Map<number, HTMLInputElement[]>();

  constructor(change: (change: (view: View) => View) => void) {
    this.#change = change;
  }

  show(view: View): void {
    const layout = JSON.stringify([view.sighting.info.shape, view.shape, view.fieldAxis, view.rowLength, view.axes]);
    if (layout !== this.#layout) {
      this.#layout = layout;
      this.#rebuild(view);
    }
    for (const [axis, inputs] of this.#indexInputs) {
      inputs.forEach((input) => (input.value = String(view.cursor[axis])));
    }
  }

  #rebuild(view: View): void {
    const focused = this.element.contains(document.activeElement) ? document.activeElement?.ariaLabel : undefined;
    this.#indexInputs.clear();
    this.element.replaceChildren(
      ...this.#folding(view),
      ...(view.axes.length < 2 ? [] : [this.#axisChoice(view, 0, "Rows"), this.#axisChoice(view, 1, "Columns")]),
      ...view.hiddenAxes.map((axis) => this.#indexChoice(view, axis)),
    );
    const controls = [...this.element.querySelectorAll<HTMLElement>("input, select")];
    controls.find((control) => control.ariaLabel === focused)?.focus();
  }

  #folding({ sighting, rowLength }: View): HTMLElement[] {
    const { shape, type } = sighting.info;
    const [length = 0] = shape;
    if (length < 2 || (shape.length > 1 && type.includes("array"))) {
      return [];
    }
    const title = "Fold a flat buffer into rows of this many items";
    const input = html("input", { "aria-label": "Row length", placeholder: "none", title, value: rowLength ?? "" });
    onEnter(input, (text) => {
      const wanted = Math.floor(Number(text));
      this.#change((view) => new View(view.sighting, wanted >= 1 ? Math.min(wanted, length) : undefined));
    });
    const left = rowLength ? length % rowLength : 0;
    return [html("label", {}, "Row length", input, left > 0 ? `(hides the last ${left})` : "")];
  }

  #axisChoice({ shape, axes, fieldAxis }: View, place: number, name: string): HTMLElement {
    const nameOf = (axis: number): string => (axis === fieldAxis ? "fields" : `axis ${axis}`);
    const options = shape.map((length, axis): [string, string] => [String(axis), `${nameOf(axis)} (${length})`]);
    const choose = (axis: string): void => this.#change((view) => view.withAxis(place, Number(axis)));
    return html("label", {}, name, select(name, options, String(axes[place]), choose));
  }

  #indexChoice({ shape, fieldAxis }: View, axis: number): HTMLElement {
    const max = (shape[axis] ?? 1) - 1;
    const inputs = [
      html("input", { type: "range", min: 0, max, "aria-label": `Slide along axis ${axis}` }),
      html("input", { type: "number", min: 0, max, "aria-label": `Index on axis ${axis}` }),
    ];
    for (const input of inputs) {
      input.addEventListener("input", () => {
        if (Number.isInteger(input.valueAsNumber)) {
          this.#change((view) => view.movedTo(view.cursor.with(axis, clamp(input.valueAsNumber, 0, max))));
        }
      });
    }
    this.#indexInputs.set(axis, inputs);
    return html("label", {}, axis === fieldAxis ? "Field" : `Axis ${axis}`, ...inputs);
  }
}
