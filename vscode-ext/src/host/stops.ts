import * as vscode from "vscode";

export const debugType = "dap-numba";

/** The Jupyter extension's. A session of this type is ours if the kernel says so. */
const notebookDebugType = "Python Kernel Debug Adapter";

export async function ask<Body>(session: vscode.DebugSession, command: string, args: object): Promise<Body> {
  return (await session.customRequest(command, args)) as Body;
}

export interface StackFrame {
  id: number;
  name: string;
  line: number;
  source?: { path?: string };
}

/** The selected frame of a stopped program. */
export interface Focus {
  session: vscode.DebugSession;
  threadId: number;
  frameId: number;
  functionName: string;
  stop: number;
  /** The stop's frames that have been asked for, by id, as the adapter gave them. VS Code rewrites a reply's paths. */
  frames: ReadonlyMap<number, StackFrame>;
}

interface Message {
  seq: number;
  request_seq?: number;
  event?: string;
  command?: string;
  success?: boolean;
  arguments?: { context?: string };
  body?: { stackFrames?: StackFrame[]; dapNumba?: boolean };
}

const resumes = new Set(["continue", "next", "stepIn", "stepOut", "restart", "terminate"]);

const assignments = new Set(["setVariable", "setExpression", "writeMemory"]);

interface SessionState {
  stop: number;
  /** This stop's frames, by id. */
  frames: Map<number, StackFrame>;
}

/** Follows the sessions, since VS Code has no event for a stop or an assignment. */
export class Stops implements vscode.Disposable {
  readonly #sessions = new Map<string, SessionState>();
  readonly #changed = new vscode.EventEmitter<void>();
  /** Fires when the focus moves, or the values under it may have changed. */
  readonly onDidChange = this.#changed.event;
  readonly #subscriptions = vscode.Disposable.from(
    this.#changed,
    vscode.debug.onDidChangeActiveStackItem(() => this.#changed.fire()),
    vscode.debug.onDidChangeActiveDebugSession(() => this.#tellMenus()),
    ...[debugType, notebookDebugType].map((type) =>
      vscode.debug.registerDebugAdapterTrackerFactory(type, {
        createDebugAdapterTracker: (session) => this.#track(session),
      }),
    ),
  );

  get anySession(): boolean {
    return this.#sessions.size > 0;
  }

  get focus(): Focus | undefined {
    const item = vscode.debug.activeStackItem;
    if (!(item instanceof vscode.DebugStackFrame)) {
      return undefined;
    }
    const state = this.#sessions.get(item.session.id);
    const functionName = state?.frames.get(item.frameId)?.name;
    return state && functionName !== undefined
      ? { session: item.session, threadId: item.threadId, frameId: item.frameId, functionName, ...state }
      : undefined;
  }

  #tellMenus(): void {
    const isOurs = this.#sessions.has(vscode.debug.activeDebugSession?.id ?? "");
    void vscode.commands.executeCommand("setContext", "dap-numba.isOurSession", isOurs);
  }

  #track(session: vscode.DebugSession): vscode.DebugAdapterTracker {
    const state: SessionState = { stop: 0, frames: new Map() };
    const writes = new Set<number>();
    const begin = (): void => {
      this.#sessions.set(session.id, state);
      this.#tellMenus();
    };
    if (session.type === debugType) {
      begin();
    }
    const end = (): void => {
      this.#sessions.delete(session.id);
      this.#changed.fire();
    };
    return {
      onWillReceiveMessage: ({ seq, command, arguments: args }: Message) => {
        if (assignments.has(command ?? "") || args?.context === "repl") {
          writes.add(seq);
        }
      },
      onDidSendMessage: ({ event, command, success, request_seq, body }: Message) => {
        if (command === "initialize" && body?.dapNumba) {
          begin();
        }
        for (const frame of body?.stackFrames ?? []) {
          state.frames.set(frame.id, frame);
        }
        if (event === "stopped" || event === "continued" || (success && resumes.has(command ?? ""))) {
          state.stop += event === "stopped" ? 1 : 0;
          state.frames.clear();
          this.#changed.fire();
        } else if (writes.delete(request_seq ?? 0)) {
          this.#changed.fire();
        }
      },
      onWillStopSession: end,
      onExit: end,
    };
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }
}
