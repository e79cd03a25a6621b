import { spawn } from "node:child_process";
import * as vscode from "vscode";
import { chosenInterpreter } from "./python.ts";

/** Checks the interpreter that F5 would use. */
export async function runDoctor(binary: string, report: vscode.OutputChannel): Promise<void> {
  const file = vscode.window.activeTextEditor?.document.uri;
  const folder = (file && vscode.workspace.getWorkspaceFolder(file)) ?? vscode.workspace.workspaceFolders?.[0];
  const python = await chosenInterpreter(folder?.uri);
  report.clear();
  report.show(true);
  const doctor = spawn(binary, python ? ["doctor", "--python", python] : ["doctor"], {
    cwd: folder?.uri.fsPath,
    env: { ...process.env, DAP_NUMBA_EDITOR: "vscode" },
  });
  for (const stream of [doctor.stdout, doctor.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => report.append(text));
  }
  const finished = new Promise((resolve, reject) => doctor.on("close", resolve).on("error", reject));
  await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: "Checking Numba and OpenCL", cancellable: true },
    (_progress, token) => {
      token.onCancellationRequested(() => doctor.kill());
      return finished;
    },
  );
}
