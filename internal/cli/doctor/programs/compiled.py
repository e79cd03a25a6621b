"""A function for the doctor to stop in."""

from numba import njit


@njit
def double(half: int) -> int:
    answer = 2 * half
    return answer  # the answer is 42 here


double(21)
