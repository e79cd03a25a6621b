// The programs that the tests run.

import { execFileSync } from "node:child_process";
import * as path from "node:path";
import { chromium, type Browser } from "playwright-core";

export const root = path.resolve(import.meta.dirname, "../..");
export const binary = path.join(root, "bin/dap-numba");
export const python = process.env.DAP_NUMBA_NEW_PYTHON ?? path.join(root, ".env/bin/python");
export const jupyterPython = path.join(root, ".jupyter/bin/python");

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
    ignoreDefaultArgs: ["--hide-scrollbars"],
  });
}

/** Installs our kernel under a folder, and gives the value of JUPYTER_PATH that finds it. */
export function installKernel(prefix: string): string {
  execFileSync(binary, ["kernel", "install", "--python", jupyterPython, "--prefix", prefix]);
  return `${prefix}/share/jupyter`;
}
