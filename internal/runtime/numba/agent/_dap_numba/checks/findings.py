"""Emits the code that reports a fault.

The adapter is told the message beforehand, with holes.
The code fills a block of details for those, and passes a marker.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, Union

from llvmlite import ir as llvm
from numba.core import cgutils, types

from .. import machine
from ..machine import WORD
from . import library
from .function import Function, Operand, word_at
from .kinds import Check

# The positions of words in shadow.h's details.
ITERATION, OTHER_ITERATION, OTHER_SPOT, INDEXES = range(4)
_OWN_VALUES = INDEXES + 64


class Hole(NamedTuple):
    """A word of the message: one that the library has left at a position in the details, or one of the code's."""

    word: int | llvm.Value
    # "signed", "unsigned", "float", or "spot" for a spot's text.
    form: str = "signed"


Text = Sequence[Union[str, Hole]]


class Related(NamedTuple):
    """Another place, by the word that holds its spot."""

    what: Text
    spot: int | llvm.Value


def number(function: Function, operand: Operand) -> Hole:
    if isinstance(operand.type, types.Float):
        return Hole(function.builder.bitcast(function.cast(operand, types.float64), WORD), "float")
    is_signed = getattr(operand.type, "signed", False)
    return Hole(
        function.cast(operand, types.int64 if is_signed else types.uint64), "signed" if is_signed else "unsigned"
    )


def joined(opening: str, parts: Sequence[str | Hole], closing: str) -> Text:
    return [opening, *[piece for part in parts for piece in (", ", part)][1:], closing]


def subscripted(name: str, indexes: Sequence[str | Hole]) -> Text:
    return joined(name + "[", indexes or ["()"], "]")


def report(function: Function, check: Check, message: Text, advice: str, related: Sequence[Related] = ()) -> None:
    """Come where the fault is known to have happened."""
    if function.place is None:
        return
    builder, record = function.builder, function.recorder.record
    values: list[llvm.Value] = []

    def position(word: int | llvm.Value) -> int:
        if isinstance(word, int):
            return word
        values.append(word)
        return _OWN_VALUES + len(values) - 1

    def describe(text: Text) -> list[dict[str, Any]]:
        return [
            {"text": part} if isinstance(part, str) else {"word": position(part.word), "form": part.form}
            for part in text
        ]

    spot = library.spot(
        check=int(check),
        message=describe(message),
        related=[{"what": describe(place.what), "word": position(place.spot)} for place in related],
        advice=advice,
        **function.place,
    )
    site: dict[str, Any] = {"check": int(check), "line": function.place["line"]}
    is_on = machine.is_trapped(builder, record.site("check switch", **site))
    details = library.call(builder, "count", spot, builder.zext(is_on, WORD))
    with builder.if_then(cgutils.is_not_null(builder, details)):
        for offset, value in enumerate(values):
            builder.store(value, word_at(builder, details, _OWN_VALUES + offset))
        function.recorder.memory.store(record.scratch, details)
        machine.marker(builder, record.site("finding", spot=spot, **site))
