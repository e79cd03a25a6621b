import numpy as np
from numba import njit


@njit
def main():
    total = 0.0
    for i, row in enumerate(np.arange(4.0).reshape(2, 2)):
        for x, y in zip(row, (1.0, 2.0)):
            total += x * y
    for index in np.ndindex(1, 2):
        total += index[1]
    return total
