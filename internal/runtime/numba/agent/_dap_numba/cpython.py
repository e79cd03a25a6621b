"""Finds where this CPython keeps its threads and frames, so the adapter can show interpreted callers.

The offsets change between releases, so each is found by looking for a value that is known.
"""

from __future__ import annotations

import ctypes
import functools
import os
import struct
import sys
import threading
from collections.abc import Callable
from types import FrameType

_SEARCHED_WORDS = 48
_FRAME_DATA = 24  # in a frame object: the object header, f_back, then this


@functools.cache
def layout() -> dict[str, int] | None:
    """Give the offsets, or None on a Python that is laid out in some other way."""
    if sys.version_info < (3, 11) or sys.implementation.name != "cpython":
        return None
    try:
        # Reading through this file turns a bad pointer into an error.
        with open("/proc/self/mem", "rb", 0) as memory:
            return _Search(memory.fileno()).outer()
    except (OSError, LookupError, AttributeError):
        return None


class _Search:
    def __init__(self, memory: int) -> None:
        self._memory = memory

    def _word(self, address: int) -> int:
        try:
            return int(struct.unpack("Q", os.pread(self._memory, 8, address))[0])
        except (OSError, OverflowError, struct.error):
            return 0

    def _find(self, start: int, wanted: int | Callable[[int], bool], words: int = _SEARCHED_WORDS) -> int:
        for offset in range(0, 8 * words, 8):
            word = self._word(start + offset)
            if wanted(word) if callable(wanted) else word == wanted:
                return offset
        raise LookupError

    def outer(self) -> dict[str, int]:
        return self._inner(sys._getframe())

    def _inner(self, caller: FrameType) -> dict[str, int]:
        code, frame = caller.f_code, self._word(id(caller) + _FRAME_DATA)
        own_frame = self._word(id(sys._getframe()) + _FRAME_DATA)
        bytecode = type(code).__basicsize__
        line_sample = code.replace(co_firstlineno=0x1234567)
        thread = _call("PyThreadState_Get")
        interpreter = _call("PyInterpreterState_Get")
        previous = self._find(own_frame, frame)
        position = id(code) + bytecode + caller.f_lasti
        return {
            "threads": interpreter + self._find(interpreter, _call("PyInterpreterState_ThreadHead", interpreter), 2048),
            "threadID": self._find(thread, threading.get_native_id()),
            **self._find_current_frame(thread, own_frame, previous),
            "previous": previous,
            "code": self._find(frame, id(code)),
            "instruction": self._find(frame, lambda word: word == position),
            "bytecode": bytecode,
            "file": self._find(id(code), id(code.co_filename)),
            "name": self._find(id(code), id(code.co_qualname)),
            "lineTable": self._find(id(code), id(code.co_linetable)),
            "firstLine": ctypes.string_at(id(line_sample), bytecode).index(struct.pack("i", 0x1234567)),
            "asciiData": "".__sizeof__() - 1,
            "compactData": (chr(233) * 2).__sizeof__() - 3,
        }

    def _find_current_frame(self, thread: int, frame: int, previous: int) -> dict[str, int]:
        """Up to 3.12, a thread reaches its frames through a chain of structures on its C stack."""

        def leads_here(current: int) -> bool:
            callers = [current]
            for _ in range(8):  # the calls between here and that frame
                callers.append(self._word(callers[-1] + previous))
            return frame in callers

        if sys.version_info >= (3, 13):
            return {"current": self._find(thread, leads_here), "chained": -1}
        chained = 8 if sys.version_info < (3, 12) else 0
        return {"current": self._find(thread, lambda link: leads_here(self._word(link + chained))), "chained": chained}


def _call(name: str, *args: int) -> int:
    prototype = ctypes.PYFUNCTYPE(ctypes.c_void_p, *[ctypes.c_void_p] * len(args))
    return int(prototype((name, ctypes.pythonapi))(*args))
