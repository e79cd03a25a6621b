from numba import njit


@njit
def main():
    k = 0
    while k < 3:
        k += 1
        if k == 2:
            continue
        seen = k
    while True:
        k -= 1
        if k == 0:
            break
        pass
    return seen
