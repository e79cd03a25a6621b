from numba import njit


@njit
def double(x):
    return 2 * x


@njit
def apply(function, x):
    y = function(x)
    return y


@njit
def main():
    return apply(double, 4)
