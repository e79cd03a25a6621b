"""Keeps debugpy's tracing out of Numba's compiler, which it would make twice as slow."""

from __future__ import annotations

import contextlib
import ctypes
import re
import sys
from collections.abc import Iterator

from . import channel

# Code that extends Numba is run by the compiler.
_EXTENDS_NUMBA = re.compile(rb"\b(extending|generated_jit|overload\w*|intrinsic|lower_builtin)\b")


def _may_stop_in(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return _EXTENDS_NUMBA.search(file.read()) is not None
    except OSError:
        return False


@contextlib.contextmanager
def compiler() -> Iterator[None]:
    settings = channel.settings()
    if not settings.debugpy or sys.version_info < (3, 11) or any(map(_may_stop_in, settings.breakpoint_files)):
        yield
        return
    thread = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThreadState_Get", ctypes.pythonapi))()
    switch = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)
    switch(("PyThreadState_EnterTracing", ctypes.pythonapi))(thread)  # as inside a trace function, which is not traced
    try:
        yield
    finally:
        switch(("PyThreadState_LeaveTracing", ctypes.pythonapi))(thread)
