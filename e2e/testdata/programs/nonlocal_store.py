from numba import njit


@njit
def main():
    count = 0
    def bump(step):
        nonlocal count
        count = count + step
        return count
    bump(2)
    after = count
    return after
