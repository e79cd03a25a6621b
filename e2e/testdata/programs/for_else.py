from numba import njit


@njit
def find(n, wanted):
    for i in range(n):
        if i == 1:
            continue
        if i == wanted:
            break
    else:
        i = -1
    return i


@njit
def main():
    return find(4, 2), find(3, 7), find(0, 0)
