"""What a function's compiled code may hold besides its own: other functions, and the values of globals."""

from __future__ import annotations

import contextlib
import weakref
import zlib
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core import dispatcher

from . import scopes, usercode

# Numba copies a global array into the code only up to this size, in bytes.
_LARGEST_COPIED = 10**6
# What was compiled while each function was. Unlike its names, this shows overloads and functions passed as arguments.
_callees: weakref.WeakKeyDictionary[FunctionType, weakref.WeakSet[FunctionType]] = weakref.WeakKeyDictionary()


def note_call(caller: FunctionType, callee: FunctionType) -> None:
    _callees.setdefault(caller, weakref.WeakSet()).add(callee)


def functions_from(start: FunctionType) -> set[FunctionType]:
    """Give a function, and those that it may call at any depth."""
    return _closure(start, lambda function: {*_named_functions(function), *_callees.get(function, ())})


def compiled_within(start: FunctionType) -> set[FunctionType]:
    """Give only those that were asked for as it was compiled, which is quick."""
    return _closure(start, lambda function: set(_callees.get(function, ())))


def _closure(start: FunctionType, following: Callable[[FunctionType], set[FunctionType]]) -> set[FunctionType]:
    found, waiting = {start}, [start]
    while waiting:
        new = following(waiting.pop()) - found
        found |= new
        waiting += new
    return found


def _named_functions(function: FunctionType) -> Iterator[FunctionType]:
    """Another package's plain function, such as np.ones, is not what Numba compiles for it."""
    for _, value in () if usercode.is_numbas(function.__code__) else _named_values(function):
        if isinstance(value, dispatcher.Dispatcher) and isinstance(value.py_func, FunctionType):
            yield value.py_func
        elif isinstance(value, FunctionType) and _package_of(value) == _package_of(function):
            yield value


def _package_of(function: FunctionType) -> str:
    return str(function.__module__).partition(".")[0]


def frozen_by(function: FunctionType) -> dict[str, tuple[Any, int]]:
    """Give each value that compiling would build in now, with a checksum of any contents."""
    return {name: (value, _checksum(value)) for name, value in _named_values(function)}


def changed_since(function: FunctionType, frozen: dict[str, tuple[Any, int]]) -> list[str]:
    now = frozen_by(function)
    return [name for name, (value, total) in frozen.items() if not _is_same(now.get(name), value, total)]


def _is_same(current: tuple[Any, int] | None, value: Any, total: int) -> bool:
    return current is not None and current[0] is value and current[1] == total


def _checksum(value: Any) -> int:
    if type(value) is tuple:
        return hash(tuple(_checksum(item) for item in value))
    if isinstance(value, (np.ndarray, np.void)) and value.nbytes <= _LARGEST_COPIED:
        return zlib.crc32(np.asarray(value).tobytes())
    return 0


def _named_values(function: FunctionType) -> Iterator[tuple[str, Any]]:
    code: CodeType = function.__code__
    names = {name for part in (code, *scopes.nested_code(code)) for name in part.co_names}
    waiting = [(name, function.__globals__[name]) for name in names if name in function.__globals__]
    for name, cell in zip(code.co_freevars, function.__closure__ or ()):
        with contextlib.suppress(ValueError):  # the cell is empty
            waiting.append((name, cell.cell_contents))
    modules = set()
    while waiting:
        name, value = waiting.pop()
        yield name, value
        if isinstance(value, ModuleType) and id(value) not in modules:
            modules.add(id(value))
            # Not getattr, which may run a module's hook for deprecated names.
            members = object.__getattribute__(value, "__dict__")
            waiting += [(f"{name}.{member}", members[member]) for member in names if member in members]
