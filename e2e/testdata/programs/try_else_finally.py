from numba import njit


@njit
def divide(a, b):
    try:
        q = a // b
    except Exception:
        q = -1
    else:
        q += 100
    finally:
        done = True
    return q


@njit
def main():
    return divide(4, 2), divide(1, 0)
