import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { messageOf, type Exportable, type Selection, type Sighting } from "../protocol.ts";
import { ask } from "./stops.ts";

/** An array that can be read now. */
export interface Shown {
  session: vscode.DebugSession;
  sighting: Sighting;
}

interface Choice extends vscode.QuickPickItem {
  extension: string;
  request: Selection & { picture?: string };
}

function choicesFor({ info }: Sighting, { slice, picture }: Exportable): Choice[] {
  const extensions = info.dtype !== undefined || info.fields ? ["npy", "csv"] : ["csv"];
  const choices = (what: string, request: Selection): Choice[] =>
    extensions.map((extension) => ({ label: `${what} as .${extension}`, extension, request }));
  return [
    ...choices("Whole array", {}),
    ...(slice ? choices("This slice", slice) : []),
    ...(picture ? [{ label: "The picture as .png", extension: "png", request: picture }] : []),
  ];
}

function askWhere({ session, sighting }: Shown, extension: string): Thenable<vscode.Uri | undefined> {
  const name = sighting.expression.replace(/[^\p{L}\p{N}_]+/gu, "_").replace(/^_|_$/g, "") || "array";
  const folder = session.workspaceFolder?.uri.fsPath ?? homedir();
  return vscode.window.showSaveDialog({
    defaultUri: vscode.Uri.file(path.join(folder, `${name}.${extension}`)),
    title: "Export",
    filters: { [extension]: [extension] },
  });
}

function isSameArray(one: Sighting, other: Sighting): boolean {
  const likeness = ({ expression, identity, info }: Sighting): string =>
    JSON.stringify([expression, identity, info.type, info.shape]);
  return likeness(one) === likeness(other) && (one.identity !== undefined || one.stop === other.stop);
}

/**
 * The adapter writes the file, so the data never passes through the editor. The program may move while the
 * dialogs are open, so the array is looked up again after them.
 */
export async function exportArray(current: () => Promise<Shown | undefined>, parts: Exportable): Promise<void> {
  const before = await current();
  const choice = before && (await vscode.window.showQuickPick(choicesFor(before.sighting, parts), { title: "Export" }));
  const file = before && choice && (await askWhere(before, choice.extension));
  if (!before || !choice || !file) {
    return;
  }
  try {
    if (file.scheme !== "file") {
      throw new Error("Choose a folder on the machine where the program runs.");
    }
    const now = await current();
    if (!now || !isSameArray(before.sighting, now.sighting)) {
      throw new Error("The program has moved on, and the viewer no longer shows that array. Export it at a stop.");
    }
    const { variablesReference } = now.sighting.info;
    const request = { variablesReference, ...choice.request, fields: true, path: file.fsPath };
    const { note } = await ask<{ note: string }>(now.session, "dap-numba/arraySave", request);
    const when = now.sighting.stop === before.sighting.stop ? "" : ", as it is at the new stop";
    void vscode.window.showInformationMessage(`Saved ${path.basename(file.fsPath)}${when}${note && ` (${note})`}.`);
  } catch (error) {
    // Modal, because a notification would turn the debuggee's text into links.
    void vscode.window.showErrorMessage("Nothing was saved.", { modal: true, detail: messageOf(error) });
  }
}
