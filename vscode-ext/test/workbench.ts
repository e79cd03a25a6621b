// Real VS Code, with the packaged extension, in a browser.

import assert from "node:assert/strict";
import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import type { Browser, Locator, Page } from "playwright-core";
import { launchBrowser, python, root } from "./programs.ts";

const fixtures = path.join(import.meta.dirname, "fixtures");

const settings = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tips.enabled": false,
  "window.autoDetectColorScheme": true,
  "workbench.hover.delay": 1_000_000,
  "editor.minimap.enabled": false,
  "chat.disableAIFeatures": true,
  "debug.toolBarLocation": "docked",
  "extensions.ignoreRecommendations": true,
  "terminal.integrated.gpuAcceleration": "off",
  "python.languageServer": "None",
  "python.experiments.enabled": false,
  "python.terminal.activateEnvironment": false,
};

/** A workbench in a browser takes the settings that name files only from the server's side. */
function writeMachineSettings(home: string, changes: object = {}): void {
  fs.mkdirSync(`${home}/data/Machine`, { recursive: true });
  fs.writeFileSync(
    `${home}/data/Machine/settings.json`,
    JSON.stringify({ "python.defaultInterpreterPath": python, ...changes }),
  );
}

/** The Python extension is Microsoft's own. Of the Python Debugger extension, only the layout is, and of Jupyter's the type. */
function installPythonExtensions(extensions: string): void {
  const original = process.env.PYTHON_EXTENSION;
  assert.ok(original, "PYTHON_EXTENSION must name the folder that `scripts/setup python-extension` prints");
  fs.cpSync(original, path.join(extensions, path.basename(original)), { recursive: true });
  fs.cpSync(path.join(fixtures, "debugpy-extension"), `${extensions}/ms-python.debugpy-0.0.1`, { recursive: true });
  fs.cpSync(path.join(fixtures, "jupyter-extension"), `${extensions}/stand-in.jupyter-0.0.1`, { recursive: true });
  const libraries = `${extensions}/ms-python.debugpy-0.0.1/bundled/libs`;
  const debugpy = execFileSync(python, ["-c", "import debugpy; print(debugpy.__path__[0])"], { encoding: "utf8" });
  fs.mkdirSync(libraries, { recursive: true });
  fs.symlinkSync(debugpy.trim(), `${libraries}/debugpy`);
}

async function serve(home: string): Promise<[ChildProcess, string]> {
  const env = {
    ...process.env,
    XDG_CONFIG_HOME: home,
    XDG_DATA_HOME: home,
    EXTENSIONS_GALLERY: "{}",
  };
  const profile = ["--user-data-dir", `${home}/data`, "--extensions-dir", `${home}/extensions`];
  installPythonExtensions(`${home}/extensions`);
  fs.mkdirSync(`${home}/data/User`, { recursive: true });
  fs.writeFileSync(`${home}/data/User/settings.json`, JSON.stringify(settings));
  writeMachineSettings(home);
  execFileSync("code-server", [...profile, "--install-extension", `${root}/dist/dap-numba-linux-x64.vsix`], { env });
  const off = ["telemetry", "update-check", "workspace-trust", "getting-started-override", "proxy"];
  const options = [...profile, "--bind-addr", "127.0.0.1:0", "--auth", "none", ...off.map((it) => `--disable-${it}`)];
  const server = spawn("code-server", options, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  for await (const line of createInterface(server.stdout)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) {
      server.stdout.resume();
      return [server, address];
    }
  }
  throw new Error("code-server did not start");
}

