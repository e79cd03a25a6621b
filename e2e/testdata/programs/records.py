import numpy as np
from numba import njit

TABLE = np.array([(1, 2.5), (3, 4.5)], [("id", "i4"), ("mass", "f8")])


@njit
def main():
    table = TABLE.copy()
    for row in table:
        row["mass"] *= 2
    return table
