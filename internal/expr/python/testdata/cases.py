"""Writes some variables as Numba lays them out, and random expressions with what NumPy makes of them.

Usage: cases.py SEED COUNT
"""

from __future__ import annotations

import base64
import json
import math
import random
import struct
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from oracle import show

SEED, COUNT = int(sys.argv[1]), int(sys.argv[2])
chance = random.Random(SEED)
numbers = np.random.default_rng(SEED)
pick = chance.choice


def filled(dtype: str, *shape: int) -> Any:
    kind = np.dtype(dtype).kind
    if kind == "b":
        return numbers.random(shape) < 0.5
    if kind in "iu":
        limits = np.iinfo(dtype)
        values = numbers.integers(max(limits.min, -9), 9, shape).astype(dtype)
        values.flat[[1, -1]] = limits.max, limits.min
        return values
    parts = numbers.normal(0, 10, (2, *shape))
    return (parts[0] + 1j * parts[1] if kind == "c" else parts[0]).astype(dtype)


def make_variables() -> dict[str, Any]:
    found = {name: filled(name, 3, 4) for name in "i1 u1 i2 u2 i4 u4 i8 u8 f4 f8 c8 c16".split()}
    odd = filled("f8", 3, 4)
    odd.flat[numbers.permutation(12)[:6]] = np.nan, np.nan, np.inf, -np.inf, 0.0, 2.0
    records = np.zeros(4, [("id", "i2"), ("pos", "f4", (3,)), ("tag", "S2"), ("ok", "?")])
    records["id"], records["pos"], records["tag"], records["ok"] = (
        filled("i2", 4),
        filled("f4", 4, 3),
        b"ab",
        filled("?", 4),
    )
    # Several blocks long, so that scans divide and merge.
    wide = filled("f8", 300, 260)
    holed = np.asfortranarray(wide.round())
    holed[[250, 7], [3, 200]] = np.nan
    found.update(
        flags=filled("?", 3, 4),
        odd=odd,
        row=filled("f8", 4),
        column=filled("f4", 3, 1),
        cube=filled("f8", 2, 3, 4),
        fortran=np.asfortranarray(filled("f8", 3, 4)),
        back=filled("i4", 6, 8)[::-2, 7::-2],
        empty=np.zeros((0, 4)),
        repeated=np.broadcast_to(filled("i8", 4), (3, 4)),
        lone=np.array(2.5),
        picks=np.array([2, 0, -1]),
        recs=records,
        wide=wide,
        holed=holed,
        long=filled("f4", 100_003),
        n=3,
        k=-7,
        x=2.5,
        z=1 - 2j,
        yes=True,
        h=np.float32(0.1),
        small=np.int8(100),
        unsigned=np.uint64(2**63 + 5),
    )
    return found


VARIABLES = make_variables()
COMPLEX = ["c8", "c16", "z", "2j"]
ARRAYS = "i1 u1 i2 u2 i4 u4 i8 u8 f4 f8 f8 flags odd odd row column cube fortran back empty repeated lone".split()
ARRAYS += ["recs['pos'].T"]
SCALARS = "0 1 2 7 -3 0x10 300 2**63 10**20 2.5 -0.75 1e-3 .5 0.1 0.0 1e308 True False np.nan np.inf".split()
SCALARS += "n k x yes h small unsigned".split()
SCALARS += ["f8[1, 2]", "f4[-1, 0]", "i1[0, 1]", "i8[0, 1]", "u8[0, 1]", "flags[0, 0]", "recs[1]['id']", "(4, 5)[-1]"]
ARITHMETIC = "+ - * / // % & | ^ + - * /".split()
COMPARISONS = "< <= == != > >=".split()
REDUCTIONS = "min max argmin argmax any all".split()
SUMS = "sum mean std var".split()


def scalar(depth: int) -> str:
    if depth == 0:
        return pick(SCALARS)
    a, b, c = (f"({scalar(chance.randrange(depth))})" for _ in range(3))
    return pick(
        [
            f"{a} {pick(ARITHMETIC)} {b} {pick(ARITHMETIC)} {c}",
            f"{a} {pick(ARITHMETIC)} {b}",
            f"{pick(['-', '+', '~', 'not '])}{a}",
            f"{a} {pick(COMPARISONS)} {b} {pick(COMPARISONS)} {c}",
            f"{a} {pick(['and', 'or'])} {b} {pick(['and', 'or'])} {c}",
            f"{a} if {b} else {c}",
            f"{pick(['min', 'max'])}({a}, {b}, {c})",
            f"{a} {pick(['<<', '>>'])} {pick(['1', 'n', '70', 'k'])}",
            f"{pick(['abs', 'int', 'float', 'bool', 'np.isnan', 'np.sqrt', 'math.sqrt', 'math.isinf'])}({a})",
            f"{a} {pick(['in', 'not in'])} (1, 2.5, 0)",
            f"{a}.{pick(['real', 'imag'])}",
        ]
    )


