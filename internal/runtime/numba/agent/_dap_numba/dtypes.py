"""Describes a NumPy dtype as describe.py does a Numba type, for a program that may have no Numba."""

from __future__ import annotations

import sys
from typing import Any

_NUMBERS = {"b": "bool", "i": "int", "u": "uint", "f": "float", "c": "complex"}
_WIDEST = {"f": 8, "c": 16}
_TEXTS = {"S": "fixed bytes", "U": "fixed string"}
_TIMES = {"M": "datetime", "m": "timedelta"}


def catalogue(dtype: Any) -> list[dict[str, Any]]:
    """List the dtype first, and then its parts. They refer to each other by number, from 1."""
    descriptions: list[dict[str, Any]] = []
    _add(dtype, descriptions)
    return descriptions


def _add(dtype: Any, descriptions: list[dict[str, Any]]) -> int:
    description = {"name": "record" if dtype.names else dtype.name, "size": dtype.itemsize}
    descriptions.append(description)
    number = len(descriptions)
    description.update(_details(dtype, descriptions))
    return number


def _details(dtype: Any, descriptions: list[dict[str, Any]]) -> dict[str, Any]:
    if dtype.names:
        fields = [(name, *dtype.fields[name][:2]) for name in dtype.names]
        members = [{"name": name, "offset": offset, "type": _add(of, descriptions)} for name, of, offset in fields]
        return {"kind": "record", "members": members}
    if dtype.subdtype:
        rank = len(dtype.shape)
        layout = {"rank": rank, "shape": dtype.shape, "rowNames": ["ndarray"] * rank}
        return {"kind": "sub-array", "of": _add(dtype.base, descriptions), **layout}
    if dtype.kind in _NUMBERS and dtype.itemsize <= _WIDEST.get(dtype.kind, 8):
        return {"kind": _NUMBERS[dtype.kind]}
    if dtype.kind in _TEXTS:
        return {"kind": _TEXTS[dtype.kind]}
    if dtype.kind in _TIMES:
        unit, multiple = sys.modules["numpy"].datetime_data(dtype)
        if multiple == 1:
            return {"kind": _TIMES[dtype.kind], "text": "" if unit == "generic" else unit}
    return {"kind": "unavailable", "text": f"only the interpreter can read a value of dtype {dtype}"}
