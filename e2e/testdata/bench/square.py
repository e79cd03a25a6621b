"""Holds a 10,000 by 10,000 array in the order given, C or F, whose only NaN is its last element."""

import sys

import numpy as np
from numba import njit


@njit
def hold(a):
    return a[0, 0]


square = np.random.default_rng(0).normal(size=(10_000, 10_000))
square[-1, -1] = np.nan
hold(square if sys.argv[1] == "C" else square.T)
