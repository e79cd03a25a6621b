from numba import njit


@njit
def main():
    x = 1
    x = 2.5
    k = 7
    x, k = k, x
    x = "text"
    a = b = 3
    (c, d), e = (a, k), b
    return x, c, d, e
