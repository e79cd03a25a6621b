from numba import njit


@njit
def main():
    seen = {5}
    seen.discard(5)
    seen.add(2)
    return len(seen)
