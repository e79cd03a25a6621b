"""Runs until stop[0] is set. The comment on a line says what holds whenever that line begins, or is in a call."""

import numpy as np
from numba import njit
from numba.experimental import jitclass

ROWS, SHORT, LONG = 40, 5, 3000


@jitclass
class Tally:
    count: int

    def __init__(self):
        self.count = 0

    def add(self, amount):
        self.count += amount  # holds amount == 2


@njit
def weight(k):
    return 3 * k + 1  # holds 0 <= k < 40


@njit
def row_sum(a, r):
    s = 0  # holds a[r, 0] == r
    for j in range(a.shape[1]):
        s += a[r, j]  # holds s == r * j + j * (j - 1) // 2
    return s  # holds s == a[r].sum()


@njit
def collatz(n):
    start, steps, odd = n, 0, 0  # holds n == 27
    while n != 1:
        if n % 2:  # holds odd <= steps < 111 and start == 27 and (steps > 0 or n == 27)
            odd += 1
        n = 3 * n + 1 if n % 2 else n // 2
        steps += 1
    return steps + start - 27  # holds steps == 111 and odd == 41


@njit
def triangle(n):
    if n == 0:  # holds 0 <= n <= 20
        return 0
    below = triangle(n - 1)
    return below + n  # holds below == n * (n - 1) // 2


@njit
def walk(row):
    s, k, items = 0, 1, [0]  # holds row[5] == 5
    for i, value in enumerate(row):
        s += row[i] + row[k - 1] - value  # holds k == i + 1 and value == i and s == i * (i - 1) // 2
        k += 1
    while k > 1:
        s -= row[k - 2]  # holds s == (k - 1) * (k - 2) // 2
        k -= 1
    for value in row[1:200]:
        items.append(value)  # holds len(items) == value and items[-1] == value - 1
    for item in items:
        s += item  # holds s == item * (item - 1) // 2
    return s  # holds s == 19900 and k == 1


@njit
def nest(short, long, stop):
    turns, tally = 0, Tally()
    while not stop[0]:
        fresh = np.full(4, turns)  # holds tally.count == 80 * turns
        total = 0  # holds fresh[3] == turns
        for r in range(len(short)):
            total += row_sum(short, r) + weight(r)  # holds total == 4 * r * (r - 1) + 11 * r and fresh[0] == turns
            tally.add(2)  # holds 0 <= tally.count - 80 * turns - 2 * r <= 2
        last = row_sum(long, 1)  # holds total == 6680
        hashed = 0  # holds last == long[1].sum()
        for k in range(len(long[0])):
            hashed += k ^ 1  # holds hashed == k * (k - 1) // 2 + k % 2
        steps = collatz(27) + triangle(20) + walk(long[0]) - 19900  # holds hashed == 4498500
        if total + last + hashed + steps + fresh[1] != 6680 + 4501500 + 4498500 + 321 + turns:  # holds steps == 321
            return False
        turns += 1
    return tally.count == 80 * turns


def table(columns):
    return np.add.outer(np.arange(ROWS), np.arange(columns))


if __name__ == "__main__":
    print(nest(table(SHORT), table(LONG), np.zeros(1, np.int64)))
