from numba import njit


@njit
def main():
    total = 0
    for j in range(3): total += j
    while total < 6: total += 2
    for p in range(2):
        for q in range(2): total += p * q
    if total: total += 1
    return total
