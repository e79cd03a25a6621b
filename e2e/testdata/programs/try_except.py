from numba import njit


@njit
def risky(n):
    if n > 1:
        raise ValueError("big")
    return n


@njit
def main():
    total = 0
    for n in range(3):
        try:
            got = risky(n)
            total += got
        except Exception:
            total -= 10
    return total
