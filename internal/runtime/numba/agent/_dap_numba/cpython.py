"""Finds where this CPython keeps its threads and frames, so the adapter can show interpreted callers.

The offsets change between releases, so each is found by looking for a value that is known. The adapter
also runs this file by itself, for a program that has not imported Numba.
"""

from __future__ import annotations

import ctypes
import functools
import os
import struct
import sys
import threading
from collections.abc import Callable
from types import CodeType, FrameType

_SEARCHED_WORDS = 48
_FRAME_DATA = object.__basicsize__ + 8  # in a frame object: the object header, f_back, then this
_LONGER_HEADER = object.__basicsize__ - 16
_OLD_INSTRUCTION = {9: 104, 10: 96}  # f_lasti, which is too small a number to search for
_SEARCHED_RUNTIME = 1 << 19


@functools.cache
def layout() -> dict[str, int] | None:
    """Give the offsets, or None on a Python that is laid out in some other way."""
    if sys.implementation.name != "cpython":
        return None
    try:
        # Reading through this file turns a bad pointer into an error.
        with open("/proc/self/mem", "rb", 0) as memory:
            return _Search(memory.fileno()).outer()
    except (OSError, LookupError, AttributeError, ValueError):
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
        thread, interpreter = _call("PyThreadState_Get"), _call("PyInterpreterState_Get")
        code = sys._getframe().f_code
        line_sample = code.replace(co_firstlineno=0x1234567)
        first_thread = self._find(interpreter, _call("PyInterpreterState_ThreadHead", interpreter), 2048)
        runtime = _runtime()
        find_frames = self._frames if sys.version_info >= (3, 11) else self._frame_objects
        return {
            "threads": interpreter + first_thread,
            "firstThread": first_thread,
            "mainInterpreter": self._find(runtime, interpreter, 512),
            "gil": self._find_gil(runtime, thread),
            **find_frames(thread, sys._getframe()),
            **(self._without_gil(thread, code) if _LONGER_HEADER else {}),
            "file": self._find(id(code), id(code.co_filename)),
            "name": self._find(id(code), id(getattr(code, "co_qualname", code.co_name))),
            "lineTable": self._find(id(code), id(getattr(code, "co_linetable", None) or code.co_lnotab)),
            "firstLine": ctypes.string_at(id(line_sample), type(code).__basicsize__).index(struct.pack("i", 0x1234567)),
            "asciiData": "".__sizeof__() - 1,
            "compactData": (chr(233) * 2).__sizeof__() - 3,
        }

    def _frames(self, thread: int, caller: FrameType) -> dict[str, int]:
        code, frame = caller.f_code, self._word(id(caller) + _FRAME_DATA)
        own_frame = self._word(id(sys._getframe()) + _FRAME_DATA)
        bytecode = type(code).__basicsize__
        previous = self._find(own_frame, frame)
        starts = self._bytecodes(code) if _LONGER_HEADER else [id(code) + bytecode]
        return {
            "threadID": self._find(thread, threading.get_native_id()),
            **self._find_current_frame(thread, own_frame, previous),
            "previous": previous,
            "code": self._find(frame, lambda word: word & ~7 == id(code)),
            "instruction": self._find(frame, lambda word: word - caller.f_lasti in starts),
            "bytecode": bytecode,
        }

    def _frame_objects(self, thread: int, caller: FrameType) -> dict[str, int]:
        """Before 3.11, a frame is its own object, and a thread is known only by its pthread."""
        minor, own_frame = sys.version_info[1], id(sys._getframe())
        previous = self._find(own_frame, id(caller))
        if self._word(id(caller) + _OLD_INSTRUCTION[minor]) & 0xFFFFFFFF != caller.f_lasti // (minor - 8):
            raise LookupError
        pthread = os.pread(self._memory, 1024, threading.get_ident())
        return {
            "oldMinor": minor,
            "threadID": self._find(thread, threading.get_ident()),
            "pthreadID": 4 * memoryview(pthread).cast("i").tolist().index(threading.get_native_id()),
            **self._find_current_frame(thread, own_frame, previous),
            "previous": previous,
            "code": self._find(id(caller), id(caller.f_code)),
            "instruction": _OLD_INSTRUCTION[minor],
        }

    def _find_gil(self, runtime: int, thread: int) -> int:
        """It begins with the switch interval, its last holder, and its flag."""
        # Unlike a read of the file, this call keeps the GIL.
        state = ctypes.string_at(runtime, len(os.pread(self._memory, _SEARCHED_RUNTIME, runtime)))
        interval = struct.pack("Q", round(sys.getswitchinterval() * 1e6))
        is_enabled = getattr(sys, "_is_gil_enabled", lambda: True)()
        if is_enabled:
            return state.index(interval + struct.pack("Qi", thread, 1)) + 16
        return state.index(struct.pack("Q", 0) + interval, _call("PyInterpreterState_Get") - runtime) + 24

    def _bytecodes(self, code: CodeType) -> list[int]:
        """Without the GIL, a code object ends with an array of each thread's own bytecode."""
        copies = self._word(id(code) + type(code).__basicsize__ - 8)
        return [self._word(copies + 8 + 8 * i) for i in range(min(self._word(copies), 4096))]

    def _without_gil(self, thread: int, code: CodeType) -> dict[str, int]:
        if id(code) + type(code).__basicsize__ not in self._bytecodes(code):
            raise LookupError
        # A read of the file detaches the thread. The flag comes after the one that says if it holds the GIL.
        attached = memoryview(ctypes.string_at(thread, 64)).cast("i")
        detached = memoryview(os.pread(self._memory, 64, thread)).cast("i")
        return {
            "longerHeader": _LONGER_HEADER,
            "stateShift": 6,  # a string's first flag has a whole byte
            "attached": 4 * max(i for i in range(16) if (attached[i], detached[i]) == (1, 0)),
            **self._find_stop_the_world(thread),
            "threadsCode": type(code).__basicsize__ - 8,
        }

    def _find_stop_the_world(self, thread: int) -> dict[str, int]:
        """The interpreter's state of that ends with the thread that asks. The runtime's lock counts it as a reader."""
        one_reader, runtime = 4, _runtime()
        size = len(os.pread(self._memory, _SEARCHED_RUNTIME // 2, runtime))
        before = memoryview(ctypes.string_at(runtime, size)).cast("Q")
        _call("_PyEval_StopTheWorld", _call("PyInterpreterState_Get"))
        try:
            during = memoryview(ctypes.string_at(runtime, size)).cast("Q")
        finally:
            _call("_PyEval_StartTheWorld", _call("PyInterpreterState_Get"))
        changed = {new: 8 * i for i, (old, new) in reversed(list(enumerate(zip(before, during)))) if old == 0}
        return {"stopTheWorld": changed[thread] - 16, "stopAllWorlds": changed[one_reader]}

    def _find_current_frame(self, thread: int, frame: int, previous: int) -> dict[str, int]:
        """In 3.11 and 3.12, a thread reaches its frames through a chain of structures on its C stack."""

        def leads_here(current: int) -> bool:
            callers = [current]
            for _ in range(8):  # the calls between here and that frame
                callers.append(self._word(callers[-1] + previous))
            return frame in callers

        if not (3, 11) <= sys.version_info < (3, 13):
            return {"current": self._find(thread, leads_here), "chained": -1}
        chained = 8 if sys.version_info < (3, 12) else 0
        return {"current": self._find(thread, lambda link: leads_here(self._word(link + chained))), "chained": chained}


def _runtime() -> int:
    return ctypes.addressof(ctypes.c_char.in_dll(ctypes.pythonapi, "_PyRuntime"))


def _call(name: str, *args: int) -> int:
    prototype = ctypes.PYFUNCTYPE(ctypes.c_size_t, *[ctypes.c_void_p] * len(args))
    return int(prototype((name, ctypes.pythonapi))(*args))
