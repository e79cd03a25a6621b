import { accessSync, constants, statSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";

function canExecute(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The adapter's executable: the one that the setting names, or else the bundled one. */
export class Binary {
  readonly #bundled: string;

  constructor(bundled: string) {
    this.#bundled = bundled;
  }

  get #setting(): string {
    return vscode.workspace.getConfiguration("dap-numba").get<string>("path") ?? "";
  }

  get path(): string {
    return this.#setting || this.#bundled;
  }

  /** Tells the user if it cannot be run, since VS Code itself would say nothing. */
  check(): boolean {
    const file = this.path;
    const folders = (process.env.PATH ?? "").split(path.delimiter);
    const candidates = file.includes("/") ? [file] : folders.map((folder) => path.join(folder, file));
    const isSound = candidates.some(canExecute);
    if (!isSound) {
      this.complain("is not an executable file");
    }
    return isSound;
  }

  complain(problem: string): void {
    if (!this.#setting) {
      void vscode.window.showErrorMessage(`The bundled ${this.path} ${problem}. Install the extension again.`);
      return;
    }
    const message = `The setting dap-numba.path names ${this.path}, which ${problem}.`;
    void vscode.window.showErrorMessage(message, "Open Settings").then(async (chosen) => {
      if (chosen) {
        await vscode.commands.executeCommand("workbench.action.openSettings", "dap-numba.path");
      }
    });
  }
}
