from numba import njit


@njit
def main():
    n = 3
    while n > 1:
        half = n // 2
        assert half < n, "shrinks"
        n = half
    "a statement that does nothing"
    return
