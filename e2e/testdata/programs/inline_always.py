from numba import njit


@njit(inline="always")
def clamp(x, top):
    if x > top:
        x = top
    return x


@njit(inline="always")
def twice(x):
    y = clamp(x, 2)
    return y * 2


@njit
def main():
    total = 0
    for x in range(1, 4):
        total += twice(x) + clamp(x, 1)
    return total