def key() -> str:
    def bound() -> str:
        return pick(["", "", "0", "1", "2", "-1", "-2", "9", "-9", "n", "None"])

    parts: list[Callable[[], str]] = [
        lambda: pick(["0", "1", "-1", "2", "-3", "n"]),
        lambda: f"{bound()}:{bound()}",
        lambda: f"{bound()}:{bound()}:{pick(['2', '-1', '-2', '3', 'k'] * 4 + ['0'])}",
        lambda: pick([":", "...", "None", ":", "...", "None", "1.5", "True"]),
        lambda: pick(["picks", "[1, 0]", "[[0], [1]]", "row > 0", "flags", "flags[:, 0]", "np.isnan(odd)", "[]"]),
    ]
    return ", ".join(pick(parts)() for _ in range(pick([1, 1, 2, 2, 3])))


def reduction(operand: str, names: list[str]) -> str:
    name = pick(names)
    options = pick(["", "", "axis=0", "1", "axis=-1", "axis=(0, 1)", "axis=2", "axis=0, keepdims=True"])
    if name.startswith(("nan", "count")) or chance.random() < 0.3:
        return f"np.{name}({operand}, {options})"
    return f"np.asarray({operand}).{name}({options})" if chance.random() < 0.2 else f"({operand}).{name}({options})"


def array(depth: int) -> str:
    """Nothing here can round otherwise than NumPy does."""
    if depth == 0:
        return pick(ARRAYS)
    a, b = (f"({array(chance.randrange(depth))})" for _ in range(2))
    other = pick([b, f"({pick(SCALARS)})"])
    first, second = chance.sample([a, other], 2)
    return pick(
        [
            f"{first} {pick(ARITHMETIC)} {second}",
            f"{first} {pick(ARITHMETIC + ['<<', '>>'])} {second}",
            f"{pick('-+~')}{a}",
            f"{first} {pick(COMPARISONS)} {second}",
            f"{a}[{key()}]",
            f"{a}[{key()}]",
            f"{a}[{a} > 0]",
            f"{a} ** {pick(['2', '0.5', '0'])}",
            f"{a}.{pick(['T', 'real', 'imag', 'ravel()', 'reshape(2, -1)', 'astype(np.float32)', 'astype(bool)'])}",
            f"{pick(['abs', 'np.isnan', 'np.isinf', 'np.isfinite', 'np.sqrt', 'np.argwhere'])}({a}[None])",
            f"np.where({b} > 1, {first}, {second})"
            if other == b
            else f"np.where({b}, {a}, {pick(['0', '2.5', 'h', 'np.nan'])})",
            f"np.isclose({a}, {b}, atol=3)",
            f"{a}[np.nonzero({a})]",
            reduction(a, [*REDUCTIONS, "nanmin", "nanmax", "count_nonzero"]),
        ]
    )


def rounded() -> str:
    """NumPy's own last digits depend on the processor for these."""
    operand = pick([pick(COMPLEX), pick(["f8", "f4", "row", "i2", "x", "n", "0.1", "h"])])
    other = pick([*COMPLEX, "f8", "f4", "x", "k", "0.3", "n"])
    return pick(
        [
            f"{operand} {pick(['+', '-', '*', '/', '**', '==', '<', '//'])} {other}",
            f"{pick(['abs', 'np.sqrt', 'np.isnan', 'np.conj', '-'])}({operand})",
            reduction(pick(["c8", "c16"]), SUMS + REDUCTIONS),
            reduction(pick(["wide", "holed", "wide.T", "wide[::-1, ::3]"]), [*SUMS, "nansum", "nanmean"]),
            reduction(f"np.asarray({array(1)})", SUMS),
        ]
    )


def large() -> str:
    operand = pick(
        ["wide", "holed", "holed.T", "long", "wide[::-2, 1:]", "np.isnan(holed)", "wide > holed", "holed[holed > 3]"]
    )
    return pick(
        [
            reduction(operand, [*REDUCTIONS, "nanmin", "nanmax", "count_nonzero"]),
            f"np.nonzero(({operand}) > 35)",
            f"np.allclose({operand}, ({operand}) * 1.000001)",
            f"({operand})[{pick(['-1', '299', '40_000'])}]",
        ]
    )


FIXED = Path(__file__).with_name("expressions.txt").read_text("utf-8")


