"""Heat spreading through a plate whose top edge is hot."""

import numpy as np
from numba import njit
from numpy.typing import NDArray


@njit
def relax(grid: NDArray[np.float64]) -> float:
    """Replace each inner cell with the mean of its neighbours, and give the largest change."""
    largest = 0.0
    for i in range(1, grid.shape[0] - 1):
        for j in range(1, grid.shape[1] - 1):
            mean = (grid[i - 1, j] + grid[i + 1, j] + grid[i, j - 1] + grid[i, j + 1]) / 4
            largest = max(largest, abs(mean - grid[i, j]))
            grid[i, j] = mean
    return largest


def main() -> None:
    plate = np.zeros((4, 5))
    plate[0] = 100.0
    sweeps = 1
    while relax(plate) > 0.01:
        sweeps += 1
    print(f"Settled after {sweeps} sweeps.")


if __name__ == "__main__":
    main()
