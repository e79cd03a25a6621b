import type { Sample } from "./bridge.ts";
import { html, svg } from "./dom.ts";
import { finiteRange, placeIn } from "./numbers.ts";
import { offScaleKey, ticksOf, type Drawing } from "./pixels.ts";

/** The most columns that get a line each. */
export const mostLines = 4;

/** Plots each column against its row. A value that is not finite breaks its line, and is marked. */
export function linePlot({ shape: [rows = 1, columns = 1], values }: Sample): Drawing {
  const range = finiteRange(values);
  const art = svg("svg", { viewBox: `0 -2 ${rows} 104`, preserveAspectRatio: "none" });
  const key = offScaleKey(values);
  const marks = { nan: "", inf: "" };
  for (let column = 0; column < columns; column++) {
    let [path, isBroken] = ["", true];
    for (let row = 0; row < rows; row++) {
      const value = values[row * columns + column] ?? NaN;
      if (range && Number.isFinite(value)) {
        // With round ends, "h0" shows a lone point.
        path += `${isBroken ? "M" : "L"}${row + 0.5} ${(100 - 100 * placeIn(range, value)).toFixed(2)}h0`;
      } else {
        marks[Number.isNaN(value) ? "nan" : "inf"] += `M${row + 0.5} -2v104`;
      }
      isBroken = !Number.isFinite(value);
    }
    art.append(svg("path", { class: `line series-${column}`, d: path }));
    if (columns > 1) {
      key.push(html("span", { class: `swatch series-${column}` }, String(column)));
    }
  }
  art.append(...Object.entries(marks).map(([kind, d]) => svg("path", { class: `line ${kind}`, d })));
  return { art: [art], scale: [ticksOf(range)], key };
}
