import assert from "node:assert/strict";
import { test } from "node:test";
import { lastMentions, shorten } from "../src/host/mentions.ts";

function linesOf(names: string[], source: string, isPython: boolean): (number | undefined)[] {
  const mentions = lastMentions(source.split("\n"), isPython);
  return names.map((name) => mentions.get(name));
}

test("inline values skip other functions, members, strings and comments", () => {
  const python = `def other(z):
    pass
def outer(a, b, größe):
    """a and
    b"""
    for i in a.b:  # größe
        print("a", i)`;
  assert.deepEqual(linesOf(["z", "a", "b", "größe", "i"], python, true), [undefined, 5, 2, 2, 6]);
  const c = `int other(int z) { return z; }
__kernel void k(__global int *p,
                int x)
{
    p->x = 1; /* x */`;
  assert.deepEqual(linesOf(["z", "p", "x"], c, false), [undefined, 4, 2]);
});

test("an inline value is never cut inside a number", () => {
  assert.equal(shorten("[1.0, 1.2345e+16]", 12), "[1.0, …");
  assert.equal(shorten("1.2345e+16", 4), "1.2345e+16");
});
