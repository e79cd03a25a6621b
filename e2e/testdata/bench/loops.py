"""Times many ways to write a loop. Each does next to nothing in a turn, so that any cost of ours shows in full."""

import collections

import numpy as np
from numba import int64, njit
from numba.experimental import jitclass
from numba.typed import List
from timing import case, report

SIZE = 1_000_000
random = np.random.default_rng(7)
numbers = random.integers(0, 100, SIZE)
octets = numbers.astype(np.uint8)
table = numbers.reshape(1000, -1)
records = np.rec.fromarrays([numbers, numbers], dtype=[("key", "i4"), ("count", "i4")])
Pair = collections.namedtuple("Pair", "left right")


@case("enumerate", octets)
@njit
def enumerated(a):
    out = np.empty_like(a)
    for i, value in enumerate(a):
        out[i] = value + 1
    return out


@case("A second counter", octets)
@njit
def cursor(a):
    out, k = np.empty_like(a), 0
    for value in a:
        out[k] = value + 1
        k += 1
    return out


@case("while", octets)
@njit
def counted(a):
    total, i = 0, 0
    while i < len(a):
        total += a[i]
        i += 1
    return total


@case("Backwards", octets)
@njit
def backwards(a):
    out = np.empty_like(a)
    for i in range(len(a) - 1, -1, -1):
        out[i] = a[i] + 1
    return out


@case("Clamped neighbours", numbers)
@njit
def clamped(a):
    out = np.empty_like(a)
    for i in range(len(a)):
        out[i] = a[max(i - 1, 0)] + a[min(i + 1, len(a) - 1)]
    return out


@case("Periodic neighbours", numbers)
@njit
def periodic(a):
    out = np.empty_like(a)
    for i in range(len(a)):
        out[i] = a[(i + 1) % len(a)] - a[i]
    return out


@case("An index under `if i > 0`", numbers)
@njit
def guarded(a):
    out = np.zeros_like(a)
    for i in range(len(a)):
        if i > 0:
            out[i] = a[i - 1] + a[i]
    return out


@case("Indexes from an array", numbers, np.arange(100))
@njit
def gather(where, a):
    total = 0
    for i in range(len(where)):
        total += a[where[i]]
    return total


@case("A search that returns early", numbers)
@njit
def search(a):
    for i in range(len(a)):
        if a[i] < 0:
            return i
    return -1


@case("flat", table)
@njit
def flat(a):
    total = 0
    for i in range(a.size):
        total += a.flat[i]
    return total


@case("ndenumerate", table)
@njit
def ndenumerated(a):
    total = 0
    for _, value in np.ndenumerate(a):
        total += value
    return total


@case("nditer", table)
@njit
def nditerated(a):
    total = 0
    for value in np.nditer(a):
        total += value.item()
    return total


@case("Transpose", table)
@njit
def transposed(a):
    total = 0
    for i in range(a.shape[0]):
        for j in range(a.shape[1]):
            total += a.T[j, i]
    return total


@case("Fields of records", records)
@njit
def fields(a):
    total = 0
    for i in range(len(a)):
        total += a["key"][i] ^ a[i]["count"]
    return total


@case("Arrays in a namedtuple", Pair(numbers, numbers))
@njit
def members(pair):
    total = 0
    for i in range(len(pair.left)):
        total += pair.left[i] & pair.right[i]
    return total


@jitclass([("data", int64[::1])])
class Holder:
    def __init__(self, data):
        self.data = data


@case("An array in a jitclass", Holder(numbers))
@njit
def attribute(holder):
    total = 0
    for i in range(len(holder.data)):
        total += holder.data[i]
    return total


@case("bytes", bytes(octets))
@njit
def letters(text):
    found = 0
    for i in range(len(text)):
        found += text[i] == 65
    return found


@case("Typed List", njit(lambda a: List(a > 50))(numbers))
@njit
def flags(marks):
    found = 0
    for mark in marks:
        found += mark
    return found


@case("append", octets)
@njit
def appended(a):
    kept = []
    for value in a:
        if value > 3:
            kept.append(value)
    return len(kept)


@case("In a function with a `try`", numbers)
@njit
def tried(a):
    total = 0
    for value in a:
        total += value
    try:
        return total // a[0]
    except Exception:
        return 0


report()
