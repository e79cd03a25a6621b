"""Tells the adapter where an interpreted frame's NumPy array lies, so that its viewer can read it."""

from __future__ import annotations

import json
import sys

_KINDS = {"b": "bool", "i": "int", "u": "uint", "f": "float", "c": "complex"}
_WIDEST = {"f": 8, "c": 16}
# The result of an expression would else be freed before it is read.
_held: list[object] = []


def describe(value: object) -> str:
    numpy = sys.modules.get("numpy")
    if numpy is None or not isinstance(value, numpy.ndarray) or isinstance(value, numpy.ma.MaskedArray):
        return json.dumps({"error": f"TypeError: a {type(value).__name__} is not a plain NumPy array"})
    dtype = value.dtype
    if dtype.kind not in _KINDS or dtype.itemsize > _WIDEST.get(dtype.kind, 8):
        return json.dumps({"error": f"TypeError: an array of {dtype.name} cannot be viewed"})
    array = value if dtype.isnative else value.astype(dtype.newbyteorder())
    _held.append(array)
    layout = {"address": array.ctypes.data, "shape": array.shape, "strides": array.strides}
    return json.dumps({"kind": _KINDS[dtype.kind], "name": dtype.name, "size": dtype.itemsize, **layout})


def release() -> None:
    _held.clear()
