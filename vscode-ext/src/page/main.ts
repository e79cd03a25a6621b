// The array viewer's page. Each part draws a View, and asks for changes to it through here.

import { messageOf } from "../protocol.ts";
import { listen, post, request } from "./bridge.ts";
import { button, html, onEnter, select } from "./dom.ts";
import { Grid } from "./grid.ts";
import { Histogram } from "./histogram.ts";
import { cursorAfter, viewAfterGoTo } from "./keys.ts";
import { Picture } from "./picture.ts";
import { Slicing } from "./slicing.ts";
import { View } from "./view.ts";

let view: View | undefined;
let isSearching = false;

const expression = onEnter(
  html("input", { "aria-label": "Expression", class: "expression", spellcheck: "false" }),
  (text) => {
    if (text) {
      post({ kind: "expression", expression: text });
    }
  },
);
const summary = html("span", { class: "summary" });
const problem = html("p", { class: "problem", role: "alert" });
const reading = html("span", { class: "reading", role: "status" });
const remark = html("span", { class: "remark", "aria-live": "polite" });
const coverage = html("span", { title: "Past 16,384 elements, only the cells that were in view are compared" });
const staleness = html("span", { class: "staleness" });

const grid = new Grid({ move, drawn: describeCursor, failed: say });
const picture = new Picture((cursor) => {
  move(cursor);
  grid.element.focus();
});
const histogram = new Histogram();
const slicing = new Slicing((change) => view && show(change(view)));
const plots = html("div", { class: "plots" }, picture.element, histogram.element);

const goTo = onEnter(
  html("input", { "aria-label": "Go to", placeholder: "Go to index", title: "Go to (G)" }),
  (text) => {
    const next = view ? viewAfterGoTo(text, view) : "";
    if (typeof next === "string") {
      say(next);
    } else {
      goTo.value = "";
      jump(next);
      grid.element.focus();
    }
  },
);
const digitChoices: [string, string][] = [
  ["0", "All digits"],
  ["6", "6 digits"],
  ["3", "3 digits"],
];
const searches = [
  button("Next NaN", "Go to the next NaN (N)", () => void find("nan")),
  button("Next inf", "Go to the next infinity (I)", () => void find("inf")),
];
const digits = select("Digits", digitChoices, "0", (count) => grid.roundTo(Number(count)));
const exporter = button("Export…", "Save as .npy, CSV or PNG", () => {
  post({ kind: "export", parts: { slice: view?.exportedSlice, picture: plots.hidden ? undefined : picture.shown } });
});
const content = html(
  "main",
  { hidden: "" },
  slicing.element,
  plots,
  html("div", { class: "bar" }, goTo, ...searches, digits, exporter),
  grid.element,
  html("footer", { class: "bar" }, reading, remark, coverage),
);
document.body.append(html("header", { class: "bar" }, expression, summary, staleness), problem, content);

function say(text: string): void {
  remark.textContent = document.body.classList.contains("stale") ? "" : text;
}

function move(cursor: number[]): void {
  if (view) {
    show(view.movedTo(cursor));
  }
}

function jump(next: View): void {
  const hasUnfolded = view?.rowLength !== next.rowLength;
  show(next);
  say(hasUnfolded ? "That is after the last whole row, so the array is no longer folded." : "");
}

function isFloat({ dtype = "" }: { dtype?: string }): boolean {
  return /float|complex/.test(dtype);
}

function show(next: View): void {
  const isFirst = view === undefined;
  const { type, dtype, shape, fields } = next.sighting.info;
  view = next;
  say("");
  summary.textContent = `${dtype ?? (fields ? "records" : "items")} [${shape.join(", ")}]`;
  summary.title = type;
  problem.textContent = next.isEmpty ? "The array has no elements." : "";
  content.hidden = next.isEmpty;
  plots.hidden = dtype === undefined || shape.length === 0;
  searches.forEach((search) => (search.hidden = !isFloat({ dtype })));
  digits.hidden = !isFloat({ dtype }) && !fields?.some(isFloat);
  slicing.show(next);
  grid.show(next);
  if (!plots.hidden && !next.isEmpty) {
    picture.show(next);
    histogram.show(next);
  }
  if (isFirst && document.hasFocus()) {
    grid.element.focus();
  }
}

function showNothing(reason: string): void {
  [problem.textContent, summary.textContent, content.hidden] = [reason, "", true];
}

function describeCursor(uncompared: boolean): void {
  const [text, former] = view ? [grid.cells.text(view.cursor), grid.cells.former(view.cursor)] : [];
  const change = former === undefined ? "" : `, was ${former}`;
  reading.textContent = view && text !== undefined ? `${view.cursorExpression} = ${text}${change}` : "";
  coverage.textContent = uncompared ? "Some of these cells were not seen at the last stop." : "";
}

async function find(what: "nan" | "inf"): Promise<void> {
  if (!view || isSearching) {
    return;
  }
  const { sighting, unfoldedCursor: cursor } = view;
  say("Searching…");
  isSearching = true;
  try {
    // Unfolded, so that what follows the last whole row is searched too.
    const { index } = await request(sighting, "arrayFind", { what, after: cursor });
    if (!index) {
      say(what === "nan" ? "There is no NaN." : "There is no infinity.");
    } else if (index.join() === cursor.join()) {
      say("There is no other.");
    } else if (view.sighting === sighting) {
      jump(view.movedToUnfolded(index));
    }
  } catch (error) {
    say(messageOf(error));
  } finally {
    isSearching = false;
  }
}

grid.element.addEventListener("keydown", (event) => {
  const cursor = view && cursorAfter(event, view, grid.pageRows);
  const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
  const actions: Record<string, () => unknown> = isPlain
    ? { n: () => find("nan"), i: () => find("inf"), g: () => goTo.select() }
    : { c: () => !event.altKey && navigator.clipboard.writeText(grid.cells.text(view?.cursor ?? []) ?? "") };
  const action = cursor ? () => move(cursor) : actions[event.key];
  if (action) {
    event.preventDefault();
    event.stopPropagation();
    action();
  }
});

listen((message) => {
  document.body.classList.toggle("stale", message.kind === "stale");
  staleness.textContent = message.kind === "stale" ? message.message : "";
  exporter.disabled = message.kind === "stale";
  const name = message.kind === "array" ? message.sighting.expression : message.expression;
  if (document.activeElement !== expression || !document.hasFocus()) {
    expression.value = name;
  }
  if (message.kind === "array") {
    show(View.of(message.sighting, view));
  } else if (message.kind === "failure") {
    showNothing(message.message);
  } else if (name !== view?.sighting.expression) {
    showNothing(""); // what is on the screen is another expression's
  }
});
