import numpy as np
from numba import njit


@njit
def rows(a):
    spare = a * 2
    yield a[0]
    yield a[1]


@njit
def sums(a):
    for row in rows(a):
        yield row.sum()


@njit
def main():
    source = sums(np.eye(2))
    first = next(source)
    for second in source:
        first += second
    return first
