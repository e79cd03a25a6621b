import * as path from "node:path";
import * as vscode from "vscode";
import { bundledDebugpy, chosenInterpreter } from "./python.ts";
import { debugType } from "./stops.ts";

function launching(name: string, program: string): vscode.DebugConfiguration {
  return { type: debugType, request: "launch", name, program, console: "integratedTerminal" };
}

/** The script that F5 last ran, which is probably the host of a kernel being edited. */
let lastScript: string | undefined;

async function scriptToRun(): Promise<string | undefined> {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  const document = editors.find((editor) => editor?.document.uri.scheme === "file")?.document;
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
      const script = await scriptToRun();
      if (script === undefined) {
        return undefined;
      }
      lastScript = script;
      configuration = { ...given, ...launching(path.basename(script), script) };
    }
    if (configuration.request === "launch") {
      configuration.python ??= await chosenInterpreter(folder?.uri ?? vscode.window.activeTextEditor?.document.uri);
      configuration.cwd ??= folder?.uri.fsPath;
      if (configuration.console === "integratedTerminal") {
        configuration.internalConsoleOptions ??= "neverOpen"; // or the debug console would hide the program's prompts
      }
    } else if (configuration.coreFile === undefined) {
      configuration.processId ??= "${command:pickProcess}";
    }
    configuration.debugpyPath ??= bundledDebugpy();
    return configuration;
  },
};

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
