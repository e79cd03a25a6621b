from numba import njit


@njit
def sign(x):
    if x > 0:
        result = 1
    elif x < 0:
        result = -1
    else:
        result = 0
    return result


@njit
def main():
    return sign(2) + sign(-2) + sign(0)
