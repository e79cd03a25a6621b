// The second half of the user's session: a configuration from debugpy, and arrays that could mislead.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { python } from "./programs.ts";
import type { ViewerPage } from "./viewer.ts";
import type { Workbench } from "./workbench.ts";

type Step = (name: string, act: () => Promise<void>) => Promise<void>;

const fromDebugpy = {
  name: "From debugpy",
  type: "dap-numba",
  request: "launch",
  program: "${workspaceFolder}/habits.py",
  pythonPath: python,
  pythonArgs: ["-O"],
  args: "${command:pickArgs}",
  jinja: true,
  pathMappings: [{ localRoot: "${workspaceFolder}", remoteRoot: "/no/such/app" }],
};

export async function habits(code: Workbench, viewer: ViewerPage, step: Step): Promise<void> {
  const { page } = code;
  const repr = (expression: string): string => code.oracle(`print(${expression})`);
  const changed = viewer.frame.locator(".changed");
  const start = async (): Promise<void> => {
    await page.locator(".start-debug-action-item", { hasText: "From debugpy" }).locator(".codicon-debug-start").click();
    await page.locator(".quick-input-title", { hasText: "Arguments" }).waitFor();
    await code.answer("'a b' c");
  };

  await step("a configuration from debugpy works, with the workspace's .env", async () => {
    mkdirSync(`${code.workspace}/.vscode`, { recursive: true });
    writeFileSync(`${code.workspace}/.vscode/launch.json`, JSON.stringify({ configurations: [fromDebugpy] }));
    await code.command("View: Close All Editors");
    for (const marker of ["@python", "@bump"]) {
      await code.toggleBreakpoint("habits.py", marker);
    }
    await start();
    await code.notifies('The launch key "jinja" is ignored');
    await code.stoppedAt("habits.py", "@python");
    await code.variable("given").filter({ hasText: "['a b', 'c'] pa$WORD 1" }).waitFor();
    await code.command("View: Toggle Panel Visibility");
  });

  await step("a variable's menu at a Python stop shows records as a table", async () => {
    await code.variable("people").click({ button: "right" });
    await page.getByRole("menuitem", { name: "View as Array" }).click({ delay: 200 });
    await viewer.holds([1, 1], repr("people['mass'][1]"));
    await viewer.frame.getByRole("columnheader", { name: "mass" }).waitFor();
    await viewer.frame.getByLabel("Digits").selectOption("3");
    await viewer.holds([1, 1], "1.14");
    await viewer.frame.getByLabel("Digits").selectOption("0");
    await code.screenshot("records");

    // A value too wide for the pane ends in an ellipsis within it, and is whole under the grid.
    await viewer.press("ArrowRight", "ArrowRight");
    await viewer.reads(`people[0]["motto"] = ${repr("repr(str(people['motto'][0]))")}`);
    const [cell, grid] = [await viewer.cell(0, 2).boundingBox(), await viewer.frame.getByRole("grid").boundingBox()];
    assert.ok(cell && grid && cell.x + cell.width <= grid.x + grid.width);
    await viewer.frame.getByRole("grid").evaluate((element) => element.scrollTo(element.scrollWidth, 0));
    await viewer.holds([2, 11], repr("people['at'][2, 8]"));
    await viewer.frame.getByRole("columnheader", { name: "at[8]" }).waitFor();
  });

  await step("records are exported as a table", async () => {
    await viewer.export("Whole array as .npy", "people.npy");
    assert.equal(repr("np.array_equal(np.load('people.npy'), people)"), "True");
    await viewer.export("Whole array as .csv", "people.csv");
    assert.match(readFileSync(`${code.workspace}/people.csv`, "utf8"), /^id,mass,motto,at\[0\],.*\n1,1\.0,"long /);
  });

  await step("a mistake is worded as Python words it", async () => {
    await viewer.enter("Expression", "peple");
    await viewer.shows("NameError: name 'peple' is not defined");
  });

  await step("a search reaches what the rows leave out", async () => {
    await viewer.enter("Expression", "ragged");
    await viewer.reads("ragged[0] = 0.0");
    await viewer.enter("Row length", "10");
    await viewer.enter("Go to", "57");
    await viewer.holds([5, 7], "57.0");
    await viewer.reads("ragged[57] = 57.0");
    await viewer.frame.getByRole("button", { name: "Next NaN" }).click();
    await viewer.reads("ragged[102] = nan");
  });

  await step("a sampled heat map shows a lone NaN, and a narrow histogram its numbers whole", async () => {
    await viewer.enter("Expression", "wide");
    await viewer.shows("sampled 1 in");
    await viewer.frame.locator(".as-heat .spot.nan").waitFor();
    await page.setViewportSize({ width: 900, height: 900 });
    const least = viewer.frame.locator(".histogram .number", { hasText: repr("np.nanmin(wide)") });
    assert.equal(await least.evaluate((number) => number.getClientRects().length), 1);
    await code.screenshot("narrow");
    await page.setViewportSize({ width: 1500, height: 900 });
  });

  await step("an export survives a step while its dialog is open", async () => {
    await page.keyboard.press("F5");
    await code.stoppedAt("habits.py", "@bump");
    await viewer.enter("Expression", "a");
    await viewer.reads("a[0] = 0.0");
    await viewer.beginExport("Whole array as .npy");
    await page.locator(".quick-input-list .monaco-list-row", { hasText: ".." }).waitFor();
    await page.getByRole("button", { name: "Step Over" }).click();
    await viewer.reads("a[0] = 1.0, was 0.0");
    await code.acceptFileName();
    await code.notifies("Saved a.npy, as it is at the new stop.");
    assert.equal(repr("np.load('a.npy').tolist()"), "[1.0, 0.0, 0.0, 0.0]");
  });

  await step("another call's array is not compared with this one's", async () => {
    await code.command("Debug: Continue");
    await viewer.reads("a[0] = 7.0");
    assert.equal(await changed.count(), 0);
    await viewer.enter("Expression", "2 * a");
    await viewer.reads("(2 * a)[0] = 14.0");
    await code.command("Debug: Step Over");
    await viewer.reads("(2 * a)[0] = 16.0, was 14.0");
    for (const first of [22, 42]) {
      await code.command("Debug: Continue");
      await viewer.reads(`(2 * a)[0] = ${first}.0`);
      assert.equal(await changed.count(), 0);
    }
  });

  await step("after the end, a new expression shows no array", async () => {
    await code.command("Debug: Continue");
    await viewer.shows("The session has ended.");
    await viewer.enter("Expression", "a");
    await viewer.frame.getByRole("grid").waitFor({ state: "hidden" });
  });

  await step("the viewer comes back when the window is reloaded", async () => {
    await page.locator(".tab", { hasText: /^a$/ }).waitFor();
    await Promise.all([page.waitForEvent("load"), code.command("Developer: Reload Window")]);
    await viewer.shows("The session has ended.");
    assert.equal(await viewer.frame.getByLabel("Expression").inputValue(), "a");
  });

  await step("a misspelt condition is explained where the stop is shown", async () => {
    await code.command("Remove All Breakpoints");
    await code.open("habits.py", "@bump");
    await code.command("Debug: Add Conditional Breakpoint");
    await page.locator(".breakpoint-widget .view-lines").click();
    await page.keyboard.insertText("aa[0] > 1");
    await page.keyboard.press("Enter");
    await start();
    await page.locator(".pane", { hasText: /Call Stack.*cannot be evaluated: NameError/is }).waitFor();
    await viewer.reads("a[0] = 0.0");
    await code.command("Debug: Stop");
    await code.idle();
  });

  await step("a wrong dap-numba.path is reported", async () => {
    for (const [path, problem] of [
      ["/no/such/dap-numba", "is not an executable file"],
      ["/bin/false", "ended without answering"],
    ] as const) {
      await code.configure({ "dap-numba.path": path });
      await start();
      await code.notifies(`names ${path}, which ${problem}`);
      await code.idle();
    }
    await code.configure({});
  });
}
