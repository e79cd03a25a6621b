from numba import njit


@njit
def main():
    counts = {0: 0}
    for i in range(4):
        counts[i % 3] = counts.get(i % 3, 0) + 1
    del counts[1]
    for key, value in counts.items():
        best = key, value
    return best
