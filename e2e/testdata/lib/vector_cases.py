"""Values for every OpenCL vector type, and the rows that should show them."""

import json

import numpy as np
from oracle import show

ELEMENTS = dict(zip("char uchar short ushort int uint long ulong half float double".split(), "bBhHiIqQefd"))
WIDTHS = (2, 3, 4, 8, 16)


def cases(elements):
    """Give each type's name, and its lanes with any padding."""
    random = np.random.default_rng(3)
    for element in elements:
        dtype = np.dtype(ELEMENTS[element])
        for width in WIDTHS:
            if dtype.kind == "f":
                stored = random.normal(0, 100, width + (width == 3)).astype(dtype)
            else:
                limits = np.iinfo(dtype)
                stored = random.integers(limits.min, limits.max, width + (width == 3), dtype, endpoint=True)
            yield f"{element}{width}", width, stored


def row(type_name, lanes):
    names = "xyzw" if len(lanes) <= 4 else [f"s{i:X}" for i in range(16)]
    children = {name: {"value": show(lane)} for name, lane in zip(names, lanes)}
    return {"type": type_name, "value": "(" + ", ".join(map(show, lanes)) + ")", "children": children}


def expect(rows):
    with open("expected.json", "w") as file:
        json.dump(rows, file)
