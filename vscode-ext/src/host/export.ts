import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { messageOf, type ArrayInfo, type Selection } from "../protocol.ts";
import { ask } from "./stops.ts";

interface Choice extends vscode.QuickPickItem {
  extension: string;
  selection: Selection;
}

/** The slice is what the grid shows, if that is not simply the whole array. */
function choicesFor(info: ArrayInfo, slice: Selection | undefined): Choice[] {
  const numeric = info.dtype !== undefined;
  const choices = (what: string, selection: Selection, drawn: boolean): Choice[] =>
    [numeric && "npy", "csv", numeric && drawn && "png"]
      .filter((extension) => extension !== false)
      .map((extension) => ({ label: `${what} as .${extension}`, extension, selection }));
  return [...choices("Whole array", {}, !slice), ...(slice ? choices("This slice", slice, true) : [])];
}

/** The adapter writes the file, so the data never passes through the editor. */
export async function exportArray(
  session: vscode.DebugSession,
  expression: string,
  info: ArrayInfo,
  slice: Selection | undefined,
): Promise<void> {
  const choice = await vscode.window.showQuickPick(choicesFor(info, slice), { title: "Export" });
  if (!choice) {
    return;
  }
  const name = expression.replace(/[^\p{L}\p{N}_]+/gu, "_").replace(/^_|_$/g, "") || "array";
  const folder = session.workspaceFolder?.uri.fsPath ?? homedir();
  const file = await vscode.window.showSaveDialog({
    defaultUri: vscode.Uri.file(path.join(folder, `${name}.${choice.extension}`)),
    title: "Export",
    filters: { [choice.extension]: [choice.extension] },
  });
  if (!file) {
    return;
  }
  try {
    if (file.scheme !== "file") {
      throw new Error("Choose a folder on the machine where the program runs.");
    }
    const request = { variablesReference: info.variablesReference, ...choice.selection, path: file.fsPath };
    const { note } = await ask<{ note: string }>(session, "dap-numba/arraySave", request);
    void vscode.window.showInformationMessage(`Saved ${path.basename(file.fsPath)}${note && ` (${note})`}.`);
  } catch (error) {
    // Modal, because a notification would turn the debuggee's text into links.
    void vscode.window.showErrorMessage("Nothing was saved.", { modal: true, detail: messageOf(error) });
  }
}
