from numba import njit


@njit
def drain(n):
    while n > 0:
        n -= 1
        if n == 1:
            continue
        n -= 0
    return n


@njit
def main():
    return drain(3)
