"""Wraps Numba's private functions: all of them, or none."""

from __future__ import annotations

import functools
import importlib
import inspect
import platform
from collections.abc import Callable
from typing import Any, TypeVar

from . import channel

# What a hook receives first, followed by the wrapped function's own arguments.
Original = Callable[..., Any]
_Hook = TypeVar("_Hook", bound=Callable[..., Any])

_MODULES = ("compiling", "frontend", "lowering", "exceptions", "generators", "objmode", "parallel")
_pending: list[tuple[Any, str, Any]] = []


def around(owner: Any, name: str) -> Callable[[_Hook], _Hook]:
    """Arrange for a hook to be called in place of a function or method."""

    def register(hook: _Hook) -> _Hook:
        found = inspect.getattr_static(owner, name)
        original = found.__func__ if isinstance(found, classmethod) else found

        @functools.wraps(original)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            return hook(original, *args, **kwargs)

        _pending.append((owner, name, wrapper if found is original else classmethod(wrapper)))
        return hook

    return register


def install() -> None:
    import numba

    try:
        for module in _MODULES:
            importlib.import_module("." + module, __package__)
    except Exception as error:
        versions = f"Numba {getattr(numba, '__version__', '?')} on Python {platform.python_version()}"
        channel.send(unsupported=f"{versions} is not supported ({type(error).__name__}: {error})")
        return
    for owner, name, wrapper in _pending:
        setattr(owner, name, wrapper)
    from . import cpython, reentry

    channel.send(
        hooked=True, jit_disabled=bool(numba.config.DISABLE_JIT), python=cpython.layout(), reentry=reentry.describe()
    )
