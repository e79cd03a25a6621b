"""Wraps Numba's private functions. No hook takes effect until all have been registered.

An error in a hook that runs within another is that one's to deal with, as by compiling again. An error in the
outermost is reported, and the program gets what Numba's own function gives.
"""

from __future__ import annotations

import functools
import inspect
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from . import failures

# What a hook receives first, followed by the wrapped function's own arguments.
Original = Callable[..., Any]
_Hook = TypeVar("_Hook", bound=Callable[..., Any])

_pending: list[tuple[Any, str, Any]] = []


class _Thread(threading.local):
    # The hooks that are running, outermost first.
    running: tuple[object, ...] = ()
    # None runs while a call that one has failed is made again.
    is_plain = False


_thread = _Thread()


class _Attempt:
    """A hook's use of the function that it wraps."""

    def __init__(self, original: Original) -> None:
        self._original = original
        self.results: list[Any] = []
        self.errors: list[Exception] = []

    def call(self, /, *args: Any, **kwargs: Any) -> Any:
        self.results.clear()
        try:
            self.results.append(self._original(*args, **kwargs))
        except Exception as error:
            self.errors.append(error)
            raise
        return self.results[0]


def _plainly(original: Original, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    _thread.is_plain = True
    try:
        return original(*args, **kwargs)
    finally:
        _thread.is_plain = False


def around(owner: Any, name: str) -> Callable[[_Hook], _Hook]:
    """Arrange for a hook to be called in place of a function or method, or of an earlier hook on it."""

    def register(hook: _Hook) -> _Hook:
        earlier = [wrapper for other, its_name, wrapper in _pending if other is owner and its_name == name]
        found = earlier[-1] if earlier else inspect.getattr_static(owner, name)
        original = found.__func__ if isinstance(found, classmethod) else found

        @functools.wraps(original)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            running = _thread.running
            if _thread.is_plain:
                return original(*args, **kwargs)
            # A callee is compiled within its caller's hook, which would take its error for the user's.
            if running and hook is not running[0]:
                return hook(original, *args, **kwargs)
            attempt = _Attempt(original)
            _thread.running = (*running, hook)
            try:
                return hook(attempt.call, *args, **kwargs)
            except Exception as error:
                if any(error is theirs for theirs in attempt.errors):
                    raise
                failures.report(f"follow Numba's {name}", error)
            finally:
                _thread.running = running
                attempt.errors.clear()  # they refer to this frame
            return attempt.results[0] if attempt.results else _plainly(original, args, kwargs)

        _pending.append((owner, name, wrapper if found is original else classmethod(wrapper)))
        return hook

    return register


def add(owner: type, name: str, attribute: object) -> None:
    """Arrange for a class to get a new attribute."""
    _pending.append((owner, name, attribute))


def apply() -> None:
    for owner, name, wrapper in _pending:
        setattr(owner, name, wrapper)
