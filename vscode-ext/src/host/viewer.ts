import * as vscode from "vscode";
import { messageOf, type ArrayInfo, type FromPage, type ToPage } from "../protocol.ts";
import { exportArray, type Shown } from "./export.ts";
import { identityOf } from "./identity.ts";
import { ask, type Focus, type Stops } from "./stops.ts";

export const viewType = "dap-numba.array";

/** The page can only read. */
const relayed = new Set(["arrayCells", "arrayFloats", "arrayHistogram", "arrayFind"]);

/** A panel that shows an expression in whichever frame is selected. */
export class Viewer {
  expression: string;
  readonly panel: vscode.WebviewPanel;
  readonly #stops: Stops;
  #shown: Shown | undefined;
  #refreshing = Promise.resolve();
  #refreshes = 0;
  #closed = false;

  constructor(expression: string, panel: vscode.WebviewPanel, home: vscode.Uri, stops: Stops) {
    this.expression = expression;
    this.#stops = stops;
    const assets = vscode.Uri.joinPath(home, "out");
    this.panel = panel;
    panel.title = expression;
    panel.webview.options = { enableScripts: true, localResourceRoots: [assets] };
    this.panel.webview.html = pageFor(this.panel.webview, assets);
    this.panel.webview.onDidReceiveMessage((message: FromPage) => this.#receive(message));
    const following = stops.onDidChange(() => this.#refresh());
    this.panel.onDidDispose(() => {
      this.#closed = true;
      following.dispose();
    });
  }

  /** Otherwise the next stop's source would open on top of the viewer. */
  #keepGroup(): void {
    const { all, activeTabGroup } = vscode.window.tabGroups;
    if (this.panel.active && all.length > 1 && activeTabGroup.tabs.length === 1) {
      void vscode.commands.executeCommand("workbench.action.lockEditorGroup");
    }
  }

  #post(message: ToPage): void {
    if (!this.#closed) {
      void this.panel.webview.postMessage(message);
    }
  }

  async #receive(message: FromPage): Promise<void> {
    switch (message.kind) {
      case "ready":
        this.#keepGroup();
        return this.#refresh();
      case "expression":
        this.panel.title = this.expression = message.expression;
        return this.#refresh();
      case "export":
        return exportArray(() => this.#current(), message.parts);
      case "request":
        try {
          if (!this.#shown || !relayed.has(message.command)) {
            throw new Error("The array cannot be read now.");
          }
          const body = await ask(this.#shown.session, `dap-numba/${message.command}`, message.arguments);
          this.#post({ kind: "reply", id: message.id, body });
        } catch (error) {
          this.#post({ kind: "reply", id: message.id, error: messageOf(error) });
        }
    }
  }

  async #current(): Promise<Shown | undefined> {
    for (let awaited; awaited !== this.#refreshing;) {
      await (awaited = this.#refreshing);
    }
    return this.#shown;
  }

  #refresh(): Promise<void> {
    return (this.#refreshing = this.#look());
  }

  async #look(): Promise<void> {
    const refresh = ++this.#refreshes;
    const { expression } = this;
    const focus = this.#stops.focus;
    this.#shown = undefined;
    if (!focus) {
      this.#post({
        kind: "stale",
        expression,
        message: this.#stops.anySession ? "Waiting for a stop." : "The session has ended.",
      });
      return;
    }
    const { session, frameId, stop } = focus;
    try {
      const info = await ask<ArrayInfo>(session, "dap-numba/arrayInfo", { expression, frameId });
      const [launchWidth, identity] = await Promise.all([
        launchWidthFor(focus, info),
        identityOf(focus, expression, info),
      ]);
      if (refresh === this.#refreshes) {
        this.#shown = { session, sighting: { expression, info, stop, identity, launchWidth } };
        this.#post({ kind: "array", sighting: this.#shown.sighting });
      }
    } catch (error) {
      if (refresh === this.#refreshes) {
        this.#post({ kind: "failure", expression, message: messageOf(error) });
      }
    }
  }
}

/** A buffer is flat, but a 2-D launch of the same size shows how the kernel means it. */
async function launchWidthFor({ session, frameId }: Focus, info: ArrayInfo): Promise<number | undefined> {
  if (!info.type.includes("*")) {
    return undefined;
  }
  const size = (axis: number): Promise<number> =>
    ask<{ result: string }>(session, "evaluate", { expression: `get_global_size(${axis})`, frameId }).then(
      ({ result }) => Number(result),
      () => 0, // this is no kernel
    );
  const [width, height] = await Promise.all([size(0), size(1)]);
  return height > 1 && width * height === info.shape[0] ? width : undefined;
}

/** Nothing of the debuggee's goes into the markup: the script builds the page. */
function pageFor(webview: vscode.Webview, assets: vscode.Uri): string {
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="stylesheet" href="${asset("main.css")}">
<title>Array</title>
</head>
<body><script src="${asset("main.js")}"></script></body>
</html>`;
}
