import { messageOf, type Histogram as Counts } from "../protocol.ts";
import { latestOnly, request } from "./bridge.ts";
import { button, html, svg } from "./dom.ts";
import { counted, mostAtEachStop, tick } from "./numbers.ts";
import type { View } from "./view.ts";

const sampleSide = 512;

function barsOf({ counts, edges }: Counts): SVGElement {
  const tallest = Math.max(...counts);
  const bars = counts.map((count, bin) => {
    const height = count && Math.max((100 * count) / tallest, 1.5); // a lone outlier must show
    const hint = svg(
      "title",
      {},
      `${counted(count)} from ${tick(edges[bin] ?? NaN)} to ${tick(edges[bin + 1] ?? NaN)}`,
    );
    return svg("rect", { x: bin + 0.05, width: 0.9, y: 100 - height, height }, hint);
  });
  const viewBox = `0 0 ${counts.length} 100`;
  return svg("svg", { viewBox, preserveAspectRatio: "none", role: "img", "aria-label": "Histogram" }, ...bars);
}

function extreme(name: string, number: string): HTMLElement {
  return html("span", {}, `${name} `, html("span", { class: "number" }, number));
}

/** The spread of the slice's values, with its extremes and its counts of NaN and infinity. */
export class Histogram {
  readonly element = html("figure", { class: "histogram" });
  readonly #queue = latestOnly();
  #view: View | undefined;

  show(view: View): void {
    const earlier = this.#view;
    this.#view = view;
    if (view.sighting.expression !== earlier?.sighting.expression) {
      this.element.replaceChildren();
    }
    if (view.sighting !== earlier?.sighting || view.sliceKey !== earlier.sliceKey) {
      this.#queue(() => this.#draw(view, view.rows * view.columns > mostAtEachStop));
    }
  }

  async #draw(view: View, sampled: boolean): Promise<void> {
    this.element.ariaBusy = "true";
    const shorter = Math.min(view.rows, view.columns, sampleSide);
    const runs = [view.rows, view.columns].map((length) => ({
      step: sampled && length > shorter ? Math.ceil((length * shorter) / sampleSide ** 2) : 1,
    }));
    const bins = Math.min(Math.ceil(2 * Math.sqrt(view.rows * view.columns)), 48);
    try {
      const counts = await request(view.sighting, "arrayHistogram", { ...view.selection(0, 0, ...runs), bins });
      const { min, max, nan, infinite } = counts;
      const subject = sampled ? "sampled" : view.hiddenAxes.length > 0 ? "in the slice" : "values";
      const total = counts.counts.reduce((sum, count) => sum + count, nan + infinite);
      const caption = html("figcaption", {}, html("span", {}, `${counted(total)} ${subject}`));
      caption.append(
        ...(nan > 0 ? [html("span", { class: "swatch nan" }, `${counted(nan)} NaN`)] : []),
        ...(infinite > 0 ? [html("span", { class: "swatch inf" }, `${counted(infinite)} inf`)] : []),
      );
      const measureAll = button("Count all", "Read every element of the slice", () => {
        measureAll.disabled = true;
        this.#queue(() => this.#draw(this.#view ?? view, false));
      });
      const of = view.sighting.info.dtype?.startsWith("complex") ? " magnitude" : "";
      const whose = sampled ? "sample " : "";
      const ends =
        min === undefined
          ? [html("span", {}, `no finite ${whose}values`)]
          : [extreme(`${whose}min${of}`, min), extreme(`${whose}max${of}`, max ?? min)];
      this.element.replaceChildren(
        html("header", {}, caption, ...(sampled ? [measureAll] : [])),
        barsOf(counts),
        html("footer", {}, ...ends),
      );
    } catch (error) {
      if (!document.body.classList.contains("stale")) {
        this.element.replaceChildren(html("figcaption", {}, messageOf(error)));
      }
    }
    this.element.ariaBusy = "false";
  }
}
