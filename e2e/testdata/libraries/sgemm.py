"""Multiplies two matrices with CLBlast."""

import ctypes
import sys
from ctypes import c_float, c_size_t, c_void_p
from pathlib import Path

import clhost
import numpy as np
import pyopencl as cl
from digest import digest

ROW_MAJOR, AS_IT_IS = 101, 111
M, N, K = 48, 40, 56

beside_python = Path(sys.prefix, "lib", "libclblast.so.1")
clblast = ctypes.CDLL(str(beside_python) if beside_python.exists() else beside_python.name)

# Small whole numbers multiply exactly, in any order.
a, b, c = (np.random.default_rng(1).integers(0, 9, shape).astype(np.float32) for shape in ((M, K), (K, N), (M, N)))
expected = 2 * a @ b + 3 * c
buffers = [clhost.buffer(matrix) for matrix in (a, b, c)]


def placed(buffer, columns):
    return c_void_p(buffer.int_ptr), c_size_t(0), c_size_t(columns)


status = clblast.CLBlastSgemm(
    *(ROW_MAJOR, AS_IT_IS, AS_IT_IS),
    *map(c_size_t, (M, N, K)),
    c_float(2),
    *placed(buffers[0], K),
    *placed(buffers[1], N),
    c_float(3),
    *placed(buffers[2], N),
    ctypes.byref(c_void_p(clhost.queue.int_ptr)),
    None,
)
assert status == 0, status
cl.enqueue_copy(clhost.queue, c, buffers[2])
print(digest(c))
assert np.array_equal(c, expected)
