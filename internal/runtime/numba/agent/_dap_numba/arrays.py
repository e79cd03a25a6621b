"""Tells the adapter where an interpreted frame's NumPy array lies, so that its viewer can read it."""

from __future__ import annotations

import json
import sys

from . import dtypes

# The result of an expression would else be freed before it is read.
_held: list[object] = []


def unwrapped(value: object) -> object:
    """Take the array out of what Numba's CUDA simulator has put around it."""
    for wrapper, attribute in (("FakeWithinKernelCUDAArray", "_item"), ("FakeCUDAArray", "_ary")):
        if type(value).__name__ == wrapper:
            value = vars(value).get(attribute, value)
    return value


def describe(value: object) -> str:
    value = unwrapped(value)
    numpy = sys.modules.get("numpy")
    if numpy is None or not isinstance(value, numpy.ndarray) or isinstance(value, numpy.ma.MaskedArray):
        return json.dumps({"error": f"TypeError: a {type(value).__name__} is not a plain NumPy array"})
    dtype = value.dtype
    element, *_ = catalogue = dtypes.catalogue(dtype)
    if element["kind"] == "unavailable":
        return json.dumps({"error": f"TypeError: an array of {dtype.name} cannot be viewed"})
    array = value if dtype == dtype.newbyteorder("=") else value.astype(dtype.newbyteorder("="))
    _held.append(array)
    layout = {"address": array.ctypes.data, "shape": array.shape, "strides": array.strides}
    # The result travels as a repr, which would escape a field's name once more.
    types = json.dumps(catalogue).encode().hex()
    return json.dumps({"kind": element["kind"], "name": dtype.name, "size": dtype.itemsize, "types": types, **layout})


def release() -> None:
    _held.clear()
