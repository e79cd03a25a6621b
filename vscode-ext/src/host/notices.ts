// What the user must hear of, although the Debug Console is closed.

import * as path from "node:path";
import * as vscode from "vscode";
import type { Binary } from "./binary.ts";
import { forgetLastScript } from "./configuration.ts";

interface Message {
  command?: string;
  event?: string;
  body?: { category?: string; output?: string; hitBreakpointIds?: number[] };
}

const launchWarning = /^The (launch key|envFile) /;

/** A notification would turn [text](address) into a link. */
function warn(text: string, ...choices: string[]): Thenable<string | undefined> {
  return vscode.window.showWarningMessage(text.replaceAll("](", "] ("), ...choices);
}

function stoppingBreakpointsIn(file: string): vscode.Breakpoint[] {
  return vscode.debug.breakpoints.filter(
    (breakpoint) =>
      breakpoint instanceof vscode.SourceBreakpoint &&
      breakpoint.enabled &&
      !breakpoint.logMessage &&
      breakpoint.location.uri.fsPath === file,
  );
}

async function includesAny(session: vscode.DebugSession, ids: number[], file: string): Promise<boolean> {
  const known = await Promise.all(stoppingBreakpointsIn(file).map((it) => session.getDebugProtocolBreakpoint(it)));
  return known.some((breakpoint?: { id?: number }) => ids.includes(breakpoint?.id ?? 0));
}

async function explainMiss(program: string, file: string): Promise<void> {
  const text = `${path.basename(program)} ran, and never reached a breakpoint in ${path.basename(file)}.`;
  if (await warn(text, "Choose Another Program")) {
    forgetLastScript();
    await vscode.window.showTextDocument(vscode.Uri.file(file));
    await vscode.commands.executeCommand("workbench.action.debug.start");
  }
}

export function trackNotices(session: vscode.DebugSession, binary: Binary): vscode.DebugAdapterTracker {
  const { program, __startedFrom: file } = session.configuration as { program?: string; __startedFrom?: string };
  const hits: Promise<boolean>[] = [];
  let [hasAnswered, isStopping] = [false, false];
  const noteEnd = (): void => {
    if (!hasAnswered && !isStopping) {
      isStopping = true;
      binary.complain("ended without answering");
    }
  };
  const noteExit = async (): Promise<void> => {
    const wasHit = (await Promise.all(hits)).includes(true);
    if (program && file && !wasHit && !isStopping && stoppingBreakpointsIn(file).length > 0) {
      await explainMiss(program, file);
    }
  };
  return {
    onWillReceiveMessage: ({ command }: Message) => {
      isStopping ||= hasAnswered && command === "terminate";
    },
    onDidSendMessage: ({ event, body }: Message) => {
      hasAnswered = true;
      if (event === "output" && body?.category === "console" && launchWarning.test(body.output ?? "")) {
        void warn(body.output ?? "");
      } else if (event === "stopped" && file) {
        hits.push(includesAny(session, body?.hitBreakpointIds ?? [], file));
      } else if (event === "exited") {
        void noteExit();
      }
    },
    onError: noteEnd,
    onExit: noteEnd,
  };
}
