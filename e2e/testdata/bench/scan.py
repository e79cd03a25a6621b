"""The program of every benchmark. Usage: scan.py launch|loop|step|statistics ELEMENTS RESULTS_FILE"""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numba import njit


@njit
def scan(a: np.ndarray) -> float:
    total = 0.0
    for i in range(a.size):
        v = a[i]
        total += v  # @here
    return total


def fastest(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def report(**results: float) -> None:
    Path(sys.argv[3]).write_text(json.dumps(results))


mode, count = sys.argv[1], int(sys.argv[2])
if mode == "launch":
    scan(np.arange(float(count)))
elif mode == "loop":
    scan(np.ones(1))
    data = np.arange(float(count))
    report(seconds=fastest(lambda: scan(data), 9))
    scan(6 - np.arange(8.0))  # only its last pass has i > 5 and v < 0
else:
    data = np.random.default_rng(1).standard_normal(count)
    seconds = 0.0
    if mode == "statistics":
        seconds = fastest(lambda: (data.min(), data.max(), data.mean(), data.std(), np.isnan(data).sum()), 5)
    report(seconds=seconds, last=data[-1], mean=data.mean())
    scan(data)
