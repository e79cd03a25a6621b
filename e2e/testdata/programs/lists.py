from numba import njit


@njit
def main():
    items = [1]
    alias = items
    for i in range(3):
        items.append(i * i)
    last = items.pop()
    nested = [items, [last]]
    alias[0] = -1
    return nested
