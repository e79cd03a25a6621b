import numpy as np
from numba import njit


@njit
def main():
    unused = 5
    also = unused * 2.0
    array = np.ones(2)
    last = array.sum()
    size, index = 3, 4
    constants = [1, 2, 3]
    return last
