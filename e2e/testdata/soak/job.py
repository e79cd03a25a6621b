"""Computes until told to end. Given a number of rounds instead, it does so many, as a plain run to compare with."""

import os
import sys
import threading

import numpy as np
from numba import njit


@njit(nogil=True)
def relax(grid, turn):
    for i in range(1, grid.size - 1):
        grid[i] = (grid[i - 1] + grid[i + 1] + turn % 7) / 3
    return grid.sum()  # @compiled


def chatter(ended):
    while not ended.wait(0.0005):
        sorted(str(n) for n in range(200))


def main(end):
    grid, total, turn, ended = np.linspace(0, 1, 2000), 0.0, 0, threading.Event()
    threading.Thread(target=chatter, args=(ended,)).start()
    relax(grid.copy(), 0)
    print("ready", flush=True)
    while turn < int(end) if end.isdigit() else not os.path.exists(end):
        part = relax(grid, turn)
        total += part * len(repr([turn] * 50))  # @interpreted
        turn += 1
        ended.wait(0 if end.isdigit() else 0.0002)
    ended.set()
    print(turn, float(total).hex(), float(grid.sum()).hex())


main(sys.argv[1])
