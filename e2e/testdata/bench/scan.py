import sys

import numpy as np
from numba import njit


@njit
def scan(a):
    total = 0.0
    for i in range(a.size):
        v = a[i]
        total += v
    return total


print(scan(np.arange(float(sys.argv[1]))))
