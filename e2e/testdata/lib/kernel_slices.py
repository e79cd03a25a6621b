"""Expressions on slices of buffers, with what NumPy makes of them, for kernel_expressions.py."""

import numpy as np
from oracle import show
from vector_cases import ELEMENTS

LENGTH = 70_000  # more than two blocks of a scan
random = np.random.default_rng(5)
floats = random.normal(0, 10, LENGTH).astype("f")
holed = np.where(np.arange(LENGTH) == 66_000, np.float32("nan"), floats[::-1])
ints = random.integers(-1000, 1000, LENGTH, "i")
octets = random.integers(0, 256, LENGTH, "B")
points = random.integers(-9, 9, (100, 4)).astype("f")
ARRAYS = {
    "floats": ("float", floats),
    "holed": ("float", holed),
    "ints": ("int", ints),
    "bytes": ("uchar", octets),
    "points": ("float3", points),
}
NAMES = {np.dtype(code): element for element, code in ELEMENTS.items()} | {np.dtype(bool): "bool"}

# Each element follows C's rules, so NumPy is told C's types. The reductions are NumPy's own.
CASES = {
    "floats[0:6] - holed[0:6]": floats[:6] - holed[:6],
    "floats[1:12:3]": floats[1:12:3],
    "ints[5::-2]": ints[5::-2],
    "ints[69995:]": ints[69995:],
    "ints[0:20:2][1:8:3]": ints[0:20:2][1:8:3],
    "(ints + 4)[-2:2]": ints[2:6],
    "(ints,4) * 2": ints[:4] * 2,
    "ints[0:6] / 7": np.trunc(ints[:6] / 7).astype("i"),
    "ints[0:6] % 7": np.fmod(ints[:6], 7),
    "ints[0:6] * 0.5f": ints[:6].astype("f") * 0.5,
    "floats[0:6] * 0.1": floats[:6].astype("d") * 0.1,
    "bytes[0:6] + bytes[6:12]": octets[:6].astype("i") + octets[6:12],
    "-bytes[0:6]": -octets[:6].astype("i"),
    "ints[0:6] < 5u": ints[:6].astype("I") < 5,
    "ints[0:6] << 3": ints[:6] << 3,
    "(int)floats[0:6]": floats[:6].astype("i"),
    "floats[0:6] > 0 && ints[0:6] > 0": (floats[:6] > 0) & (ints[:6] > 0),
    "(floats[0:6] > 0) | (ints[0:6] > 0)": (floats[:6] > 0) | (ints[:6] > 0),
    "!(floats[0:6] > 0)": ~(floats[:6] > 0),
    "floats[0:6] > 0 ? floats[0:6] : 0": np.where(floats[:6] > 0, floats[:6], 0).astype("f"),
    "sqrt(fabs(floats[0:6]))": np.sqrt(np.abs(floats[:6])),
    "clamp(ints[0:6], -300, 300)": np.clip(ints[:6], -300, 300),
    "points[0:6].y": points[:6, 1],
    "(points[0:6].zx * 2).y": points[:6, 0] * 2,
    "dot(points[0:6], points[6:12])": (points[:6, :3] * points[6:12, :3]).sum(axis=1),
    "(floats[:] - holed[:])[40000]": floats[40000] - holed[40000],
    "floats[0:70000].sum()": floats.sum(),
    "floats.mean()": floats.mean(),
    "ints[::3].sum()": ints[::3].sum(),
    "ints[:].mean()": ints.mean(),
    "bytes[:].sum()": octets.sum(),
    "ints[:].min()": ints.min(),
    "max(floats[::2])": floats[::2].max(),
    "holed[:].max()": holed.max(),
    "floats[:].argmin()": floats.argmin(),
    "floats[0:100].std()": floats[:100].std(),
    "ints[0:100].var()": ints[:100].var(),
    "isnan(holed[0:70000]).any()": np.isnan(holed).any(),
    "isnan(holed[:]).argmax()": np.isnan(holed).argmax(),
    "any(isnan(holed[0:66000]))": np.isnan(holed[:66000]).any(),
    "isfinite(floats[:]).all()": np.isfinite(floats).all(),
    "(floats[:] > 3).sum()": (floats > 3).sum(),
    "(ints[:] / 7).sum()": np.trunc(ints / 7).astype("i").sum(),
    "fabs(floats[1:] - floats[:69999]).max()": np.abs(np.diff(floats)).max(),
    "points[:].sum()": points[:, :3].sum(),
    "(points[:] + 1).sum()": (points[:, :3] + 1).sum(),
}


def written(number):
    return str(number).lower() if number.dtype == bool else show(number)


def slices():
    for text, result in CASES.items():
        element = NAMES[result.dtype]
        if result.ndim == 0:
            # NumPy 1 adds long arrays in another order than NumPy 2.
            tolerances = [1e-6 * abs(float(result))] if element == "float" and np.isfinite(result) else []
            yield {"text": text, "type": element, "value": written(result), "tolerances": tolerances}
        else:
            array = f"{element}[{len(result)}]"
            yield {"text": text, "type": array, "value": f"{array} [{', '.join(map(written, result))}]"}
