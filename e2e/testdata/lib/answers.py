"""Writes what plain Python gives for some expressions, as the debugger should show it. See `answers` in README.md."""

import json

import numpy as np


def shown(value):
    if isinstance(value, np.ndarray):
        return f"{value.dtype.name}{list(value.shape)} {value.tolist()}"
    if isinstance(value, np.generic):
        return str(value)
    if type(value) is list:
        return "[" + ", ".join(map(shown, value)) + "]"
    if type(value) is tuple:
        return "(" + ", ".join(map(shown, value)) + (",)" if len(value) == 1 else ")")
    text = repr(value)
    return "~^" + text.partition(" at 0x")[0] if " at 0x" in text else text


def write(expressions, names, path):
    with open(expressions) as file:
        cases = [(text, shown(eval(text, dict(names)))) for text in file.read().splitlines()]
    with open(path, "w") as file:
        json.dump(cases, file)
