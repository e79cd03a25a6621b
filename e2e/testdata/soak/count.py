"""Threads come and go, and fail if a debugger has made them miss or repeat an instruction."""

from concurrent.futures import ThreadPoolExecutor

from numba import njit


@njit(nogil=True)
def count(n):
    total = 0
    for i in range(n):
        twice = 2 * i
        total += twice  # @here
    return total


while True:
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(count, [1_000_000] * 3)) == {999_999_000_000}
