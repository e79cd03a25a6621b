from numba import njit


@njit
def test(x):
    return x > 1


@njit
def main():
    count = 0
    for x in range(4):
        both = test(x) and test(x - 1)
        if (x == 0 or
                test(x) and
                not both):
            count += 1
        inside = 0 < x < 3
    return count, inside
