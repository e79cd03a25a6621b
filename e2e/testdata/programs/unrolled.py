from numba import literal_unroll, njit


@njit
def main():
    total = 0.0
    mixed = (1, 2.5, 3)
    for item in literal_unroll(mixed):
        total += item
    return total
