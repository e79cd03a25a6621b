"""Wraps Numba's private functions. No hook takes effect until all have been registered."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

# What a hook receives first, followed by the wrapped function's own arguments.
Original = Callable[..., Any]
_Hook = TypeVar("_Hook", bound=Callable[..., Any])

_pending: list[tuple[Any, str, Any]] = []


def around(owner: Any, name: str) -> Callable[[_Hook], _Hook]:
    """Arrange for a hook to be called in place of a function or method, or of an earlier hook on it."""

    def register(hook: _Hook) -> _Hook:
        earlier = [wrapper for other, its_name, wrapper in _pending if other is owner and its_name == name]
        found = earlier[-1] if earlier else inspect.getattr_static(owner, name)
        original = found.__func__ if isinstance(found, classmethod) else found

        @functools.wraps(original)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            return hook(original, *args, **kwargs)

        _pending.append((owner, name, wrapper if found is original else classmethod(wrapper)))
        return hook

    return register


def add(owner: type, name: str, attribute: object) -> None:
    """Arrange for a class to get a new attribute."""
    _pending.append((owner, name, attribute))


def apply() -> None:
    for owner, name, wrapper in _pending:
        setattr(owner, name, wrapper)
