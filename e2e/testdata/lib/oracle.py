"""What the debugger should show for a value, worked out by CPython and NumPy."""

import enum
import json
import sys
import types

import numpy as np


def shortest(number):
    """The Python float with the fewest digits that NumPy reads back to the same value at its own width."""
    return float(np.format_float_scientific(number, unique=True))


def dtype_label(dtype):
    if dtype.names:
        return "record"
    return dtype.str[1:] if dtype.kind in "SU" else str(dtype)


def elements(array):
    if array.ndim == 0:
        return show(array[()])
    return "[" + ", ".join(elements(array[i, ...]) for i in range(len(array))) + "]"


def parenthesised(texts):
    texts = list(texts)
    return "(" + ", ".join(texts) + ("," if len(texts) == 1 else "") + ")"


def attributes(value):
    if isinstance(value, enum.Enum):
        return None
    if isinstance(value, tuple):
        return value._asdict() if hasattr(value, "_fields") else None
    if hasattr(value, "_numba_type_") and hasattr(value._numba_type_, "struct"):
        return {name: getattr(value, name) for name in value._numba_type_.struct}
    return vars(value) if hasattr(sys.modules[type(value).__module__], "jitclass") else None


def kind(value):
    """Numba's typed containers count as the ones that they imitate."""
    return type(value).__name__.lower()


def show(value):
    if isinstance(value, np.ndarray):
        return f"{dtype_label(value.dtype)}[{', '.join(map(str, value.shape))}] {elements(value)}"
    if isinstance(value, np.void):
        fields = (value[name] for name in value.dtype.names)
        return parenthesised(elements(f) if isinstance(f, np.ndarray) else show(f) for f in fields)
    if isinstance(value, (np.datetime64, np.timedelta64)):
        return str(value)
    if isinstance(value, np.floating):
        return repr(shortest(value))
    if isinstance(value, np.complexfloating):
        return repr(complex(shortest(value.real), shortest(value.imag)))
    if isinstance(value, np.generic):
        return repr(value.item())
    if isinstance(value, enum.Enum):
        return repr(value)
    if isinstance(value, types.FunctionType):
        return f"<function {value.__qualname__}>"
    if isinstance(value, types.GeneratorType):
        return f"<generator object {value.__qualname__}>"
    if (members := attributes(value)) is not None:
        return type(value).__name__ + "(" + ", ".join(f"{k}={show(v)}" for k, v in members.items()) + ")"
    if isinstance(value, tuple):
        return parenthesised(map(show, value))
    if kind(value) == "list":
        return "[" + ", ".join(map(show, value)) + "]"
    if kind(value) == "dict":
        return "{" + ", ".join(f"{show(k)}: {show(v)}" for k, v in value.items()) + "}"
    if kind(value) == "set" and len(value):
        return "{" + ", ".join(map(show, value)) + "}"
    return repr(value)


def info(array):
    flags = array.flags
    rows = {
        "shape": tree(array.shape),
        "dtype": {"value": str(array.dtype)},
        "strides": tree(array.strides),
        "layout": {"value": "C" if flags.c_contiguous else "F" if flags.f_contiguous else "A", "heading": True},
        "nbytes": tree(array.nbytes),
        "address": {"value": hex(array.ctypes.data)},
    }
    return {"heading": True, "children": rows}


def children(value):
    if isinstance(value, np.ndarray):
        items = {f"[{i}]": tree(item) for i, item in enumerate(value)} if value.ndim else {"[()]": tree(value[()])}
        stats = {"[stats]": {"heading": True, "closed": True}} if value.dtype.kind in "biufc" else {}
        return {**items, "[info]": info(value), **stats}
    if isinstance(value, np.void):
        return {name: tree(value[name]) for name in value.dtype.names}
    if isinstance(value, (range, slice)):
        return {name: tree(getattr(value, name)) for name in ("start", "stop", "step")}
    if (members := attributes(value)) is not None:
        return {name: tree(member) for name, member in members.items()}
    if kind(value) == "dict":
        return {show(key): tree(item) for key, item in value.items()}
    if kind(value) in ("tuple", "list", "set"):
        return {f"[{i}]": tree(item) for i, item in enumerate(value)}
    return {}


def tree(value):
    return {"value": show(value), "children": children(value)}


def expect(**variables):
    """Write the trees of the variables at the next stop. Arrays must have Numba's own type names."""
    import numba

    trees = {name: tree(value) for name, value in variables.items()}
    for name, value in variables.items():
        if isinstance(value, (np.ndarray, np.generic)):
            trees[name]["type"] = str(numba.typeof(value))
    with open("expected.json", "w") as file:
        json.dump(trees, file)
