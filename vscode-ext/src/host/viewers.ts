import * as vscode from "vscode";
import type { Stops } from "./stops.ts";
import { Viewer, viewType } from "./viewer.ts";

/** What a menu passes for a row of the Variables or Watch view. */
export interface VariableContext {
  variable?: { name: string; evaluateName?: string };
  name?: string;
  evaluateName?: string;
}

/** The open viewers, one for each expression. */
export class Viewers implements vscode.WebviewPanelSerializer {
  readonly #open = new Set<Viewer>();
  readonly #home: vscode.Uri;
  readonly #stops: Stops;

  constructor(home: vscode.Uri, stops: Stops) {
    this.#home = home;
    this.#stops = stops;
  }

  viewVariable(row: VariableContext): Promise<void> {
    const variable = row.variable ?? row;
    return this.viewExpression(variable.evaluateName ?? variable.name);
  }

  /** Asks for the expression, unless a key binding or another extension gives one. */
  async viewExpression(given: unknown): Promise<void> {
    const expression = (typeof given === "string" ? given : await askForExpression())?.trim();
    if (!expression) {
      return;
    }
    const others = [...this.#open];
    const existing = others.find((viewer) => viewer.expression === expression);
    if (existing) {
      existing.panel.reveal();
      return;
    }
    const column = others.at(-1)?.panel.viewColumn ?? vscode.ViewColumn.Beside;
    const options = { retainContextWhenHidden: true }; // the page remembers the last stop's values
    this.#fill(vscode.window.createWebviewPanel(viewType, expression, column, options), expression);
  }

  /** Brings a viewer back after the window is reloaded, or its locked group would be left empty. */
  deserializeWebviewPanel(panel: vscode.WebviewPanel): Promise<void> {
    this.#fill(panel, panel.title);
    return Promise.resolve();
  }

  #fill(panel: vscode.WebviewPanel, expression: string): void {
    const viewer = new Viewer(expression, panel, this.#home, this.#stops);
    this.#open.add(viewer);
    viewer.panel.onDidDispose(() => this.#open.delete(viewer));
  }
}

function askForExpression(): Thenable<string | undefined> {
  const editor = vscode.window.activeTextEditor;
  const range = editor?.selection.isEmpty
    ? editor.document.getWordRangeAtPosition(editor.selection.active)
    : editor?.selection;
  return vscode.window.showInputBox({
    title: "View Array",
    prompt: "An array or a buffer, such as grid, cube[0] or p[0:100]",
    value: range && editor?.document.getText(range),
  });
}
