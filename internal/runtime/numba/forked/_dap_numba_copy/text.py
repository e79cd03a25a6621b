"""Writes a value as the adapter writes compiled code's, at a cost that follows the width."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

_BRACKETS: dict[type, tuple[str, str]] = {list: ("[", "]"), tuple: ("(", ")"), set: ("{", "}"), dict: ("{", "}")}
_PLAIN = (bool, int, float, complex, type(None), range, type, FunctionType, BuiltinFunctionType, ModuleType)


class Writer:
    def __init__(self, width: int, is_hex: bool, runs_code: bool) -> None:
        self._width, self._is_hex, self._runs_code = width, is_hex, runs_code

    def text(self, value: object) -> str:
        text = ""
        for piece in self._pieces(value, 0):
            text += piece
            if len(text) > self._width:
                return text[: self._width - 1] + "…"
        return text

    def _pieces(self, value: Any, depth: int) -> Iterator[str]:
        cls, numpy = type(value), sys.modules.get("numpy")
        if self._is_hex and (cls is int or (numpy and issubclass(cls, numpy.integer))):
            yield hex(value)
        elif cls in (str, bytes):
            yield repr(value[: self._width])
        elif numpy and issubclass(cls, (numpy.number, numpy.bool_, numpy.void)):
            yield str(value)
        elif numpy and cls is numpy.ndarray and value.ndim:
            yield f"{value.dtype.name}{list(value.shape)} "
            yield from self._elements(value, depth)
        elif cls in _BRACKETS and value:
            yield from self._container(value, depth)
        elif self._runs_code or cls in _PLAIN or cls in _BRACKETS:
            yield _repr(value)
        else:
            yield f"<{cls.__qualname__} object>"

    def _elements(self, array: Any, depth: int) -> Iterator[str]:
        write = self._elements if array.ndim > 1 else self._pieces
        return _joined("[", (write(item, depth + 1) for item in array), "]")

    def _container(self, value: Any, depth: int) -> Iterator[str]:
        deepest = 20  # it may hold itself
        opening, closing = _BRACKETS[type(value)]
        if depth > deepest:
            return iter([opening, "…", closing])
        if type(value) is dict:
            return _joined(opening, (self._pair(key, item, depth + 1) for key, item in value.items()), closing)
        closing = ",)" if type(value) is tuple and len(value) == 1 else closing
        return _joined(opening, (self._pieces(item, depth + 1) for item in value), closing)

    def _pair(self, key: object, item: object, depth: int) -> Iterator[str]:
        yield from self._pieces(key, depth)
        yield ": "
        yield from self._pieces(item, depth)


def _joined(opening: str, items: Iterable[Iterator[str]], closing: str) -> Iterator[str]:
    yield opening
    for i, item in enumerate(items):
        yield ", " if i else ""
        yield from item
    yield closing


def _repr(value: object) -> str:
    try:
        return repr(value)
    except Exception as error:
        return f"<unavailable: its repr raised {type(error).__name__}>"
