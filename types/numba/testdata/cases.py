"""Prints seeded values as bytes, with the text that CPython and NumPy give each."""

import base64
import json
import sys

import numpy as np
from oracle import show

random = np.random.default_rng(1)


def group(name, types, memory, texts):
    return {"Name": name, "Types": types, "Memory": base64.b64encode(memory).decode(), "Texts": texts}


def scalars(values, kind, **more):
    description = {"kind": kind, "size": values.itemsize, **more}
    texts = {i * values.itemsize: show(value) for i, value in enumerate(values)}
    return group(str(values.dtype), [description], values.tobytes(), texts)


def noise(dtype, count=2000):
    return np.frombuffer(random.bytes(count * np.dtype(dtype).itemsize), dtype)


def times(kind, code):
    for unit in "Y M W D h m s ms us ns ps fs as".split():
        counts = noise("i8", 300) >> random.integers(24, 63, 300)
        yield scalars(np.append(counts, np.iinfo("i8").min).view(f"{code}8[{unit}]"), kind, text=unit)


def view():
    """An array's header, followed by the memory that it looks at."""
    rank, header_size = int(random.integers(0, 5)), 128
    memory = noise("i2", 800)
    shape, strides = random.integers(0, 4, rank), random.integers(-90, 91, rank)
    array = np.ndarray(shape, "i2", memory, 800, strides)
    header = np.array([0, 0, array.size, 2, header_size + 800, *shape, *strides], "i8").tobytes()
    types = [
        {"kind": "array", "of": 2, "rank": rank, "text": "int16", "rowNames": ["row"] * rank},
        {"kind": "int", "size": 2},
    ]
    return group(
        f"shape {shape}, strides {strides}", types, header.ljust(header_size) + memory.tobytes(), {0: show(array)}
    )


powers = 10.0 ** np.arange(-30, 30)
letters = list("a'\"\\\n\t\0\x7f\x80\xa0\xad\xe9\u20ac\u2028\U0001f600")
groups = [
    scalars(np.arange(1 << 16, dtype="u2").view("f2"), "float"),
    *(scalars(np.append(noise(code), powers.astype(code)), "float") for code in ("f4", "f8")),
    *(scalars(noise(code), "complex") for code in ("c8", "c16")),
    scalars(np.array([complex(a, b) for a in (0.0, -0.0, 1, np.nan) for b in (0.0, -0.0, 1e16, -np.inf)]), "complex"),
    *(scalars(noise(sign + size, 200), kind) for sign, kind in (("i", "int"), ("u", "uint")) for size in "1248"),
    *times("datetime", "M"),
    *times("timedelta", "m"),
    scalars(noise("S3"), "fixed bytes"),
    scalars(np.array(["".join(random.choice(letters, 3)) for _ in range(500)]), "fixed string"),
    *(view() for _ in range(300)),
]
json.dump(groups, sys.stdout)
