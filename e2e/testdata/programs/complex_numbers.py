import numpy as np
from numba import njit


@njit
def main():
    z, c = 0j, complex(0.25, -0.5)
    for n in range(3):
        z = z * z + c
    small = np.float32(0.1)
    return z
