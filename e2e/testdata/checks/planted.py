"""Generates programs that have one planted fault or none, and finds the faults with a model in plain Python.

Usage: planted.py FIRST_SEED COUNT FILE. It writes one program with a function for each seed, and prints the findings.
"""

import json
import random
import sys
from pathlib import Path

import numpy

HEADER = """
import numpy as np
from numba import njit, prange

@njit
def put(target, at, value):
    target[at] = value

@njit
def total_of(values):
    total = 0.0
    for k in range(len(values)):
        total += values[k]
    return total

def padded(rows, columns):
    return np.zeros((rows + 4, columns))[2:-2]
"""

# Statements for a prange loop over i < n. {own} is one-to-one in i, and {column} < 4.
CORRECT = [
    "out[{own}, {column}] = given[{any}, {column}] + 1",
    "out[{own}, {column}] += given[{any}, 0]",
    "out[{own}, 1:3] = given[{any}, :2]",
    "out[{own}, :] = 3",
    "put(out[{own}], {column}, 2.0)",
    "put(out[:, {column}], {own}, 2.0)",
    "out.T[{column}, {own}] = total_of(given[{any}])",
    "row = out[{own}]\nrow[::2] = row[1] + 1",
    "total += out[{own}, {column}] * fresh[{any}]",
    "total += given[{any}].sum()",
    "scratch = np.empty(3)\nscratch[:2] = 1\nscratch[2] = scratch[0]\nout[{own}, 0] = total_of(scratch)",
    "if i % 2:\n    out[{own}, {column}] = fresh[{any}]",
]
FAULTY = [
    "out[({own} + {step}) % n, {column}] = 1\nout[{own}, :] = 2",
    "out[i // {step} // 2, {column}] += 1",
    "put(out[{step}], {column}, 1.0)",
    "out[{own}, 0] = total_of(out[:, 0])",
    "out[i : i + 2, {column}] = 1",
    "out[{own}, 1] = out[:, 1].sum()",
    "total += given[i + {step}, {column}]",
    "put(given[0], 4 + i % {step}, 0.0)",
    "total += given[-n - i % 2, 0]",
    "scratch = np.empty(4)\nscratch[{step}:] = 1\ntotal += scratch[i % 4]",
    "scratch = np.empty(4)\nscratch[::{step} + 1] = 1\ntotal += total_of(scratch)",
    "scratch = np.empty((2, 2))\nscratch[i % 2] = 1\ntotal += scratch.sum()",
]


def generate(seed):
    choose = random.Random(seed)
    is_faulty = seed % 3 > 0
    faulty_loop = choose.randrange(2) if is_faulty else None
    lines = ["@njit(parallel=True)", f"def seed_{seed}(given, out):", "    n, total = len(out), 0.0"]
    lines += ["    fresh = np.empty(n)", "    for i in prange(n):", "        fresh[n - 1 - i] = i"]
    for loop in range(2):
        own = choose.choice(["i", "n - 1 - i", "(i + 2) % n", "(3 * i) % n"])
        body = choose.sample(CORRECT, 3)
        if loop == faulty_loop:
            body.insert(choose.randrange(4), choose.choice(FAULTY))
        lines.append("    for i in prange(n):")
        for statement in body:
            fields = {"column": choose.randrange(4), "step": choose.randint(1, 2)}
            text = statement.format(own=f"({own})", any=choose.choice(["i", "0", "-1", "i // 2"]), **fields)
            lines += ["        " + line for line in text.split("\n")]
    size = choose.choice([5, 7, 8])
    return "\n".join([*lines, "    return total", f"seed_{seed}(padded({size}, 4), padded({size}, 4))", "", ""])


class Cell:
    def __init__(self, is_set):
        self.is_set, self.writer, self.readers = is_set, None, set()


class Model:
    """Stands in for NumPy and Numba. An iteration is known by its loop and its index."""

    def __init__(self):
        self.findings, self.iteration = set(), None

    def found(self, check):
        frame = sys._getframe()
        while frame.f_code.co_filename == __file__:
            frame = frame.f_back
        self.findings.add((frame.f_lineno, check))

    def prange(self, count):
        loop = object()
        for i in range(count):
            self.iteration = (loop, i)
            yield i
        self.iteration = None

    def touch(self, cell, writes, is_used=False):
        now, rivals = self.iteration, {cell.writer, *(cell.readers if writes else ())} - {None}
        if now and any(loop is now[0] and i != now[1] for loop, i in rivals):
            self.found("race")
        if is_used and not cell.is_set:
            self.found("uninitialized")
        if writes:
            cell.is_set, cell.writer = True, now
        else:
            cell.readers.add(now)

    def zeros(self, shape, is_set=True):
        return Array(self, numpy.vectorize(lambda _: Cell(is_set), otypes=[object])(numpy.zeros(shape)))

    def empty(self, shape):
        return self.zeros(shape, is_set=False)


class Array:
    """Values play no part in what these programs touch, so every element reads as 0."""

    def __init__(self, model, cells):
        self.model, self.cells = model, cells

    def __len__(self):
        return len(self.cells)

    @property
    def T(self):
        return Array(self.model, self.cells.T)

    def pick(self, index):
        try:
            return self.cells[index]
        except IndexError:
            self.model.found("bounds")
            return Cell(True)

    def __getitem__(self, index):
        picked = self.pick(index)
        if not isinstance(picked, Cell):
            return Array(self.model, picked)
        self.model.touch(picked, writes=False, is_used=True)
        return 0.0

    def __setitem__(self, index, value):
        for cell in value.cells.flat if isinstance(value, Array) else ():
            self.model.touch(cell, writes=False)
        for cell in numpy.ravel(self.pick(index)):
            self.model.touch(cell, writes=True)

    def sum(self):
        for cell in self.cells.flat:
            self.model.touch(cell, writes=False, is_used=True)
        return 0.0


def njit(function=None, **options):
    return function or njit


first, count, path = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
text = HEADER + "\n" + "".join(generate(seed) for seed in range(first, first + count))
Path(path).write_text(text)
model = Model()
exec(
    compile(text.replace("import numpy", "#").replace("from numba", "#"), path, "exec"),
    {"np": model, "njit": njit, "prange": model.prange},
)
print(json.dumps([{"line": line, "check": check} for line, check in sorted(model.findings)]))
