from numba import float64, int64, njit
from numba.experimental import jitclass


@jitclass([("total", float64), ("count", int64)])
class Mean:
    def __init__(self):
        self.total = 0.0
        self.count = 0

    def add(self, x):
        self.total += x
        self.count += 1

    @property
    def value(self):
        return self.total / self.count


@njit
def main():
    mean = Mean()
    for x in (1.0, 4.0):
        mean.add(x)
    return mean.value