export class Workbench {
  readonly #home = fs.mkdtempSync(path.join(tmpdir(), "dap-numba-vscode-"));
  readonly workspace = path.join(this.#home, "pond");
  page!: Page;
  #server: ChildProcess | undefined;
  #browser: Browser | undefined;
  #configurations = 0;

  async start(files = path.join(fixtures, "workspace")): Promise<void> {
    fs.cpSync(files, this.workspace, { recursive: true });
    fs.renameSync(`${this.workspace}/dot-env`, `${this.workspace}/.env`);
    const [server, address] = await serve(this.#home);
    this.#server = server;
    this.#browser = await launchBrowser();
    this.page = await this.#browser.newPage({ viewport: { width: 1500, height: 900 }, colorScheme: "dark" });
    this.page.setDefaultTimeout(60_001); // only to end a test that hangs
    await this.page.goto(`${address}?folder=${this.workspace}`);
    await this.page.locator(".explorer-item").first().waitFor();
  }

  async close(): Promise<void> {
    await this.#browser?.close();
    if (this.#server?.pid) {
      process.kill(-this.#server.pid, "SIGKILL");
    }
    fs.rmSync(this.#home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Replaces what was last given here. The window's title shows when VS Code has read the file. */
  async configure(changes: object): Promise<void> {
    const title = `settings ${++this.#configurations}`;
    writeMachineSettings(this.#home, { ...changes, "window.title": title });
    await this.page.locator(".command-center-quick-pick", { hasText: title }).waitFor();
  }

  /** Waits for a notification, and clears them all. */
  async notifies(text: string | RegExp): Promise<void> {
    await this.page.locator(".notification-list-item-message", { hasText: text }).first().waitFor();
    await this.command("Notifications: Clear All Notifications");
  }

  /** Accepts the name that a dialog for saving offers. */
  async acceptFileName(): Promise<void> {
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: ".." }).waitFor();
    await this.page.getByRole("button", { name: "OK" }).click();
  }

  /** Runs some Python in the workspace, with NumPy and the program's inputs, and gives what it prints. */
  oracle(code: string): string {
    const program = `from inputs import *\nheight, depth = pond()\n${code}`;
    return execFileSync(python, ["-B", "-c", program], { cwd: this.workspace, encoding: "utf8" }).trim();
  }

  /** Types into the quick input that is open, and takes the row with some text. */
  async pick(typed: string, row = typed): Promise<void> {
    await this.page.locator(".quick-input-box input").fill(typed);
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: row }).first().click();
  }

  async answer(text: string): Promise<void> {
    await this.page.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** The palette lists the commands that are enabled as it opens, so it is reopened until this one is. */
  async command(title: string): Promise<void> {
    const row = this.page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first();
    for (let opened = 1; ; opened++) {
      await this.page.locator(".command-center-quick-pick").click();
      await this.page.locator(".quick-input-box input").fill(`>${title}`);
      try {
        await row.waitFor({ timeout: 5000 });
        break;
      } catch (error) {
        if (opened === 12) throw error;
        await this.page.keyboard.press("Escape");
      }
    }
    await row.click();
  }

  /** Waits until there is no session. */
  idle(): Promise<void> {
    return this.page.locator(".statusbar.debugging").waitFor({ state: "hidden" });
  }

  terminalShows(text: string): Promise<void> {
    return this.page.locator(".xterm-rows", { hasText: text }).waitFor();
  }

  lineOf(file: string, marker: string): number {
    const lines = fs.readFileSync(path.join(this.workspace, file), "utf8").split("\n");
    const index = lines.findIndex((line) => line.endsWith(marker));
    assert.ok(index >= 0, `${file} has no ${marker}`);
    return index + 1;
  }

  /** Opens a file, in the first group, at a line that ends with a marker such as @here. */
  async open(file: string, marker: string): Promise<void> {
    const line = this.lineOf(file, marker);
    await this.command("View: Focus First Editor Group");
    await this.page.locator(".command-center-quick-pick").click();
    await this.pick(`${file}:${line}`, file);
    await this.page.locator(".tab.active", { hasText: file }).waitFor();
    await this.page.locator("#status\\.editor\\.selection", { hasText: `Ln ${line},` }).waitFor();
  }

  async toggleBreakpoint(file: string, marker: string): Promise<void> {
    await this.open(file, marker);
    await this.page.keyboard.press("F9");
  }

  /** Waits for a stop on a marked line, or some lines from it. */
  async stoppedAt(file: string, marker: string, offset = 0): Promise<void> {
    const label = `line ${this.lineOf(file, marker) + offset}, ${file}`;
    // Not the selected row: VS Code selects none if it focuses on the frame before it has drawn the stack.
    await this.page.locator(`.debug-call-stack .monaco-list-row[aria-posinset="1"][aria-label*="${label}"]`).waitFor();
    await this.page.locator(`.monaco-editor[data-uri$="${file}"] .debug-top-stack-frame-line`).first().waitFor();
  }

  /** A row of the Variables view, whose value starts with some text. */
  variable(name: string, value = ""): Locator {
    return this.page.locator(`.debug-variables .monaco-list-row[aria-label^="${name}, value ${value}"]`).first();
  }

  async screenshot(name: string): Promise<void> {
    await this.page.mouse.move(0, 0);
    for (const [colorScheme, theme] of [
      ["light", "vs"],
      ["dark", "vs-dark"],
    ] as const) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.locator(`.monaco-workbench.${theme}`).waitFor();
      for (const frame of this.page.frames().filter((frame) => frame.url().includes("fake.html"))) {
        await frame.locator(`body.vscode-${colorScheme}`).waitFor({ state: "attached" });
      }
      await this.page.screenshot({ path: path.join(root, "vscode-ext/screenshots", `${name}-${colorScheme}.png`) });
    }
  }
}
