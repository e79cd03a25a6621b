import * as path from "node:path";
import * as vscode from "vscode";
import { bundledDebugpy, chosenInterpreter, defaultEnvFile } from "./python.ts";
import { debugType } from "./stops.ts";

function launching(name: string, program: string): vscode.DebugConfiguration {
  return { type: debugType, request: "launch", name, program, console: "integratedTerminal" };
}

/** The script that F5 last ran, which is probably the host of a kernel being edited. */
let lastScript: string | undefined;

export function forgetLastScript(): void {
  lastScript = undefined;
}

function currentDocument(): vscode.TextDocument | undefined {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  return editors.find((editor) => editor?.document.uri.scheme === "file")?.document;
}

async function scriptToRun(document: vscode.TextDocument | undefined): Promise<string | undefined> {
  if (document?.languageId === "python") {
    return document.uri.fsPath;
  }
  if (lastScript !== undefined) {
    return lastScript;
  }
  const scripts = document
    ? await vscode.workspace.findFiles(new vscode.RelativePattern(path.dirname(document.uri.fsPath), "*.py"))
    : [];
  if (scripts.length === 0) {
    throw new Error("Open the Python file to debug. For a C or C++ host, name the executable in launch.json.");
  }
  const choices = scripts.map(({ fsPath }) => ({ label: path.basename(fsPath), fsPath }));
  choices.sort((a, b) => a.label.localeCompare(b.label));
  return (await vscode.window.showQuickPick(choices, { title: "Which program runs this code?" }))?.fsPath;
}

export const configurations: vscode.DebugConfigurationProvider = {
  async resolveDebugConfiguration(folder, given) {
    let configuration = given;
    // With no launch.json there is no request.
    if (!given.request) {
      const document = currentDocument();
      const script = await scriptToRun(document);
      if (script === undefined) {
        return undefined;
      }
      lastScript = script;
      configuration = { ...given, ...launching(path.basename(script), script) };
      if (document?.languageId !== "python") {
        configuration.__startedFrom = document?.uri.fsPath; // see notices.ts
      }
    }
    if (configuration.request === "launch") {
      if (configuration.pythonPath === undefined) {
        configuration.python ??= await chosenInterpreter(folder?.uri ?? vscode.window.activeTextEditor?.document.uri);
      }
      configuration.envFile ??= folder && defaultEnvFile(folder);
      configuration.cwd ??= folder?.uri.fsPath;
      if (configuration.console === "integratedTerminal") {
        configuration.internalConsoleOptions ??= "neverOpen"; // or the debug console would hide the program's prompts
      }
    } else if (!["coreFile", "connect", "listen", "port"].some((key) => key in configuration)) {
      configuration.processId ??= "${command:pickProcess}";
    }
    configuration.debugpyPath ??= bundledDebugpy();
    return configuration;
  },
};

/** Runs the script that F5 would, with the default checks. */
export async function checkCurrentFile(): Promise<void> {
  const script = await scriptToRun(currentDocument());
  if (script !== undefined) {
    lastScript = script;
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(script));
    // An IndexError would end the program at its first fault.
    const keys = { checks: ["default"], boundsCheck: false };
    await vscode.debug.startDebugging(folder, { ...launching(`Check ${path.basename(script)}`, script), ...keys });
  }
}

/** Serves ${command:pickArgs}. The answer is for a shell to split. */
export function pickArgs(): Thenable<string | undefined> {
  return vscode.window.showInputBox({ title: "Arguments", prompt: "As you would type them after the program's name" });
}

export const dynamicConfigurations: vscode.DebugConfigurationProvider = {
  provideDebugConfigurations(folder) {
    if (!folder && vscode.workspace.workspaceFolders) {
      return []; // it is also asked for each folder
    }
    return [
      launching("Numba/OpenCL: Current file", "${file}"),
      { type: debugType, request: "attach", name: "Numba/OpenCL: Attach", processId: "${command:pickProcess}" },
    ];
  },
};
