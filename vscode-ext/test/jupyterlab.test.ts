// Real JupyterLab, in a browser, on the example notebook.

import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { test, type TestContext } from "node:test";
import type { Locator } from "playwright-core";
import { installKernel, jupyterPython, launchBrowser, root } from "./programs.ts";

const settings = {
  "@jupyterlab/apputils-extension:notification": { fetchNews: "false", checkForUpdates: false },
};

async function serve(t: TestContext): Promise<string> {
  const home = fs.mkdtempSync(path.join(tmpdir(), "dap-numba-lab-"));
  fs.mkdirSync(`${home}/work`);
  fs.copyFileSync(`${root}/examples/heat.ipynb`, `${home}/work/heat.ipynb`);
  for (const [plugin, values] of Object.entries(settings)) {
    const file = `${home}/.jupyter/lab/user-settings/${plugin.replace(":", "/")}.jupyterlab-settings`;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, JSON.stringify(values));
  }
  const token = randomUUID();
  const env = { PATH: process.env.PATH, HOME: home, JUPYTER_PATH: installKernel(home), JUPYTER_TOKEN: token };
  const options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--LabApp.extension_manager=readonly"];
  const server = spawn(jupyterPython, ["-m", "jupyterlab", ...options], { cwd: `${home}/work`, env });
  t.after(() => {
    server.kill("SIGKILL");
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  for await (const line of createInterface(server.stderr)) {
    const address = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0];
    if (address) {
      server.stderr.resume();
      return `${address}/lab/tree/heat.ipynb?token=${token}`;
    }
  }
  throw new Error("JupyterLab did not start");
}

/** What the notebook prints with the JIT off. */
function plainResult(): string {
  const program = `import json
for cell in json.load(open("${root}/examples/heat.ipynb"))["cells"]:
    if cell["cell_type"] == "code": exec("".join(cell["source"]))`;
  return execFileSync(jupyterPython, ["-c", program], { env: { NUMBA_DISABLE_JIT: "1" }, encoding: "utf8" }).trim();
}

test("JupyterLab stops in a cell's compiled function, expands an array, steps and goes on", async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  page.setDefaultTimeout(60_001); // only to end a test that hangs
  const screenshot = (name: string): Promise<unknown> =>
    page.screenshot({ path: `${root}/vscode-ext/screenshots/${name}.png` });
  const row = (name: string, value: string): Locator =>
    page.locator(`.jp-DebuggerVariables-name:text-is("${name}") + .jp-DebuggerVariables-detail`, { hasText: value });
  const press = (command: string): Promise<void> =>
    page.locator(`[data-command="debugger:${command}"]`).first().click();
  const stoppedAt = (text: string): Promise<void> =>
    page.locator(".jp-Notebook .jp-DebuggerEditor-highlight", { hasText: text }).waitFor();
  try {
    await page.goto(await serve(t));
    await page.getByText("Python (dap-numba) | Idle").waitFor();
    await page.locator(".jp-DebuggerBugButton:not([disabled])").first().click();
    const relax = page.locator(".jp-CodeCell", { hasText: "def relax" });
    await relax.locator(".cm-gutter.cm-breakpoint-gutter").waitFor();
    const [gutter, line] = await Promise.all(
      [relax.locator(".cm-gutter.cm-breakpoint-gutter"), relax.locator(".cm-line", { hasText: "largest = max" })].map(
        (part) => part.boundingBox(),
      ),
    );
    await page.mouse.click((gutter?.x ?? 0) + 5, (line?.y ?? 0) + 8);
    await page.locator(".jp-DebuggerBreakpoint").waitFor();

    await page.getByRole("menuitem", { name: "Run", exact: true }).click();
    await page.getByRole("menuitem", { name: "Run All Cells", exact: true }).click();
    await stoppedAt("largest = max");
    await row("mean", "25.0").waitFor();
    await row("grid", "float64[4, 5]").click();
    await row("[0]", "[100.0, 100.0").waitFor();
    await page.locator(".jp-DebuggerCallstack", { hasText: /relax.*Cell \[2\]/ }).waitFor();
    await screenshot("jupyterlab");

    await press("next");
    await stoppedAt("grid[i, j] = mean");
    await row("largest", "25.0").waitFor();

    await page.getByRole("button", { name: "Remove All Breakpoints" }).click();
    await page.getByRole("button", { name: "Remove breakpoints" }).click();
    await page.locator(".jp-DebuggerBreakpoint").waitFor({ state: "detached" });
    await press("continue");
    await page.locator(".jp-OutputArea-output", { hasText: plainResult() }).waitFor();
  } catch (error) {
    await screenshot("jupyterlab-failure");
    throw error;
  }
});
