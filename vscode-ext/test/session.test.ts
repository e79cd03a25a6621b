// One user's session, in order: each step starts where the last one ended.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { habits } from "./habits.ts";
import { binary, installKernel, jupyterPython, python } from "./programs.ts";
import { pixelOf, ViewerPage } from "./viewer.ts";
import { Workbench } from "./workbench.ts";

test("VS Code", async (t) => {
  const code = new Workbench();
  t.after(() => code.close());
  await code.start();
  const { page } = code;
  const viewer = new ViewerPage(code);
  const repr = (expression: string): string => code.oracle(`print(${expression})`);

  let failed = false;
  const step = (name: string, act: () => Promise<void>): Promise<void> =>
    t.test(name, { skip: failed }, () =>
      act().catch(async (error: unknown) => {
        failed = true;
        await code.screenshot("failure");
        throw error;
      }),
    );

  await step("F5 with no launch.json reads the terminal, and stops in Numba code", async () => {
    await code.toggleBreakpoint("paint.cl", "@inspect");
    await code.toggleBreakpoint("waves.py", "@hold");
    await code.toggleBreakpoint("waves.py", "@damp");
    await page.keyboard.press("F5");
    await code.pick("Numba/OpenCL");
    await code.terminalShows("Rate?");
    await page.locator(".xterm-screen").last().click();
    await page.keyboard.type("0.5\n");
    await code.stoppedAt("waves.py", "@damp");
    await code.command("View: Toggle Panel Visibility");
    const launched = readFileSync(`${code.workspace}/../launched.json`, "utf8");
    assert.match(launched, /"debugpyPath":"[^"]*ms-python.debugpy-0.0.1\/bundled\/libs"/);
    assert.ok(launched.includes(`"python":"${python}"`), launched);
  });

  await step("an array expands, and values show inline", async () => {
    await code.variable("depth", "int64[3, 96, 5]").click();
    await code.variable("[1]", `int64[96, 5] [${repr("depth[1, 0].tolist()")}`).waitFor();
    await code.variable("depth").click();
    await page.locator(".view-line", { hasText: /@damp.*loss\s=\s0\.5/ }).waitFor();
  });

  await step("the variable's menu opens the viewer", async () => {
    await code.variable("height").click({ button: "right" });
    await page.getByRole("menuitem", { name: "View as Array" }).click({ delay: 200 });
    await viewer.holds([2, 1], repr("height[2, 1]"));
    await viewer.shows(`max ${repr("height[np.isfinite(height)].max()")}`);
    await viewer.shows("2 NaN");
    assert.deepEqual(await viewer.pixel("heat", 70, 20), [255, 0, 255, 255]);
  });

  await step("a step marks the cells that it changed", async () => {
    await page.keyboard.press("F5");
    await viewer.reads(`height[0, 0] = ${repr("height[0, 0] - 0.5")}, was ${repr("height[0, 0]")}`);
    assert.equal(await viewer.frame.locator(".changed").count(), 3);
    await code.screenshot("heat-map");
  });

  await step("the keyboard finds each NaN and infinity", async () => {
    await viewer.press("n");
    await viewer.reads("height[40, 101] = nan");
    await viewer.press("n");
    await viewer.reads("height[70, 20] = nan");
    await viewer.press("i");
    await viewer.reads("height[12, 30] = inf");
    await viewer.press("ArrowDown", "ArrowLeft");
    await viewer.reads(`height[13, 29] = ${repr("height[13, 29]")}`);
  });

  await step("any slice shows, and can be exported", async () => {
    await viewer.enter("Expression", "depth");
    await viewer.reads("depth[0, 0, 0] = 1");
    await viewer.frame.getByLabel("Columns").selectOption("0");
    await viewer.enter("Index on axis 2", "4");
    await viewer.holds([2, 3, 4], repr("depth[2, 3, 4]"));
    await code.screenshot("slice");
    await viewer.export("This slice as .npy", "depth.npy");
    assert.equal(repr("np.array_equal(np.load('depth.npy'), depth[:, :, 4].T)"), "True");
  });

  await step("a hundred million elements cost only the cells in view", async () => {
    await code.toggleBreakpoint("waves.py", "@damp");
    await page.keyboard.press("F5");
    await code.stoppedAt("waves.py", "@hold");
    await viewer.frame.getByRole("alert").getByText("depth").waitFor();
    await viewer.enter("Expression", "vast");
    await viewer.reads("vast[0, 0] = 0.0");
    await viewer.press("Control+End");
    await viewer.reads(`vast[9999, 9999] = ${repr("vast()[-1, -1]")}`);
    await viewer.shows("sampled 1 in");
    await viewer.shows("may miss a NaN or inf");
    assert.ok((await viewer.frame.getByRole("gridcell").count()) < 500);
    await viewer.frame.getByRole("grid").evaluate((grid) => grid.scrollTo(0, 0));
    await viewer.holds([1, 1], repr("vast()[1, 1]"));
    await code.screenshot("vast");
  });

  await step("one axis is plotted, and text stays text", async () => {
    await viewer.enter("Expression", "signal");
    await viewer.frame.getByRole("img", { name: "Line plot" }).waitFor();
    await viewer.enter("Go to", "(-1,)");
    await viewer.reads(`signal[127] = ${repr("height[40, -1]")}`);
    await code.screenshot("line");
    await viewer.enter("Expression", "labels");
    await viewer.holds([0], repr("repr(str(labels[0]))"));
    assert.equal(await viewer.frame.locator("img").count(), 0);
  });

  await step("a kernel stops, a vector expands, and its buffer is an image", async () => {
    await page.keyboard.press("F5");
    await code.stoppedAt("paint.cl", "@inspect");
    await code.variable("tint", "(0.25, -1.5, 3.0, 1.0)").click();
    await code.variable("y", "-1.5").waitFor();
    await viewer.enter("Expression", "pixels");
    assert.deepEqual(await viewer.pixel("rgb", 20, 30), [5 * 30, 8 * 20, 128, 255]);
    await viewer.enter("Go to", "20, 30, 1");
    await viewer.reads(`pixels[${20 * 48 + 30}][1] = ${8 * 20}`);
    await code.screenshot("image");
    await viewer.enter("Go to", `pixels[${7 * 48 + 5}][2]`);
    await viewer.reads(`pixels[${7 * 48 + 5}][2] = 128`);
    await viewer.export("The picture as .png", "pixels.png");
    assert.deepEqual(await pixelOf(page, `${code.workspace}/pixels.png`, 20, 30), [5 * 30, 8 * 20, 128, 255]);
  });

  await step("the program finishes", async () => {
    await code.toggleBreakpoint("paint.cl", "@inspect");
    await page.keyboard.press("F5");
    await viewer.shows("The session has ended.");
    await code.command("Terminal: Focus on Terminal View");
    await code.terminalShows("Finished.");
  });

  await step("a step goes from Python into Numba code, and back", async () => {
    await code.command("Terminal: Clear");
    await page.locator(".xterm-rows", { hasText: "Rate?" }).waitFor({ state: "hidden" });
    await code.toggleBreakpoint("waves.py", "@call");
    await page.keyboard.press("F5");
    await code.terminalShows("Rate?");
    await page.locator(".xterm-screen").last().click();
    await page.keyboard.type("0.25\n");
    await code.stoppedAt("waves.py", "@call");
    await viewer.enter("Expression", "height");
    await viewer.holds([2, 1], repr("height[2, 1]"));
    await code.screenshot("interpreted");
    await code.command("Debug: Step Into");
    await code.stoppedAt("waves.py", "@damp", -2);
    await code.variable("rate", "0.25").waitFor();
    await code.command("Debug: Step Out");
    await code.variable("special variables").waitFor();
    await page.locator(".view-line", { hasText: /@call.*rate\s=\s0\.25/ }).waitFor();
    await viewer.holds([2, 1], repr("height[2, 1] - 0.25 * depth[0, 2, 0]"));
    await code.command("Debug: Stop");
    await viewer.shows("The session has ended.");
  });

  await step("F5 in a kernel's file says which program missed its breakpoint", async () => {
    await code.command("Remove All Breakpoints");
    await code.open("idle.py", "@idle");
    await page.keyboard.press("F5");
    await code.pick("Numba/OpenCL");
    await code.terminalShows("No kernel runs here.");
    await code.idle();
    await code.toggleBreakpoint("paint.cl", "@inspect");
    await page.keyboard.press("F5");
    await code.notifies("idle.py ran, and never reached a breakpoint in paint.cl.");
    await code.idle();
  });

  await step("the picker attaches to a process", async () => {
    const sleeper = spawn(binary, ["exec", "/bin/sleep", "600"]);
    t.after(() => sleeper.kill("SIGKILL"));
    await code.command("Debug: Select and Start Debugging");
    await code.pick("debug Numba", "Numba/OpenCL...");
    await page.locator(".quick-input-list .monaco-list-row", { hasText: "Numba/OpenCL: Attach" }).click();
    await page.locator(".quick-input-title", { hasText: "Attach to a process" }).waitFor();
    await code.pick(String(sleeper.pid), "/bin/sleep 600");
    await page.locator(".pane-header", { hasText: /Call Stack.*Running/is }).waitFor();
    await code.command("Debug: Pause");
    await page.locator(".pane-header", { hasText: /Call Stack.*Paused/is }).waitFor();
    assert.match(readFileSync(`/proc/${String(sleeper.pid)}/status`, "utf8"), /TracerPid:\s+[1-9]/);
    await code.command("Debug: Disconnect");
    await code.idle();
  });

  await step("the Check command stops at an overrun", async () => {
    await code.command("Remove All Breakpoints");
    await code.open("overrun.py", "@overrun");
    await code.command("Numba/OpenCL: Check Current File");
    await code.stoppedAt("overrun.py", "@overrun");
    await page.locator(".exception-widget", { hasText: "this line reads a[4], but a has shape (4,)" }).waitFor();
    await code.command("Debug: Continue");
    await code.idle();
  });

  await habits(code, viewer, step);

  await step("the viewer opens from a notebook's session", async () => {
    const configuration = {
      name: "Debug Cell",
      type: "Python Kernel Debug Adapter",
      request: "attach",
      python: jupyterPython,
      jupyterPath: installKernel(code.workspace),
      cell: "import numba, numpy\n@numba.njit\ndef f(plate):\n    breakpoint()\nf(numpy.arange(6).reshape(2, 3))",
    };
    writeFileSync(`${code.workspace}/.vscode/launch.json`, JSON.stringify({ configurations: [configuration] }));
    await code.command("View: Close All Editors");
    await page.locator(".start-debug-action-item", { hasText: "Debug Cell" }).locator(".codicon-debug-start").click();
    await code.variable("plate").click({ button: "right" });
    await page.getByRole("menuitem", { name: "View as Array" }).click({ delay: 200 });
    await viewer.holds([1, 2], "5");
    await code.command("Debug: Disconnect");
    await code.idle();
  });

  await step("the doctor checks the chosen interpreter", async () => {
    await code.command("Numba/OpenCL: Check Setup");
    await page.locator(".view-line", { hasText: python }).waitFor();
  });
});
