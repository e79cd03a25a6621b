from numba import njit


@njit
def add(a, b, c=3):
    return (a +
            b +
            c)


@njit
def main():
    y = add(
        1,
        b=add(2,
              3),
    )
    z = (
        y
        if y > 3
        else -y
    )
    return [
        y,
        z,
    ]
