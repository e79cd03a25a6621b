import { readFile } from "node:fs/promises";
import type { ArrayInfo } from "../protocol.ts";
import { ask, type Focus, type StackFrame } from "./stops.ts";

/** A variable, a member or a basic slice: what lies in the program, and is no copy. */
const place = /^[\p{ID_Continue}.]+(\[([-\d\s:,.]*|'\w+'|"\w+")\]|\.\p{ID_Continue}+)*$/u;
const names = /(?<![\p{ID_Continue}.'"])[\p{ID_Start}_][\p{ID_Continue}.]*/gu;

/** Gives the names in an expression, each with its members but without a method that is called. */
function operandsOf(expression: string): string[] {
  const operands = [...expression.matchAll(names)].map(({ 0: name, index }) =>
    /^\s*\(/.test(expression.slice(index + name.length)) ? name.replace(/\.?\p{ID_Continue}*$/u, "") : name,
  );
  return [...new Set(operands)].filter(Boolean);
}

/** NumPy gives a freed array's memory to the next, so the arguments of f(a + 1) and f(b * 2) differ only by this. */
async function callerTextOf({ session, threadId, frameId, frames }: Focus): Promise<string | undefined> {
  const { stackFrames } = await ask<{ stackFrames: StackFrame[] }>(session, "stackTrace", { threadId, levels: 50 });
  const outer = stackFrames.slice(stackFrames.findIndex(({ id }) => id === frameId) + 1);
  const caller = outer.map(({ id }) => frames.get(id)).find((frame) => frame?.source?.path);
  const text = await readFile(caller?.source?.path ?? "", "utf8").catch(() => ""); // there may be none
  return text.split("\n")[(caller?.line ?? 0) - 1]?.trim();
}

/**
 * Tells an array from others that go by the same name, such as the argument of another call. Only arrays with
 * the same identity are compared. A computed one has the identity of its operands, or none.
 */
export async function identityOf(focus: Focus, expression: string, info: ArrayInfo): Promise<string | undefined> {
  const { session, frameId, functionName } = focus;
  const storageOf = (operand: string): Promise<string | undefined> =>
    ask<ArrayInfo>(session, "dap-numba/arrayInfo", { expression: operand, frameId }).then(
      ({ storage }) => storage,
      () => undefined, // it is no array
    );
  const storages = place.test(expression) ? [info.storage] : await Promise.all(operandsOf(expression).map(storageOf));
  return storages.some(Boolean)
    ? JSON.stringify([session.id, functionName, await callerTextOf(focus), storages])
    : undefined;
}
