import * as fs from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";

interface Process extends vscode.QuickPickItem {
  id: number;
  /** Whether it has loaded Numba or OpenCL. */
  likely: boolean;
}

async function describe(id: number): Promise<Process | undefined> {
  try {
    const command = (await fs.readFile(`/proc/${id}/cmdline`, "utf8")).split("\0").filter(Boolean);
    const user = process.getuid?.();
    if (command[0] === undefined || (user !== 0 && (await fs.stat(`/proc/${id}`)).uid !== user)) {
      return undefined;
    }
    const libraries = await fs.readFile(`/proc/${id}/maps`, "utf8").catch(() => "");
    const likely = /libllvmlite|libOpenCL|libpocl/.test(libraries);
    return { id, likely, label: path.basename(command[0]), description: String(id), detail: command.join(" ") };
  } catch {
    return undefined; // it has ended
  }
}

export async function pickProcess(): Promise<string | undefined> {
  const ids = (await fs.readdir("/proc")).map(Number).filter((id) => id > 0 && id !== process.pid);
  const processes = (await Promise.all(ids.map(describe))).filter((found) => found !== undefined);
  processes.sort((a, b) => b.id - a.id);
  const section = (label: string, likely: boolean): (Process | vscode.QuickPickItem)[] => [
    { label, kind: vscode.QuickPickItemKind.Separator },
    ...processes.filter((found) => found.likely === likely),
  ];
  const choice = await vscode.window.showQuickPick([...section("Numba or OpenCL", true), ...section("Other", false)], {
    title: "Attach to a process",
    matchOnDescription: true,
    matchOnDetail: true,
  });
  return choice?.description;
}
