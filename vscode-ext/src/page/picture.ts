import { messageOf, type Exportable, type Selection } from "../protocol.ts";
import { latestOnly, requestSample } from "./bridge.ts";
import { html, select } from "./dom.ts";
import { linePlot, mostLines } from "./lines.ts";
import { clamp, counted, mostAtEachStop } from "./numbers.ts";
import { heatMap, image } from "./pixels.ts";
import type { View } from "./view.ts";

const styles = { heat: "Heat map", line: "Line plot", rgb: "RGB image", rgba: "RGBA image" };
type Style = keyof typeof styles;

/** With four channels, this is the adapter's limit on one request. */
const longestSide = 512;
const longestLine = 8192;
const border = 1;

/** The most fitting comes first. */
function stylesFor(view: View): Style[] {
  const channels = view.shape[view.channelAxis ?? -1] ?? 0;
  const images = (["rgb", "rgba"] as const).slice(0, Math.max(channels - 2, 0));
  if (view.isImage) {
    return [...images, "heat"];
  }
  if (view.columns > mostLines) {
    return ["heat", ...images];
  }
  return view.columns === 1 || view.rows > 2 * mostLines ? ["line", "heat", ...images] : ["heat", "line", ...images];
}

function withChannels({ channelAxis }: View, style: Style, selection: Selection): Selection {
  if (!style.startsWith("rgb") || channelAxis === undefined) {
    return selection;
  }
  const axes = [...(selection.axes ?? []), { axis: channelAxis, count: style.length }];
  return { ...selection, start: selection.start?.with(channelAxis, 0), axes };
}

/** The slice at a glance, from about one element for each pixel. */
export class Picture {
  readonly #caption = html("figcaption");
  readonly #chooser = html("span");
  readonly #marker = html("div", { class: "marker" });
  readonly #frame = html("div", { class: "frame", role: "img" });
  readonly #scale = html("div", { class: "scale" });
  readonly #stage = html("div", { class: "stage" }, this.#frame, this.#scale);
  readonly element = html(
    "figure",
    { class: "picture" },
    html("header", {}, this.#chooser, this.#caption),
    this.#stage,
  );
  readonly #queue = latestOnly();
  #view: View | undefined;
  #chosen: Style | undefined;
  #offered = "";
  /** What the picture shows, or is about to. */
  #wanted = "";

  constructor(move: (cursor: number[]) => void) {
    new ResizeObserver(() => this.#update()).observe(this.#stage);
    this.#frame.addEventListener("click", ({ clientX, clientY }) => {
      const box = this.#frame.getBoundingClientRect();
      const [x, y, view] = [(clientX - box.left) / box.width, (clientY - box.top) / box.height, this.#view];
      if (view && this.#styleOf(view) === "line") {
        move(view.indexOf(Math.floor(x * view.rows), view.column));
      } else if (view) {
        move(view.indexOf(Math.floor(y * view.rows), Math.floor(x * view.columns)));
      }
    });
  }

  show(view: View): void {
    if (view.sighting.expression !== this.#view?.sighting.expression) {
      this.#clear("");
    }
    if (view.sighting !== this.#view?.sighting) {
      this.#wanted = "";
    }
    this.#view = view;
    const offered = stylesFor(view);
    if (offered.join() !== this.#offered) {
      [this.#offered, this.#chosen] = [offered.join(), undefined];
      const options = offered.map((style): [string, string] => [style, styles[style]]);
      const chooser = select("Picture", options, this.#styleOf(view), (style) => {
        this.#chosen = style as Style;
        this.#update();
      });
      this.#chooser.replaceChildren(chooser);
    }
    this.#update();
  }

  /** What is drawn, without the sampling. */
  get shown(): Exportable["picture"] {
    const view = this.#view;
    return view && { ...withChannels(view, this.#styleOf(view), view.selection()), picture: this.#styleOf(view) };
  }

  #clear(caption: string): void {
    this.#frame.replaceChildren();
    this.#scale.replaceChildren();
    this.#caption.replaceChildren(caption);
  }

  #styleOf(view: View): Style {
    return this.#chosen ?? stylesFor(view)[0] ?? "heat";
  }

  #update(): void {
    const view = this.#view;
    if (!view || this.#stage.clientHeight === 0) {
      return;
    }
    const style = this.#styleOf(view);
    const [x, y] = [(view.column + 0.5) / view.columns, (view.row + 0.5) / view.rows];
    Object.assign(
      this.#marker.style,
      style === "line" ? { left: `${100 * y}%`, top: 0 } : { left: `${100 * x}%`, top: `${100 * y}%` },
    );
    const selection = this.#sampling(view, style, this.#resize(view, style));
    const wanted = JSON.stringify([style, selection]);
    if (wanted !== this.#wanted) {
      this.#wanted = wanted;
      this.#queue(() => this.#draw(view, style, selection));
    }
  }

  /** Keeps the cells square, unless that would leave only a sliver. */
  #resize(view: View, style: Style): { width: number; height: number } {
    const scaleRoom = style.startsWith("rgb") ? 0 : 84;
    let [width, height] = [Math.max(this.#stage.clientWidth - scaleRoom, 16), this.#stage.clientHeight];
    const aspect = view.columns / view.rows;
    if (style !== "line" && aspect === clamp(aspect, 1 / 6, 6)) {
      [width, height] = [Math.min(width, height * aspect), Math.min(height, width / aspect)];
    }
    Object.assign(this.#frame.style, { width: `${width}px`, height: `${height}px` });
    this.#scale.style.height = `${height}px`;
    return { width, height };
  }

  #sampling(view: View, style: Style, { width, height }: { width: number; height: number }): Selection {
    // The browser would drop some of a sample that had more elements than the frame has pixels.
    const step = (length: number, pixels: number): { step: number } => ({
      step: Math.ceil(length / clamp(Math.floor((pixels - 2 * border) * devicePixelRatio), 1, longestSide)),
    });
    if (style === "line") {
      return view.selection(0, 0, { step: Math.ceil(view.rows / longestLine) });
    }
    return withChannels(view, style, view.selection(0, 0, step(view.rows, height), step(view.columns, width)));
  }

  async #draw({ sighting, rows, columns }: View, style: Style, selection: Selection): Promise<void> {
    this.element.ariaBusy = "true";
    const dtype = sighting.info.dtype ?? "";
    try {
      const keepsNonFinite = rows * columns <= mostAtEachStop;
      const sample = await requestSample(sighting, selection, keepsNonFinite);
      const { art, scale, key } = { heat: heatMap, line: linePlot, rgb: image, rgba: image }[style](sample, dtype);
      const steps = (selection.axes ?? []).flatMap(({ step }) => step ?? []);
      const isSample = steps.some((step) => step > 1);
      const notes = [
        ...(dtype.startsWith("complex") ? ["magnitudes"] : []),
        ...(isSample ? [`sampled 1 in ${steps.map(counted).join(" × ")}`] : []),
        ...(isSample && !keepsNonFinite && /float|complex/.test(dtype) ? ["may miss a NaN or inf"] : []),
      ];
      this.#frame.replaceChildren(...art, this.#marker);
      [this.#frame.ariaLabel, this.#frame.className] = [styles[style], `frame as-${style}`];
      this.#scale.replaceChildren(...scale);
      this.#caption.replaceChildren(...[...key, ...notes].map((part) => html("span", {}, part)));
    } catch (error) {
      if (!document.body.classList.contains("stale")) {
        this.#clear(messageOf(error));
      }
    }
    this.element.ariaBusy = "false";
  }
}
