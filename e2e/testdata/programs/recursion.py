from numba import njit


@njit
def fib(n):
    if n < 2:
        return n
    left = fib(n - 1)
    return left + fib(n - 2)


@njit
def main():
    return fib(4)
