"""What the adapter asks the agent to do. The rule of boot.py about imports holds here too, until it does ask.

An errand interrupts the program wherever it is, so it must not fail there, nor begin within another.
"""

import _signal  # type: ignore[import-not-found]
import _thread
import os
import sys
import time

from . import failures
from .folder import own

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
# The threads that are on an errand, each with whether it has been signalled since.
_busy: "dict[int, bool]" = {}


def run(number: int = 0, frame: "FrameType | None" = None) -> None:
    """The adapter asks for debugpy with a file, and a signal in case the program has started."""
    if rebuild := getattr(sys.modules.get(f"{__package__}.libraries"), "rebuild", None):
        with failures.Contained("build a library for debugging"):
            rebuild()
    frame = frame or sys._getframe(1)
    if _thread.get_ident() in _busy:
        _busy[_thread.get_ident()] = True
    elif number and _must_wait(frame):
        with failures.Contained("start debugpy"):
            _thread.start_new_thread(_signal_soon, (_thread.get_ident(),))
    else:
        _do(_answer, frame)


def end_step(frame: "FrameType | None") -> None:
    """Stop in a frame to which compiled code has just returned."""
    if _thread.get_ident() not in _busy:
        _do(_stop_in, frame)


def _do(errand: "Callable[[FrameType | None], None]", frame: "FrameType | None") -> None:
    thread = _thread.get_ident()
    _busy[thread] = True
    try:
        while _busy[thread]:
            _busy[thread] = False
            with failures.Contained("stop in interpreted code"):
                errand(frame)
            errand = _answer
    finally:
        del _busy[thread]


def _answer(frame: "FrameType | None") -> None:
    if os.path.exists(own("breakpoints")) or os.path.exists(own("step")):
        from . import interpreted

        interpreted.answer(frame)


def _stop_in(frame: "FrameType | None") -> None:
    from . import interpreted

    interpreted.stop_in(frame)


def _must_wait(frame: "FrameType | None") -> bool:
    is_leaving = getattr(sys.modules.get(f"{__package__}.interpreted"), "is_leaving_session", None)
    with failures.Contained("start debugpy"):
        return _is_importing_standard_module(frame) or bool(is_leaving and is_leaving(frame))
    return False


def _is_importing_standard_module(frame: "FrameType | None") -> bool:
    """debugpy might need that module, and would find half of it."""
    while frame is not None:
        path = frame.f_code.co_filename
        is_standard = path.startswith(_STANDARD_LIBRARY) and "-packages" not in path
        if is_standard and frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") != "__main__":
            return True
        frame = frame.f_back
    return False


def _signal_soon(thread: int) -> None:
    time.sleep(0.005)
    _signal.pthread_kill(thread, _signal.SIGURG)
