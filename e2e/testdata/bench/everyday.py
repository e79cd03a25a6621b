"""Times everyday kinds of Numba function.

With a number, it times the compiling of one function that has so many branches instead.
"""

import math
import runpy
import sys
from pathlib import Path

import numpy as np
from numba import float64, int64, njit, prange, stencil, vectorize
from numba.experimental import jitclass
from numba.typed import Dict, List
from timing import CALLS, case, report

random = np.random.default_rng(7)


def singles(count):
    return random.random(count, np.float32)


@case("Serial sum", random.random(4_000_000))
@njit
def serial_sum(values):
    total = 0.0
    for i in range(values.size):
        total += values[i]
    return total


@case("Matrix product", random.random((256, 256)), random.random((256, 256)))
@njit
def product(left, right):
    rows, inner = left.shape
    result = np.zeros((rows, right.shape[1]))
    for row in range(rows):
        for middle in range(inner):
            for column in range(right.shape[1]):
                result[row, column] += left[row, middle] * right[middle, column]
    return result


@case("2-D Jacobi", random.random((192, 192)), 160)
@njit
def jacobi(start, sweeps):
    old, new = start.copy(), start.copy()
    for _ in range(sweeps):
        for y in range(1, old.shape[0] - 1):
            for x in range(1, old.shape[1] - 1):
                new[y, x] = (old[y, x - 1] + old[y, x + 1] + old[y - 1, x] + old[y + 1, x]) * 0.25
        old, new = new, old
    return old


@case("3-D diffusion", random.random((42, 42, 42)), 50)
@njit
def diffusion(start, sweeps):
    old, new, inner = start.copy(), start.copy(), len(start) - 2
    for _ in range(sweeps):
        for z in range(inner):
            for y in range(inner):
                for x in range(inner):
                    sides = old[z + 1, y + 1, x] + old[z + 1, y + 1, x + 2] + old[z + 1, y, x + 1]
                    sides += old[z + 1, y + 2, x + 1] + old[z, y + 1, x + 1] + old[z + 2, y + 1, x + 1]
                    new[z + 1, y + 1, x + 1] = 0.1 * sides + 0.4 * old[z + 1, y + 1, x + 1]
        old, new = new, old
    return old


@case("saxpy", np.float32(0.25), singles(4096), singles(4096), 8000)
@njit
def saxpy(factor, x, start, repeats):
    y = start.copy()
    for _ in range(repeats):
        for i in range(x.size):
            y[i] += factor * x[i]
    return y


@case("N-body forces", random.random((1100, 3)), random.random(1100))
@njit
def forces(places, masses):
    pull = np.zeros_like(places)
    for one in range(len(places)):
        for other in range(len(places)):
            x = places[other, 0] - places[one, 0]
            y = places[other, 1] - places[one, 1]
            z = places[other, 2] - places[one, 2]
            square = x * x + y * y + z * z + 0.01
            strength = masses[other] / (square * math.sqrt(square))
            pull[one, 0] += strength * x
            pull[one, 1] += strength * y
            pull[one, 2] += strength * z
    return pull


@case("Julia set", 320, 120)
@njit
def julia(side, patience):
    counts = np.zeros((side, side), np.int64)
    for y in range(side):
        for x in range(side):
            z, count = complex(3.0 * x / side - 1.5, 2.0 * y / side - 1.0), 0
            while count < patience and z.real * z.real + z.imag * z.imag < 4.0:
                z = z * z + (-0.8 + 0.156j)
                count += 1
            counts[y, x] = count
    return counts


@case("Shortest paths", random.integers(1, 200, (224, 224), np.int32))
@njit
def shortest_paths(edges):
    lengths = edges.copy()
    for via in range(len(lengths)):
        for source in range(len(lengths)):
            for target in range(len(lengths)):
                lengths[source, target] = min(lengths[source, target], lengths[source, via] + lengths[via, target])
    return lengths


@case("Sparse product", np.arange(0, 96_001, 16), random.integers(0, 6000, 96_000), random.random(96_000), 50)
@njit
def sparse_product(starts, columns, values, repeats):
    x, y = np.linspace(0, 1, len(starts) - 1), np.zeros(len(starts) - 1)
    for _ in range(repeats):
        for row in range(y.size):
            total = 0.0
            for entry in range(starts[row], starts[row + 1]):
                total += values[entry] * x[columns[entry]]
            y[row] = total
    return y


@case("CRC-32", random.integers(0, 256, 500_000, np.uint8))
@njit
def crc(message):
    state = 0xFFFFFFFF
    for byte in message:
        state ^= byte
        for _ in range(8):
            state = (state >> 1) ^ 0xEDB88320 if state & 1 else state >> 1
    return state


@njit
def bond(first, second):
    return 1 if first + second == 3 else 0


