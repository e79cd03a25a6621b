"""Decides which compiled calls a notebook's interrupt ends. interrupt_points.py makes them ask.

The proxy sets a word that the two processes share, sends SIGINT, and keeps all code in its debug build until the
word is 0 again. So it is Python's own handler that raises, and one that the notebook has installed is obeyed.
"""

from __future__ import annotations

import ctypes
import mmap
import os
import signal
import sys
import threading
from typing import Any

# The word's values. interrupt.go has the same list.
_NO_ONE, _MAIN_THREAD, _WORKERS_TOO = range(3)


class Interrupt:
    def __init__(self, path: str) -> None:
        with open(path, "r+b") as file:
            self.word = ctypes.c_uint8.from_buffer(mmap.mmap(file.fileno(), 1))
        self._process = os.getpid()
        self._raised: BaseException | None = None

    def __call__(self, raised: BaseException | None = None) -> BaseException | None:
        """Give what a compiled call is to raise, if anything. A signal's handler may just have raised something."""
        if os.getpid() != self._process:
            return raised
        if threading.get_ident() != threading.main_thread().ident:
            return self._for_worker() if sys._getframe().f_back is None else None
        if raised is not None:
            self._raised = raised
        elif self._raised is None:
            if self.word.value == _WORKERS_TOO:  # by now the signal has come, and its handler has let it pass
                self.end()
        elif self._raised.__traceback__ is not None:  # or else a cfunc or a parallel loop has swallowed it
            self.end()
        return self._raised

    def _for_worker(self) -> BaseException | None:
        """A loop that a worker has left is incomplete, so the main thread must raise too."""
        if self.word.value != _WORKERS_TOO or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            return None
        self._raised = self._raised or KeyboardInterrupt()
        return KeyboardInterrupt()

    def end(self) -> None:
        if os.getpid() == self._process:
            self.word.value = _NO_ONE
        self._raised = None


# It is None unless the program is a notebook's kernel.
current: Interrupt | None = None


def enable(shell: Any, path: str) -> None:
    global current
    current = Interrupt(path)
    shell.events.register("pre_execute", current.end)  # an interrupt may have come while no cell ran
    shell.events.register("post_execute", current.end)
