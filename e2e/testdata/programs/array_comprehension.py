import numpy as np
from numba import njit


@njit
def main():
    values = [x * 0.5 for x in range(3)]
    array = np.array(values)
    direct = np.array([x + 1 for x in range(2)])
    return array, direct
