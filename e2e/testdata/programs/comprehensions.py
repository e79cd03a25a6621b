from numba import njit


@njit
def main():
    n = 3
    squares = [i * i for i in range(n)]
    i = 9
    odd = [i for i in squares if i % 2]
    pairs = [
        a + b
        for a in range(2)
        for b in range(2)
    ]
    return i, odd, pairs
