// What Microsoft's Python extensions offer, if they are installed.

import { existsSync, statSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";

interface PythonExtension {
  environments: {
    getActiveEnvironmentPath(resource?: vscode.Uri): { path: string };
    resolveEnvironment(environment: { path: string }): Promise<{ executable: { uri?: vscode.Uri } } | undefined>;
  };
}

export async function chosenInterpreter(resource: vscode.Uri | undefined): Promise<string | undefined> {
  const extension = await vscode.extensions.getExtension<PythonExtension>("ms-python.python")?.activate();
  // The active path may be an environment's folder, or just "python".
  const environment = await extension?.environments.resolveEnvironment(
    extension.environments.getActiveEnvironmentPath(resource),
  );
  return environment?.executable.uri?.fsPath;
}

/** Gives the file that the Python extension would load, if that is there. */
export function defaultEnvFile({ uri }: vscode.WorkspaceFolder): string | undefined {
  const setting = vscode.workspace.getConfiguration("python", uri).get<string>("envFile") ?? ".env";
  const file = path.resolve(
    uri.fsPath,
    setting.replaceAll(/\$\{workspace(Folder|Root)\}/g, () => uri.fsPath),
  );
  return existsSync(file) && statSync(file).isFile() ? file : undefined;
}

export function bundledDebugpy(): string | undefined {
  const extension = vscode.extensions.getExtension("ms-python.debugpy");
  const folder = extension && path.join(extension.extensionPath, "bundled", "libs");
  return folder && existsSync(path.join(folder, "debugpy")) ? folder : undefined;
}
