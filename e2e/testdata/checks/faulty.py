"""Each faulty line ends in a comment with its check and its message. No fault here changes what is printed."""

import numpy as np
from numba import float64, int8, njit, pndindex, prange, stencil
from numba.experimental import jitclass
from numba.typed import Dict, List


@njit
def add_row(total, row):
    for j in range(len(row)):
        total[j] += row[j]  # race: iteration 1 reads total[0], which iteration 0 wrote


@njit(parallel=True)
def elements(a, rows, picks):
    out = np.zeros((4, 4))
    for i in prange(1, 4):
        a[i] = a[i - 1]  # race: iteration 2 reads a[1], which iteration 1 wrote
    for i in prange(3):
        a[i] = a[i + 1]  # race: iteration 1 writes a[1], which iteration 0 read
    for i in prange(3):
        add_row(out[0], rows[i])
    for i in prange(3):
        out[i : i + 2, 1] = 5  # race: iteration 1 writes out[1, 1], which iteration 0 wrote
    for i in prange(3):
        view = out[2]
        view += rows[i]  # race: iteration 1 writes view[0], which iteration 0 wrote
    for i in prange(3):
        out[i, 0] = a.sum()
        if i == 2:
            a[3] = 2  # race: iteration 2 writes a[3], which iteration 0 read
    for i in prange(2):
        out.flat[7] = i  # race: iteration 1 writes out.flat[7], which iteration 0 wrote
        a[picks] = i  # race: iteration 1 writes a[3], which iteration 0 wrote
    for i, _ in pndindex((2, 2)):
        a[i] = 0  # race: iteration 1 writes a[0], which iteration 0 wrote


@jitclass([("total", float64), ("small", int8)])
class Tally:
    def __init__(self):
        self.total = 0
        self.small = 0


@njit(parallel=True)
def containers(found, counts, tally, records):
    for i in prange(3):
        found.append(i)  # race: iteration 1 changes found, which iteration 0 resized
    for i in prange(3):
        found[i // 2] = i  # race: iteration 1 writes found[0], which iteration 0 wrote
        counts[7] = i  # race: iteration 1 writes counts[7], which iteration 0 wrote
        tally.total = i  # race: iteration 1 writes tally.total, which iteration 0 wrote
        records[0].x = i  # race: iteration 1 writes records[…].x, which iteration 0 wrote
    for i in prange(3):
        counts[i + 1] = i  # race: iteration 1 reads counts, which iteration 0 resized


@njit(parallel=True)
def scalars(a, out):
    best = 0.0
    for i in prange(4):
        if a[i] > best:  # race: iteration 1 reads best, which carries a value from iteration 0
            best = a[i]
    running = 0.0
    for i in prange(4):
        running += a[i]
        out[i] = running  # race: iteration 1 reads running, which carries a value from iteration 0
    last = -1.0
    for i in prange(4):
        last = a[i]
    out[0] = last  # race: this line reads last after a prange loop that assigned it, and may get any or no thread's value


@njit
def outside(a, grid, picks):
    total = a[len(a)]  # bounds: this line reads a[4], but a has shape (4,)
    a[-5] = 0  # bounds: this line writes a[-5], but a has shape (4,)
    total += grid[1, 3]  # bounds: this line reads grid[1, 3], but grid has shape (2, 3)
    total += grid[2].sum()  # bounds: this line takes grid[2, :], but grid has shape (2, 3)
    total += grid.flat[6]  # bounds: this line reads grid.flat[6], but it has 6 elements
    return total + a[picks + 1][0]  # bounds: this line reads a[4], but a has shape (4,)


@stencil(neighborhood=((0, 0),))
def too_narrow(a):
    return a[1]  # bounds: this line reads a[4], but a has shape (4,)


@njit
def first(a):
    return a[0]  # uninitialized: this line reads a[0], which has never been written


@njit
def unset(flag):
    a, grid = np.empty(4), np.empty_like(np.zeros((2, 2)))
    a[1:3] = 1
    grid[0] = 1
    total = a[3] * 2  # uninitialized: this line reads a[3], which has never been written
    total += grid.sum()  # uninitialized: this line reads grid[1, 0], which has never been written
    total += (a + 1)[1]  # uninitialized: this line reads a[0], which has never been written
    total += first(a[3:])
    for v in a:
        total += v  # uninitialized: this line uses v, which is an element of a that was never written
    for _, w in enumerate(a):  # uninitialized: this line reads a[0], which has never been written
        total += w
    if flag:
        late = 1.0
    return total + late  # uninitialized: this line reads late, which has not been assigned on this path


@njit(locals={"narrow": int8})
def integers(big, small, tally, u):
    result = big + big  # overflow: 4611686018427387904 + 4611686018427387904 does not fit in int64, and wraps round
    least = result
    result = -least  # overflow: -(-9223372036854775808) does not fit in int64, and wraps round
    result = least - 1  # overflow: -9223372036854775808 - 1 does not fit in int64, and wraps round
    result = len(u) ** 32  # overflow: 4 ** 32 does not fit in int64, and wraps round
    small[0] = -1  # overflow: -1 does not fit in small[0], which is uint8
    small[1] = 256.5  # overflow: 256.5 does not fit in small[1], which is uint8
    tally.small = 128  # overflow: 128 does not fit in tally.small, which is int8
    narrow = 50 * len(u)  # overflow: 200 does not fit in narrow, which is int8
    i = len(u) - 4
    return narrow + u[i - 1]  # negative-index: this line reads u[-1], where a computed index is negative and counts from the end


@njit(fastmath=True, error_model="numpy")
def floats(zero, a):
    huge = 1 / zero  # inf: `/` makes an infinity from 1, 0.0
    lost = np.sqrt(zero - 1)  # nan: sqrt makes a NaN from -1.0
    a /= a.copy()  # nan: `/=` makes a NaN, first at [1]
    b = np.log(np.arange(2.0))  # inf: an array expression makes an infinity, first at [0]
    return huge + 1, lost + 1, a * 2, b - 1


def padded(*shape):
    """An index that is a little out of bounds stays within the allocation."""
    return np.zeros(40)[10 : 10 + np.prod(shape)].reshape(shape)


elements(np.zeros(4), np.ones((3, 4)), np.array([3]))
counts = Dict()
counts[7] = 0
containers(List([0]), counts, Tally(), np.zeros(1, [("x", "f8"), ("y", "f8")]))
scalars(np.arange(1.0, 5), np.zeros(4))
print(outside(padded(4), padded(2, 3), np.array([3])), too_narrow(padded(4)))
unset(False)
print(integers(2**62, np.zeros(2, np.uint8), Tally(), np.zeros(4)))
floats(0.0, np.array([1.0, 0.0]))
