from numba import njit


@njit
def first_even(a, b):
    found = None
    for x in range(a, b):
        if x % 2 == 0:
            found = x
            break
    return found


@njit
def main():
    some = first_even(1, 4)
    none = first_even(1, 2)
    return some is None, none is None
