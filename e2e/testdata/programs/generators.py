from numba import njit


@njit
def tens(n):
    first = n * 2
    label = "dead " + str(n)
    for i in range(n):
        v = i * 10
        yield v
    last = 1


@njit
def main():
    total = 0
    for value in tens(2):
        total += value
    return total
