// The page's line to the extension, and through it to the adapter.

import type { FromPage, Requests, Selection, Sighting, ToPage } from "../protocol.ts";

const extension = acquireVsCodeApi();
const waiting = new Map<number, PromiseWithResolvers<unknown>>();
let lastId = 0;

export function post(message: FromPage): void {
  extension.postMessage(message);
}

export function listen(receive: (message: Exclude<ToPage, { kind: "reply" }>) => void): void {
  window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
    if (data.kind !== "reply") {
      receive(data);
    } else if (data.error === undefined) {
      waiting.get(data.id)?.resolve(data.body);
    } else {
      waiting.get(data.id)?.reject(new Error(data.error));
    }
  });
  post({ kind: "ready" });
}

export async function request<Command extends keyof Requests>(
  { info: { variablesReference } }: Sighting,
  command: Command,
  given: Omit<Requests[Command]["arguments"], "variablesReference">,
): Promise<Requests[Command]["body"]> {
  const id = ++lastId;
  const reply = Promise.withResolvers();
  waiting.set(id, reply);
  post({ kind: "request", id, command, arguments: { ...given, variablesReference } });
  try {
    return (await reply.promise) as Requests[Command]["body"];
  } finally {
    waiting.delete(id);
  }
}

export interface Sample {
  shape: number[];
  values: Float64Array;
}

export async function requestSample(sighting: Sighting, selection: Selection, keepNonFinite: boolean): Promise<Sample> {
  const { shape, data } = await request(sighting, "arrayFloats", { ...selection, keepNonFinite });
  const text = atob(data);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) {
    bytes[i] = text.charCodeAt(i);
  }
  return { shape, values: new Float64Array(bytes.buffer) };
}

/** Runs one job at a time, and of those that wait only the last, so that dragging leaves no backlog. */
export function latestOnly(): (job: () => Promise<void>) => void {
  let next: (() => Promise<void>) | undefined;
  let busy = false;
  const advance = (): void => {
    const job = next;
    next = undefined;
    busy = job !== undefined;
    void job?.().finally(advance);
  };
  return (job) => {
    next = job;
    if (!busy) {
      advance();
    }
  };
}
