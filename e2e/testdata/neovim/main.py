import json

import numpy as np
from numba import njit


@njit
def shift(million, cube, people, ragged):
    million[-1] += 1  # @first
    return million  # @second


random = np.random.default_rng(3)
million, cube = random.normal(size=1_000_000), random.normal(size=(3, 200, 300))
cube[2, 150, 7] = np.nan
expected = {"last": million[-1], "shifted": million[-1] + 1, "corner": cube[1, -1, -1], "inner": cube[0, 100, 200]}
people = np.array([(1, 0.5), (22, -8 / 7)], [("id", "i4"), ("mass", "f4")])
expected["mass"] = people["mass"][1]
ragged = np.zeros(103)
ragged[[57, 102]] = np.inf, np.nan
with open("expected.json", "w") as file:
    json.dump({name: str(value) for name, value in expected.items()}, file)
shift(million, cube, people, ragged)
