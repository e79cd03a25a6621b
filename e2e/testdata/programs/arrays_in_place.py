import numpy as np
from numba import njit


@njit
def main():
    a = np.zeros((2, 2))
    view = a[::-1, 0]
    for i in range(2):
        a[i, 0] = i + 1
    b = a * 2 + 1
    a += b
    a = a.T
    return view
