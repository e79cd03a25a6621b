from numba import njit


@njit
def main():
    base = 10
    def outer(a):
        def inner(b):
            return a + b + base
        twice = inner(1) + inner(2)
        return twice
    square = lambda v: v * v
    def apply(function, v):
        return function(v) + base
    return square(apply(outer, 5))
