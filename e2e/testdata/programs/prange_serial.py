import numpy as np
from numba import njit, prange


@njit(parallel=True)
def main():
    a = np.zeros(3)
    s = 0.0
    for i in prange(3):
        a[i] = i
        s += a[i]
    return s
