import * as vscode from "vscode";
import { lastMentions, shorten } from "./mentions.ts";
import { ask, debugType } from "./stops.ts";

const width = 44;

async function localsOf(session: vscode.DebugSession, frameId: number): Promise<Map<string, string>> {
  const { scopes } = await ask<{ scopes: { variablesReference: number; expensive: boolean }[] }>(session, "scopes", {
    frameId,
  });
  if (scopes[0] === undefined || scopes[0].expensive) {
    return new Map();
  }
  const { variables } = await ask<{ variables: { name: string; value: string }[] }>(session, "variables", {
    variablesReference: scopes[0].variablesReference,
  });
  return new Map(variables.map(({ name, value }) => [name, value]));
}

const provider: vscode.InlineValuesProvider = {
  async provideInlineValues(document, _viewport, { frameId, stoppedLocation }) {
    const session = vscode.debug.activeDebugSession;
    if (session?.type !== debugType) {
      return [];
    }
    const locals = await localsOf(session, frameId).catch(() => new Map<string, string>()); // it has resumed
    const lines = Array.from({ length: stoppedLocation.start.line + 1 }, (_, line) => document.lineAt(line).text);
    const values = [...lastMentions(lines, document.languageId === "python")].flatMap(([name, line]) => {
      const value = locals.get(name);
      const range = document.lineAt(line).range;
      return value === undefined ? [] : new vscode.InlineValueText(range, `${name} = ${shorten(value, width)}`);
    });
    return values.sort((a, b) => a.text.length - b.text.length); // or an array would push the numbers out of sight
  },
};

/** The provider exists only during our sessions, or it would displace what other debuggers show. */
export function provideInlineValuesInSessions(): vscode.Disposable {
  let registration: vscode.Disposable | undefined;
  const listener = vscode.debug.onDidChangeActiveDebugSession((session) => {
    registration?.dispose();
    registration =
      session?.type === debugType
        ? vscode.languages.registerInlineValuesProvider(["python", "opencl", "c", "cpp"], provider)
        : undefined;
  });
  return new vscode.Disposable(() => {
    listener.dispose();
    registration?.dispose();
  });
}
