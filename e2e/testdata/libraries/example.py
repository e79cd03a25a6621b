"""Runs one of pyopencl's examples with fixed seeds, and prints the arrays that it leaves."""

import runpy
import sys

import numpy as np
import pyopencl.array
from digest import digest
from pyopencl import clrandom

np.random.seed(1)
clrandom._get_generator = lambda context: clrandom.PhiloxGenerator(context, seed=1)
for name, value in runpy.run_path(sys.argv[1], run_name="__main__").items():
    if isinstance(value, pyopencl.array.Array):
        value = value.get()
    if isinstance(value, np.ndarray):
        if "pad" in (value.dtype.names or ()):  # demo-struct-reduce never sets it
            value["pad"] = 0
        print(name, digest(value))
