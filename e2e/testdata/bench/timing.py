"""Collects a script's cases, times them in CPU seconds, and prints JSON."""

import json
import time

import numpy as np
from numba import njit

CALLS = {}


def case(title, *arguments):
    def register(function):
        CALLS[title] = (function, arguments)
        return function

    return register


def timed(function, *arguments):
    start = time.process_time()
    result = function(*arguments)
    return time.process_time() - start, result


def measure(title, function, arguments):
    first, result = timed(function, *arguments)
    best = min(timed(function, *arguments)[0] for _ in range(7))
    return {"title": title, "run": best, "compile": first - best, "sum": float(np.sum(result, dtype=np.float64))}


def report(calls=CALLS):
    njit(lambda values: values.sum() + np.ones(1)[0])(np.ones(2))  # Numba's own start is charged to no case
    print(json.dumps([measure(title, *call) for title, call in calls.items()]))
