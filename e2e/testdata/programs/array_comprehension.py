import numpy as np
from numba import njit


@njit
def main():
    values = [x * 0.5 for x in range(3)]
    array = np.array(values)
    direct = np.array([x + 1 for x in range(2)])
    square = np.array([np.array([x * y for x in range(2)]) for y in range(2)])
    return array, direct, square
