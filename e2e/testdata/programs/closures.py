from numba import njit


@njit
def main():
    n = 3
    def inner(u):
        m = u + n
        return m
    r = inner(2)
    for i in range(2):
        r += inner(i)
    return r
