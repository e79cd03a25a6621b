from numba import njit


@njit
def maybe(flag):
    if flag:
        only = 3
    for i in range(2):
        if i:
            late = i
    return 0


@njit
def main():
    return maybe(True) + maybe(False)
