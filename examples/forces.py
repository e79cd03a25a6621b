"""Forces between particles on a line. They should sum to zero, and on several threads they do not."""

import numpy as np
from numba import njit, prange
from numpy.typing import NDArray


@njit(parallel=True)
def forces(x: NDArray[np.float64]) -> NDArray[np.float64]:
    force = np.zeros(len(x))
    for i in prange(len(x)):
        for j in range(i):
            pull = x[j] - x[i]
            force[i] += pull
            force[j] -= pull
    return force


if __name__ == "__main__":
    print("Net force:", forces(np.arange(4000.0)).sum())
