"""Writes what Numba gives for each operator on each pair of numbers, as lines of JSON."""

import itertools
import json

import numpy as np
from numba import njit

NUMBERS = [
    np.True_,
    np.int8(-100),
    np.uint8(200),
    np.int32(2**31 - 1),
    np.int64(2**62 + 1),
    np.int64(-3),
    np.int64(5),
    np.uint64(2**62),
    np.uint64(2**64 - 7),
    np.float32(0.1),
    np.float64(0.1),
    np.float64(2**62),
]
FOR_ALL = ["+", "-", "*", "/", "//", "%", "<", "==", ">="]
FOR_INTEGERS = ["&", "|", "^", "**", "<<", ">>"]


def compile_all(operators):
    return njit(eval("lambda a, b: (" + "".join(f"a {operator} b, " for operator in operators) + ")"))


functions = {False: compile_all(FOR_ALL), True: compile_all(FOR_ALL + FOR_INTEGERS)}
for a, b in itertools.product(NUMBERS, repeat=2):
    are_integers = "f" not in (a.dtype.kind, b.dtype.kind)
    operands = [{"kind": ord(x.dtype.kind), "size": x.itemsize, "bytes": list(x.tobytes())} for x in (a, b)]
    for operator, result in zip(FOR_ALL + FOR_INTEGERS, functions[are_integers](a, b)):
        is_undefined = operator in ("<<", ">>") and not 0 <= int(b) < 64
        if not is_undefined:
            print(json.dumps({"operator": operator, "operands": operands, "result": repr(result)}))
