from collections import namedtuple

from numba import njit

Point = namedtuple("Point", "x y")


@njit
def swap(p):
    return Point(p.y, p.x)


@njit
def spread(*values):
    return values


@njit
def main():
    p = swap(Point(1, 2.5))
    joined = (1, 2) + (True,)
    again = spread(0, *joined)
    return p, again