def outcome(expression: str) -> dict[str, Any]:
    try:
        value = eval(expression, {"np": np, "math": math, **VARIABLES})
    except Exception as error:
        # NumPy makes object arrays of huge integers, and only some of its reductions give a scalar an axis.
        has_huge = any(text in expression for text in ("10**20", "2**63", "<< 70"))
        is_huge = "C long" in str(error) or has_huge and "ufunc" in str(error)
        if is_huge or "of dimension 0" in str(error) or "of dimension 1" in str(error) and "arg" in expression:
            return {"skip": True}
        cls = next(cls for cls in type(error).__mro__ if not cls.__name__.startswith(("_", "UFunc")))
        return {"error": cls.__name__, "message": str(error).strip()}
    if isinstance(value, np.dtype):
        return {"text": str(value)}
    if isinstance(value, (np.number, np.bool_)):
        return {"text": show(value), "type": str(value.dtype)}
    is_long = any(
        isinstance(part, np.ndarray) and part.size > 2000 for part in (value if isinstance(value, tuple) else [value])
    )
    return {"skip": True} if is_long else {"text": show(value)}


def describe(catalogue: list[dict[str, Any]], dtype: Any, rank: int | None = None) -> int:
    """Add a type, or an array of it, as the agent would, and give its number."""
    kinds = {"b": "bool", "i": "int", "u": "uint", "f": "float", "c": "complex", "S": "fixed bytes", "V": "record"}
    entry = {"kind": kinds[dtype.kind], "name": str(dtype), "size": dtype.itemsize}
    if dtype.shape or rank is not None:
        entry.update(kind="array" if rank is not None else "sub-array", of=describe(catalogue, dtype.base))
        entry.update(text=str(dtype.base), rank=rank or dtype.ndim, shape=dtype.shape, rowNames=["row"] * 2)
    elif dtype.names:
        fields = dtype.fields.items()
        entry["members"] = [{"name": name, "offset": at, "type": describe(catalogue, of)} for name, (of, at) in fields]
    catalogue.append(entry)
    return len(catalogue)


def statistics(array: Any) -> dict[str, str]:
    """The rows of [stats]."""

    def where(position: Any) -> str:
        return str([int(i) for i in np.unravel_index(position, array.shape)]) if array.ndim else "[()]"

    nans = np.isnan(array)
    counts = {"NaNs": nans.sum(), "infinities": np.isinf(array).sum(), "zeros": (array == 0).sum()}
    rows, note = {name: str(count) for name, count in counts.items()}, ""
    if nans.any():
        rows["first NaN"], note = where(nans.argmax()), " (ignoring NaN)"
    if not nans.all():
        for name, number in ("min", np.nanmin(array)), ("max", np.nanmax(array)):
            position = (array == number).argmax()
            rows[name] = f"{show(array.flat[position])} at {where(position)}{note}"
        rows.update(mean=show(np.nanmean(array.astype("f8"))) + note, std=show(np.nanstd(array.astype("f8"))) + note)
    return rows


def lay_out() -> dict[str, Any]:
    catalogue: list[dict[str, Any]] = []
    memory, places = bytearray(8), []
    for name, value in VARIABLES.items():
        if isinstance(value, np.ndarray):
            owner = value
            while owner.base is not None:
                owner = owner.base
            data = len(memory) + value.ctypes.data - owner.ctypes.data
            memory += owner.tobytes("A")
            words = (0, 0, value.size, value.itemsize, data, *value.shape, *value.strides)
            packed = struct.pack(f"{len(words)}q", *words)
        else:
            packed = np.asarray(value).tobytes()
        number = describe(catalogue, np.asarray(value).dtype, value.ndim if isinstance(value, np.ndarray) else None)
        places.append({"name": name, "type": number, "addr": len(memory)})
        memory += packed
    return {"types": catalogue, "memory": base64.b64encode(memory).decode(), "variables": places}


warnings.simplefilter("ignore")
cases = [(text.strip(), False) for line in FIXED.strip().splitlines() for text in line.split("; ")]
for number in range(COUNT):
    cases += [(scalar(2), False), (array(1), False), (array(3), False), (rounded(), True)]
    cases += [(large(), False)] * (number % 10 == 0)
subjects = [
    *ARRAYS,
    "wide",
    "wide.T",
    "wide[::-1, ::7] + 1e9",
    "holed",
    "holed.T",
    "long",
    "np.isnan(holed)",
    "odd * np.nan",
    "c16.imag",
]
answers = {
    "cases": [{"expression": text, "rounded": loose, **outcome(text)} for text, loose in cases],
    "statistics": {text: statistics(eval(text, {"np": np, **VARIABLES})) for text in subjects},
}
json.dump({**lay_out(), **answers}, sys.stdout)
