"""Keeps debugpy's tracing out of Numba's compiler, which it would make twice as slow, and out of its own stops."""

from __future__ import annotations

import contextlib
import ctypes
import sys
from collections.abc import Iterator

from . import channel

_current_thread = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThreadState_Get", ctypes.pythonapi))
_SWITCH = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)


@contextlib.contextmanager
def compiler() -> Iterator[None]:
    settings = channel.settings()
    if not settings.debugpy or settings.trace_compiler:
        yield
        return
    with Thread():
        yield


class Thread:
    """A block that is as the inside of a trace function, which is not traced. Before Python 3.11, it is."""

    def __enter__(self) -> None:
        _switch("PyThreadState_EnterTracing")

    def __exit__(self, *_: object) -> None:
        _switch("PyThreadState_LeaveTracing")


def _switch(function: str) -> None:
    if sys.version_info >= (3, 11):
        _SWITCH((function, ctypes.pythonapi))(_current_thread())
