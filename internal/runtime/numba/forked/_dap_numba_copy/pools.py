"""Keeps libraries from waiting for the program's threads, which a copy does not have."""

from __future__ import annotations

import contextlib
import ctypes
import os
import sys

_SETTERS = {
    "openblas": [
        f"{prefix}openblas_set_num_threads{suffix}" for prefix in ("", "scipy_") for suffix in ("", "64_", "_64")
    ],
    "libblas": ["openblas_set_num_threads"],
    "libmkl_rt": ["MKL_Set_Num_Threads"],
    "libblis": ["bli_thread_set_num_threads"],
    "omp": ["omp_set_num_threads"],
}

# parallel_for(kernel, arguments, dimensions, steps, data, ...) becomes kernel(arguments, dimensions, steps, data).
_CALL_KERNEL = bytes.fromhex(
    "4889f8"  # mov rax, rdi
    "4889f7"  # mov rdi, rsi
    "4889d6"  # mov rsi, rdx
    "4889ca"  # mov rdx, rcx
    "4c89c1"  # mov rcx, r8
    "ffe0"  # jmp rax
)


def run_alone() -> None:
    _limit_libraries()
    _limit_numba()
    # A module that the program is in the middle of importing would be waited for.
    sys.modules["_frozen_importlib"]._module_locks.clear()
    # A window would need the program's connection to the display.
    os.environ["MPLBACKEND"] = "agg"


def draw_off_screen() -> None:
    """Move a matplotlib that the program has loaded to a backend that only writes files."""
    matplotlib = sys.modules.get("matplotlib")
    if matplotlib is not None:
        matplotlib.use("agg")


def _limit_libraries() -> None:
    with open("/proc/self/maps", "rb") as maps:
        paths = {os.fsdecode(line[line.find(b"/") : -1]) for line in maps if b" r-xp " in line and b"/" in line}
    for path in paths:
        setters = [name for word, names in _SETTERS.items() if word in os.path.basename(path) for name in names]
        for name in setters:
            with contextlib.suppress(OSError, AttributeError):
                ctypes.CDLL(path, os.RTLD_NOLOAD)[name](ctypes.c_long(1))
        if "blas" in os.path.basename(path):  # or a fork, as by subprocess, would wait for its threads to end
            with contextlib.suppress(OSError, ValueError):
                ctypes.c_int.in_dll(ctypes.CDLL(path, os.RTLD_NOLOAD), "blas_server_avail").value = 0


def _limit_numba() -> None:
    parallel = sys.modules.get("numba.np.ufunc.parallel")
    if parallel is None or not parallel._is_initialized:
        return
    parallel.set_num_threads(1)
    if parallel.threading_layer() == "workqueue":  # which hands even one thread's share to its pool
        with open("/proc/self/mem", "r+b", 0) as memory:
            os.pwrite(memory.fileno(), _CALL_KERNEL, sys.modules["numba.np.ufunc.workqueue"].parallel_for)
