"""Tells the adapter when the program reaches the Python function inside one of Numba's objects.

The adapter leaves debugpy out while every breakpoint is in a function that a decorator has replaced.
But the interpreter runs `f.py_func(x)`, and a call of a cfunc from Python.
"""

from __future__ import annotations

import contextlib
import ctypes
import inspect
import sys
from types import FrameType
from typing import Any

from numba.core import ccallback, dispatcher
from numba.np.ufunc import dufunc, gufunc

from . import channel, errands, failures, usercode
from .hooks import Original, add, around

_reported: set[object] = set()


def report(name: str) -> None:
    """Return once debugpy has its breakpoints, if the adapter wants it for this function, or with "" for any."""
    interpreted = sys.modules.get(f"{__package__}.interpreted")
    waits = interpreted is None or not interpreted.has_debugpy()
    channel.send(interpreted={"name": name, "waits": waits})
    if waits:
        _halt()
        errands.run()


def _halt() -> None:
    """Have the adapter read its events now. This empty function of the loader's is there for debuggers to trap."""
    with contextlib.suppress(AttributeError, OSError):
        ctypes.PyDLL(None)._dl_debug_state()


def _note(function: Any) -> None:
    code = getattr(function, "__code__", None)
    if code is not None and code not in _reported:
        _reported.add(code)
        with failures.Contained("start debugpy"):
            report(code.co_name)


class _Attribute:
    """An ordinary attribute of an instance, except that it notices when the program reads it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        try:
            function = instance.__dict__[self._name]
        except (AttributeError, KeyError):
            raise AttributeError(self._name) from None
        if getattr(function, "__code__", None) not in _reported and _may_call(sys._getframe().f_back, self._name):
            _note(function)
        return function

    def __set__(self, instance: Any, function: Any) -> None:
        instance.__dict__[self._name] = function

    def __delete__(self, instance: Any) -> None:
        if instance.__dict__.pop(self._name, self) is self:
            raise AttributeError(self._name)


def _may_call(reader: FrameType | None, attribute: str) -> bool:
    """Numba reads these attributes all the time, and tools such as pytest read __wrapped__ only to look."""
    if reader is not None and reader.f_code is inspect.unwrap.__code__:
        reader = reader.f_back
    if reader is None or _package_of(reader) in ("numba", __package__):
        return False
    return attribute == "py_func" or usercode.is_users(reader.f_code)


def _package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


add(dispatcher.Dispatcher, "py_func", _Attribute("py_func"))
for _owner in (dispatcher.Dispatcher, dufunc.DUFunc, gufunc.GUFunc, ccallback.CFunc):
    add(_owner, "__wrapped__", _Attribute("__wrapped__"))


@around(ccallback.CFunc, "__call__")
def _call_cfunc(original: Original, callback: ccallback.CFunc, /, *args: Any, **kwargs: Any) -> Any:
    """From Python, this calls the Python function."""
    _note(callback._pyfunc)
    return original(callback, *args, **kwargs)
