"""Keeps debugpy's tracing out of Numba's compiler, which it would make twice as slow."""

from __future__ import annotations

import contextlib
import ctypes
import sys
from collections.abc import Iterator

from . import channel


@contextlib.contextmanager
def compiler() -> Iterator[None]:
    settings = channel.settings()
    if not settings.debugpy or sys.version_info < (3, 11) or settings.trace_compiler:
        yield
        return
    thread = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThreadState_Get", ctypes.pythonapi))()
    switch = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)
    switch(("PyThreadState_EnterTracing", ctypes.pythonapi))(thread)  # as inside a trace function, which is not traced
    try:
        yield
    finally:
        switch(("PyThreadState_LeaveTracing", ctypes.pythonapi))(thread)
