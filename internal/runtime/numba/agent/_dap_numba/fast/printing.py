"""Writes the definition of each copy, with its debug information.

That of the fast code tells the adapter which functions have been inlined at an address, and where their records
are. Its line numbers are those of sites, plus one.
"""

from __future__ import annotations

import functools
import json
from typing import Any

from llvmlite import ir as llvm

from ..dwarf import Unit
from ..recorder import Recorder
from .copies import FAST, MARKED, QUIET, RESUMED, Copies, Gap
from .crossings import Given
from .names import Names
from .steps import Step


class Printer:
    def __init__(self, recorder: Recorder, copies: Copies, names: Names, given: Given, start: Gap, made: int) -> None:
        """made is the copies that exist. The record's description must be complete."""
        self._function = function = recorder.builder.function
        self._copies = copies
        self._names = names
        self._given = given
        self._made = made
        self._symbols = {FAST: function.name, MARKED: names.marked, RESUMED: names.resumed, QUIET: names.quiet}
        self._subprograms: dict[int, Any] = {}
        self._locations: dict[tuple[int, int], str] = {}
        unit, record = Unit(function.module, names.identity), recorder.record
        for copy, name in {**self._symbols, FAST: names.fast}.items():
            if not copy & made:
                continue
            subprogram = self._subprograms[copy] = unit.subprogram(name)
            if copy != QUIET:
                with copies.filling(start, copy):
                    type_name = json.dumps(record.describe()) if copy == MARKED else "record"
                    unit.declare_record(recorder.builder, subprogram, recorder.alloca, record.size, type_name)
        self._unit = unit

    def _location(self, copy: int, step: Step | None) -> str:
        key = (copy, step.place + 1 if step and copy != MARKED else 1)
        if key not in self._locations:
            self._locations[key] = self._unit.location(self._subprograms[copy], key[1]).get_reference()
        return self._locations[key]

    def _head(self, copy: int) -> str:
        function = self._function
        parameters = [str(argument) for argument in function.args]
        attributes = [name for name in function.attributes if name not in ("alwaysinline", "noinline", "optnone")]
        if copy & (MARKED | RESUMED):
            parameters[2:] = [f"{part.base.type} {part.base.get_reference()}" for part in self._given]
            attributes.append("noinline")
        elif copy == QUIET and "alwaysinline" in function.attributes:
            attributes.append("alwaysinline")
        linkage = "linkonce_odr " if copy == QUIET else ""
        name = _reference(self._symbols[copy], function)
        rest = f"{' '.join(sorted({*attributes, 'uwtable'}))} !dbg {self._subprograms[copy].get_reference()}"
        return f"define {linkage}{function.function_type.return_type} {name}({', '.join(parameters)}) {rest}\n"

    def definition(self, copy: int) -> str:
        """Give the text that stands for the function in one of its modules."""
        wanted = [copy, RESUMED] if copy == MARKED and self._made & RESUMED else [copy]
        parts = [self._head(c) + self._copies.body(c, functools.partial(self._location, c)) for c in wanted]
        if copy != FAST:  # it may call itself
            typ = self._function.function_type
            parts.append(
                f"declare {typ.return_type} {self._function.get_reference()}({', '.join(map(str, typ.args))})\n"
            )
        return "".join(parts)


def _reference(symbol: str, function: llvm.Function) -> str:
    return str(function.get_reference()) if symbol == function.name else f'@"{symbol}"'
