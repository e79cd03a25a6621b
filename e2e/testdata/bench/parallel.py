"""Times everyday kinds of prange loop."""

import math

import numpy as np
from numba import njit, prange
from timing import report

random = np.random.default_rng(7)


@njit(parallel=True)
def product(left, right):
    result = np.zeros((len(left), right.shape[1]))
    for row in prange(len(left)):
        for middle in range(left.shape[1]):
            for column in range(right.shape[1]):
                result[row, column] += left[row, middle] * right[middle, column]
    return result


@njit(parallel=True)
def jacobi(start, sweeps):
    old, new = start.copy(), start.copy()
    for _ in range(sweeps):
        for y in prange(1, old.shape[0] - 1):
            for x in range(1, old.shape[1] - 1):
                new[y, x] = (old[y, x - 1] + old[y, x + 1] + old[y - 1, x] + old[y + 1, x]) * 0.25
        old, new = new, old
    return old


@njit(parallel=True)
def potentials(places, masses):
    result = np.empty(len(places))
    for one in prange(len(places)):
        total = 0.0
        for other in range(len(places)):
            x, y = places[other, 0] - places[one, 0], places[other, 1] - places[one, 1]
            total += masses[other] / math.sqrt(x * x + y * y + 0.01)
        result[one] = total
    return result


@njit(parallel=True)
def sum_of_squares(values):
    total = 0.0
    for i in prange(values.size):
        total += values[i] * values[i]
    return total


@njit(parallel=True)
def sparse_product(starts, columns, values):
    x, y = np.linspace(0, 1, len(starts) - 1), np.empty(len(starts) - 1)
    for row in prange(y.size):
        total = 0.0
        for entry in range(starts[row], starts[row + 1]):
            total += values[entry] * x[columns[entry]]
        y[row] = total
    return y


@njit(parallel=True)
def histogram(chunks):
    counts = np.zeros((len(chunks), 256), np.int64)
    for chunk in prange(len(chunks)):
        for byte in chunks[chunk]:
            counts[chunk, byte] += 1
    return counts.sum(axis=0)


@njit(parallel=True)
def medians(rows):
    result = np.empty(len(rows))
    for row in prange(len(rows)):
        result[row] = np.median(rows[row] - rows[row].mean())
    return result


@njit(parallel=True)
def mandelbrot(side, patience):
    counts = np.empty((side, side), np.int64)
    for y in prange(side):
        for x in range(side):
            start, z, count = complex(3.0 * x / side - 2.0, 2.0 * y / side - 1.0), 0j, 0
            while count < patience and z.real * z.real + z.imag * z.imag < 4.0:
                z = z * z + start
                count += 1
            counts[y, x] = count
    return counts


CALLS = {
    "Matrix product": (product, random.random((256, 256)), random.random((256, 256))),
    "2-D Jacobi": (jacobi, random.random((512, 512)), 20),
    "Potentials": (potentials, random.random((1500, 2)), random.random(1500)),
    "Reduction": (sum_of_squares, random.random(4_000_000)),
    "Sparse product": (
        sparse_product,
        np.arange(0, 1_600_001, 16),
        random.integers(0, 100_000, 1_600_000),
        random.random(1_600_000),
    ),
    "Histogram by chunks": (histogram, random.integers(0, 256, (64, 65_536), np.uint8)),
    "Medians of rows": (medians, random.random((4000, 200))),
    "Mandelbrot set": (mandelbrot, 320, 120),
}


report({f"{title}, prange": (function, arguments) for title, (function, *arguments) in CALLS.items()})
