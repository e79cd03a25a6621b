// Turns a sample into a picture, with a key to its colours.

import type { Sample } from "./bridge.ts";
import { html } from "./dom.ts";
import { finiteRange, placeIn, tick, type Range } from "./numbers.ts";

type Colour = number[];

/** The viridis colour map at nine even steps, as in an exported PNG. */
const viridis: Colour[] = [
  [68, 1, 84],
  [71, 45, 123],
  [59, 82, 139],
  [44, 114, 142],
  [33, 145, 140],
  [40, 174, 128],
  [94, 201, 98],
  [173, 220, 48],
  [253, 231, 37],
];
const mostSpots = 50;
const nanColour = [255, 0, 255, 255];
const infColour = [255, 60, 0, 255];

const shades: Colour[] = Array.from({ length: 256 }, (_, shade) => {
  const place = (shade / 256) * (viridis.length - 1);
  const [from = [], to = []] = viridis.slice(Math.floor(place));
  return [...from.map((start, channel) => start + ((to[channel] ?? start) - start) * (place % 1)), 255];
});

export interface Drawing {
  art: Element[];
  /** Stands beside the art, from its high end to its low. */
  scale: HTMLElement[];
  key: (HTMLElement | string)[];
}

function paint([height = 1, width = 1]: number[], colourOf: (pixel: number) => Colour | undefined): HTMLCanvasElement {
  const image = new ImageData(width, height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    image.data.set(colourOf(pixel) ?? [], 4 * pixel);
  }
  const canvas = html("canvas", { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

function offScale(value: number): Colour | undefined {
  return Number.isFinite(value) ? undefined : Number.isNaN(value) ? nanColour : infColour;
}

/** A few values off the scale would be lost among the pixels, so they are marked larger. */
function spotsOf({ shape: [height = 1, width = 1, channels = 1], values }: Sample): HTMLElement[] {
  const spots: HTMLElement[] = [];
  for (let i = 0; i < values.length && spots.length <= mostSpots; i++) {
    if (!Number.isFinite(values[i])) {
      const pixel = Math.floor(i / channels);
      const spot = html("div", { class: Number.isNaN(values[i]) ? "spot nan" : "spot inf" });
      spot.style.left = `${(100 * ((pixel % width) + 0.5)) / width}%`;
      spot.style.top = `${(100 * (Math.floor(pixel / width) + 0.5)) / height}%`;
      spots.push(spot);
    }
  }
  return spots.length > mostSpots ? [] : spots;
}

export function offScaleKey(values: Float64Array): HTMLElement[] {
  return [
    ...(values.some(Number.isNaN) ? [html("span", { class: "swatch nan" }, "NaN")] : []),
    ...(values.some((value) => Math.abs(value) === Infinity) ? [html("span", { class: "swatch inf" }, "inf")] : []),
  ];
}

export function ticksOf(range: Range | undefined): HTMLElement {
  const ticks = range?.low === range?.high ? [range?.low] : [range?.high, range?.low];
  return html(
    "div",
    { class: "ticks" },
    ...ticks.map((value) => html("span", {}, value === undefined ? "" : tick(value))),
  );
}

export function heatMap({ shape, values }: Sample): Drawing {
  const range = finiteRange(values);
  const art = paint(shape, (pixel) => {
    const value = values[pixel] ?? NaN;
    return offScale(value) ?? shades[Math.round(255 * (range ? placeIn(range, value) : 0))];
  });
  const bar = paint([256, 1], (pixel) => shades[255 - pixel]);
  bar.className = "colour-bar";
  return {
    art: [art, ...spotsOf({ shape, values })],
    scale: range ? [bar, ticksOf(range)] : [],
    key: offScaleKey(values),
  };
}

/** The sample's last axis has three channels, or four with opacity. */
export function image({ shape, values }: Sample, dtype: string): Drawing {
  const channels = shape[2] ?? 3;
  const found = finiteRange(values) ?? { low: 0, high: 1 };
  const full = [dtype === "uint8" ? 255 : 1, 255].find((high) => found.low >= 0 && found.high <= high);
  const range = full ? { low: 0, high: full } : found;
  const art = paint(shape, (pixel) => {
    const colour = [0, 0, 0, 255];
    for (let channel = 0; channel < channels; channel++) {
      const value = values[pixel * channels + channel] ?? NaN;
      if (!Number.isFinite(value)) {
        return offScale(value);
      }
      colour[channel] = 255 * placeIn(range, value);
    }
    return colour;
  });
  return {
    art: [art, ...spotsOf({ shape, values })],
    scale: [],
    key: [`${tick(range.low)} is black, ${tick(range.high)} is white`, ...offScaleKey(values)],
  };
}
