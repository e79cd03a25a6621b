"""No check has anything to find here."""

import ctypes
import math

import numba
import numpy as np
from numba import float64, njit, objmode, prange, types
from numba.experimental import jitclass
from numba.extending import intrinsic
from numba.typed import Dict, List

thread_number = getattr(numba, "get_thread_id", None) or numba.np.ufunc.parallel._get_thread_id
memset = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int, ctypes.c_size_t)(
    ("memset", ctypes.CDLL(None))
)


@intrinsic
def count_atomically(typing, counts):
    def build(context, builder, signature, arguments):
        array = context.make_array(counts)(context, builder, arguments[0])
        return builder.atomic_rmw("add", array.data, context.get_constant(types.int64, 1), "monotonic")

    return types.int64(counts), build


@jitclass([("value", float64)])
class Box:
    def __init__(self, value):
        self.value = value


@njit(parallel=True)
def reductions(a, rows):
    total, product, most, columns = 0.0, 1.0, 0.0, np.zeros(rows.shape[1])
    for i in prange(len(a)):
        total += a[i]
        product = product * a[i]
        most = max(most, a[i])
        columns += rows[i]
    for i in prange(len(a)):
        if a[i] > 2:
            total -= 1
    return total, product, most, columns.sum()


@njit
def scratch_work(n, i):
    scratch, items, box = np.empty(n), [1.0], Box(0)
    for j in range(n):
        scratch[j] = i + j
    items.append(scratch.sum())
    box.value += items[1]
    return box.value


@njit(parallel=True)
def private_and_disjoint(rows, counts, table, lists, pairs):
    out, per_thread = np.empty((4, 6)), np.zeros(64)
    for i in prange(4):
        part = 0.0
        for j in prange(3):  # only the outer loop is parallel
            part = part * 2 + rows[i, j]
        out[i, :3] = rows[i]
        out[i, 3:].fill(part + scratch_work(5, i))
        count_atomically(counts)
        table[i - 2] += 1
        lists[np.int64(i)].append(part)
        pairs[i].x = pairs[0].y
    for i in prange(4):
        per_thread[thread_number()] += out[3 - i, 0]
    return out.sum(), per_thread.sum(), counts[0]


@njit
def not_parallel(a):
    for i in prange(1, len(a)):
        a[i] += a[i - 1]
    return a[-1]


@njit
def fill_in_python(a):
    with objmode():
        a[:] = 4


@njit
def filled_by_others(m):
    a, b, c, d, e, f = np.empty(3), np.empty((3, 3)), np.empty(3), np.empty(3), np.empty(3), np.empty(3)
    np.add(m[0], 1, a)
    np.dot(m, m, b)
    memset(c.ctypes.data, 0, 8 * c.size)
    fill_in_python(d)
    e[m[0] >= 0] = 5
    f.view(np.uint8)[:] = 0
    return a.sum() + b.sum() + c.sum() + d.sum() + e.sum() + f.sum()


@njit
def only_copied(n):
    small = np.empty(4)
    small[0] = 1
    large = np.empty(8)
    large[:4] = small
    for i in range(4):
        large[i + 4] = small[i]
    small[2], small[3] = small[3], small[2]
    maybe = small.copy()[0] if n else small[1]
    unused = small[1]
    if n > 1:
        maybe += unused
    return maybe + large[0] + len(small)


@njit
def make(n):
    return np.empty(n)


@njit(boundscheck=True)
def asks_for_errors(a):
    return a[len(a)]


@njit
def deliberate(a, word):
    best, missing = math.inf, np.full(2, np.nan)
    mixed = np.uint64(word) * np.uint64(0x9E3779B97F4A7C15)
    low = np.zeros(1, np.uint8)
    low[0] = np.uint8(mixed)
    return min(best, a[-1] + a[len(a) - 1]) + best, missing + 1, low[0]


rows = np.arange(12.0).reshape(4, 3)
print(reductions(np.arange(1.0, 5), rows))
table = Dict()
for key in range(-2, 2):
    table[key] = 0
lists, pairs = List([List([0.0]) for _ in range(4)]), np.zeros(4, [("x", "f4"), ("y", "f4")])
print(private_and_disjoint(rows, np.zeros(1, np.int64), table, lists, pairs))
print(not_parallel(np.ones(4)), filled_by_others(rows[:3]), only_copied(1), deliberate(np.ones(2), 2**40))
made = make(4)
made[:] = 1
print(not_parallel(made))
try:
    asks_for_errors(made)
except IndexError as error:
    print(error)
