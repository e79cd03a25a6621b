"""Describes values as rows. The adapter reads an array of numbers from memory, and asks here for other children."""

from __future__ import annotations

import collections
import itertools
import sys
from collections.abc import Iterator, Mapping, Sequence, Set
from types import ModuleType
from typing import Any

from .holdings import Holdings, attributes_of, is_array
from .link import Message
from .text import Writer

_WIDEST = {"b": 1, "i": 8, "u": 8, "f": 8, "c": 16}
_ROW_WIDTH = 200


class Scope(dict):  # type: ignore[type-arg]
    """Variables, whose rows are named as an object's attributes are."""


def _has_items(value: Any) -> bool:
    cls, numpy = type(value), sys.modules.get("numpy")
    if issubclass(cls, (str, bytes, bytearray, Scope)) or hasattr(cls, "_fields"):
        return False
    if numpy and issubclass(cls, numpy.ndarray):
        return value.ndim > 0
    return issubclass(cls, (Sequence, Mapping, Set, collections.deque))


def _fields(value: Any) -> dict[str, Any]:
    cls = type(value)
    if cls is Scope:
        return value
    if issubclass(cls, tuple) and hasattr(cls, "_fields"):
        return dict(zip(cls._fields, value))
    if is_array(value):
        return {name: value[name] for name in value.dtype.names or ()} if value.ndim == 0 else {}
    struct = getattr(getattr(cls, "_numba_type_", None), "struct", None)
    if isinstance(struct, dict):  # a jitclass
        return {name: getattr(value, name) for name in struct}
    if _has_items(value) or callable(value) or issubclass(cls, ModuleType):
        return {}
    return {name: member for name, member in attributes_of(value).items() if not str(name).startswith("__")}


class Rows:
    def __init__(self, holdings: Holdings) -> None:
        self._holdings = holdings
        # All that the adapter may yet ask about, or read.
        self._shown: list[Any] = []
        self._is_hex = False

    def restyle(self, is_hex: bool) -> None:
        self._is_hex = is_hex

    def row(self, value: Any, width: int = 0, runs_code: bool = True) -> Message:
        row: Message = {"type": type(value).__name__}
        if is_array(value) and hasattr(value, "ctypes") and value.dtype.itemsize <= _WIDEST.get(value.dtype.kind, 0):
            return {**row, "array": self._layout(value)}
        self._shown.append(value)
        row.update(handle=len(self._shown), text=Writer(width or _ROW_WIDTH, self._is_hex, runs_code).text(value))
        if runs_code or type(value).__module__ in ("builtins", "numpy") or not _has_items(value):
            row.update(items=len(value) if _has_items(value) else 0, fields=[str(name) for name in _fields(value)])
        return row

    def _layout(self, array: Any) -> Message:
        array = array if array.dtype.isnative else array.astype(array.dtype.newbyteorder())
        self._shown.append(array)
        return {
            "kind": ord(array.dtype.kind),
            "size": array.dtype.itemsize,
            "address": array.__array_interface__["data"][0],
            "shape": array.shape,
            "strides": array.strides,
            "isPrograms": self._holdings.owns(array),
            "isReadOnly": not array.flags.writeable,
        }

    def value(self, handle: int) -> Any:
        return self._shown[handle - 1]

    def children(self, handle: int, start: int, count: int, fields: list[str]) -> list[Message]:
        """Give some items, then some fields. A row's access is a pattern for its expression, given its parent's."""
        value = self.value(handle)
        named = list(self._items(value, start, count)) if count else []
        members = {str(name): member for name, member in _fields(value).items()} if fields else {}
        for name in fields:
            access = name if type(value) is Scope else f"\0[{name!r}]" if is_array(value) else f"\0.{name}"
            named.append((name, access, members.get(name)))
        return [{**self._row_or_failure(child), "name": name, "access": access} for name, access, child in named]

    def _row_or_failure(self, value: Any) -> Message:
        try:
            return self.row(value)
        except Exception as error:
            return {"type": type(value).__name__, "text": f"<unavailable: {type(error).__name__}: {error}>"}

    def _items(self, value: Any, start: int, count: int) -> Iterator[tuple[str, str, Any]]:
        numbers = range(start, min(start + count, len(value)))
        if isinstance(value, Mapping):
            for i, (key, item) in zip(numbers, itertools.islice(value.items(), start, None)):
                name = Writer(_ROW_WIDTH, False, True).text(key)
                if type(key) in (str, int, bool, bytes) and "…" not in name:
                    yield name, f"\0[{name}]", item
                else:
                    yield f"{name} #{i}", f"list(\0.values())[{i}]", item
        elif isinstance(value, Set):
            for i, item in zip(numbers, itertools.islice(value, start, None)):
                yield f"[{i}]", f"list(\0)[{i}]", item
        else:
            for i in numbers:
                yield f"[{i}]", f"\0[{i}]", value[i]
