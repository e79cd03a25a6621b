"""The function that the adapter has a thread call when a step leaves compiled code."""

from __future__ import annotations

import ctypes
import importlib.util
import sys
from typing import Any

from . import errands


@ctypes.PYFUNCTYPE(None)
def _reenter() -> None:
    errands.end_step(sys._getframe().f_back)


def describe() -> dict[str, Any]:
    """An exception may be on its way out, so the adapter's code sets that aside around the call."""
    functions = {"fetch": ctypes.pythonapi.PyErr_Fetch, "call": _reenter, "restore": ctypes.pythonapi.PyErr_Restore}
    addresses = {name: ctypes.cast(function, ctypes.c_void_p).value for name, function in functions.items()}
    return {**addresses, "hasDebugpy": importlib.util.find_spec("debugpy") is not None}