@case("RNA folding", random.integers(0, 4, 320))
@njit
def fold(bases):
    score = np.zeros((len(bases), len(bases)), np.int32)
    for low in range(len(bases) - 2, -1, -1):
        for high in range(low + 1, len(bases)):
            best = score[low + 1, high - 1] + bond(bases[low], bases[high])
            for cut in range(low, high):
                best = max(best, score[low, cut] + score[cut + 1, high])
            score[low, high] = best
    return score


@case("Slice expressions", random.random((128, 128)), 200)
@njit
def smooth(start, sweeps):
    grid = start.copy()
    for _ in range(sweeps):
        grid[1:-1, 1:-1] = (grid[1:-1, :-2] + grid[1:-1, 2:] + grid[:-2, 1:-1] + grid[2:, 1:-1]) * 0.25
    return grid


@case("NumPy calls", random.random(100_000))
@njit
def summary(values):
    return np.median(values) + np.sort(values)[10] + values.std() + np.cumsum(values)[-1] + np.argmin(values)


@case("prange over rows", random.random((320, 320)), 70)
@njit(parallel=True)
def row_energies(rows, repeats):
    energies = np.zeros(len(rows))
    for row in prange(len(rows)):
        energy = 0.0
        for _ in range(repeats):
            for column in range(rows.shape[1]):
                energy += rows[row, column] * rows[row, column]
        energies[row] = energy
    return energies


@njit
def squared_distance(first, second):
    total = 0.0
    for axis in range(len(first)):
        total += (first[axis] - second[axis]) ** 2
    return total


@case("A helper on short rows", random.random((32_000, 3)), random.random((30, 3)))
@njit
def nearest(points, centres):
    choices = np.zeros(len(points), np.int64)
    for point in range(len(points)):
        least = np.inf
        for centre in range(len(centres)):
            distance = squared_distance(points[point], centres[centre])
            if distance < least:
                least, choices[point] = distance, centre
    return choices


@njit
def limited(value, low, high):
    return max(low, min(high, value))


@case("A helper on numbers", random.random(2048), 8000)
@njit
def limit_all(values, repeats):
    result = np.empty_like(values)
    for _ in range(repeats):
        for i in range(values.size):
            result[i] = limited(values[i], 0.1, 0.9)
    return result


@case("fastmath dot product", singles(4096), singles(4096), 8000)
@njit(fastmath=True)
def dot(x, y, repeats):
    overall = 0.0
    for _ in range(repeats):
        total = np.float32(0)
        for i in range(x.size):
            total += x[i] * y[i]
        overall += total
    return overall


@case("Typed Dict", random.integers(0, 4000, 300_000))
@njit
def most_frequent(keys):
    counts = Dict.empty(int64, int64)
    for key in keys:
        counts[key] = counts.get(key, 0) + 1
    return counts[keys[0]] + len(counts)


@case("Typed List", random.random(500_000))
@njit
def sum_of_large(values):
    large = List.empty_list(float64)
    for value in values:
        if value > 0.25:
            large.append(value)
    total = 0.0
    for value in large:
        total += value
    return total


@jitclass([("angle", float64[:]), ("speed", float64[:])])
class Pendulums:
    def __init__(self, angle):
        self.angle = angle.copy()
        self.speed = np.zeros_like(angle)

    def swing(self, which, time):
        self.speed[which] -= time * self.angle[which]
        self.angle[which] += time * self.speed[which]


@case("jitclass method", random.random(1024), 1000)
@njit
def swing_all(angles, steps):
    pendulums = Pendulums(angles)
    for _ in range(steps):
        for which in range(angles.size):
            pendulums.swing(which, 0.02)
    return pendulums.angle


@vectorize
def blend(x, y):
    return 0.5 * x + x * y


@case("vectorize", random.random(8192), random.random(8192))
def blend_often(x, y):
    return [blend(x, y) for _ in range(400)][-1]


@stencil
def cross(grid):
    return (grid[0, -1] + grid[0, 1] + grid[-1, 0] + grid[1, 0]) * 0.25


@case("stencil", random.random((128, 128)), 220)
@njit
def blur(grid, sweeps):
    for _ in range(sweeps):
        grid = cross(grid)
    return grid


@case("Monte Carlo", 600_000)
@njit
def darts(throws):
    np.random.seed(3)
    inside = 0
    for _ in range(throws):
        if np.random.random() ** 2 + np.random.random() ** 2 < 1:
            inside += 1
    return inside


def branching(count):
    lines = [f"    if x > {limit}: y += {limit}\n" for limit in range(count)]
    Path("branching.py").write_text("def ladder(x):\n    y = x\n" + "".join(lines) + "    return y\n")
    return njit(runpy.run_path("branching.py")["ladder"])


report({"branches": (branching(int(sys.argv[1])), (9.5,))} if sys.argv[1:] else CALLS)
