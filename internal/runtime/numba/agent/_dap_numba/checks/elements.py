"""Checks the statements that index an array, or go through one."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from llvmlite import ir as llvm
from numba.core import ir, types

from ..machine import WORD
from ..naming import is_expression
from . import findings, indexing, overflow, races, unset
from .findings import Hole, Text
from .function import Function, Operand
from .indexing import Part
from .regions import Axis, item_size, shape_of


class Elements:
    def __init__(self, function: Function, companions: unset.Companions) -> None:
        self._function = function
        self._companions = companions

    def get(self, source: ir.Var, index: ir.Var, target: ir.Var) -> None:
        function = self._function
        parts = indexing.parts_of(function, index)
        if parts is None:
            return
        is_copy = indexing.is_fancy(parts)
        is_reference = isinstance(function.type_of(target), (types.Buffer, types.Record)) and not is_copy
        with self._selecting(source, parts, "takes" if is_reference else "reads") as (array, selection):
            if is_copy:
                races.touch_region(function, array, False, selection.axes)
            elif not is_reference:
                self._read(array, [axis.start for axis in selection.axes], selection.text, target)

    def set(self, destination: ir.Var, index: ir.Var | None, source: ir.Var) -> None:
        function = self._function
        parts, value = index and indexing.parts_of(function, index), function.operand(source)
        if isinstance(value.type, types.Array):
            races.touch_region(function, value, writes=False)
        if parts is None:
            unset.set_all(function, self._array(function.operand(destination)))
            return
        with self._selecting(destination, parts, "writes") as (array, selection):
            overflow.check_store(function, value, array.type.dtype, selection.text)
            if selection.is_element:
                address = indexing.address_at(function, array, [axis.start for axis in selection.axes])
                owner, size = function.owner(array), item_size(function, array)
                races.touch(function, address, size, owner, selection.text, writes=True)
                unset.set_element(function, owner, address, size)
            else:
                races.touch_region(function, array, True, selection.axes)
                unset.set_region(function, array, selection.axes)

    def advance(self, iterator: ir.Var, target: ir.Var) -> None:
        """Come before an iterator gives its next item."""
        function, builder = self._function, self._function.builder
        top = function.operand(iterator)
        sources = list(self._sources(top, function.names.definition(iterator)))
        arrays = [(self._array(one), builder.load(function.fields(one).index)) for one in sources]
        # In a zip, the shortest ends them all.
        are_inside = [builder.icmp_signed("<", index, shape_of(function, array)[0]) for array, index in arrays]
        with contextlib.ExitStack() as conditions:
            for is_inside in are_inside:
                conditions.enter_context(builder.if_then(is_inside))
            for array, index in arrays:
                taker = target if isinstance(top.type, types.ArrayIterator) else None
                self._read(array, [index], findings.subscripted(array.name, [Hole(index)]), taker)

    def _sources(self, iterator: Operand, maker: object) -> Iterator[Operand]:
        """Give the iterators over elements, within any enumerate or zip."""
        function, typ = self._function, iterator.type
        if isinstance(typ, types.ArrayIterator):
            if typ.array_type.ndim == 1 and not isinstance(typ.array_type.dtype, types.Record):
                yield iterator
            return
        if not isinstance(typ, (types.EnumerateType, types.ZipType)):
            return
        while isinstance(maker, ir.Expr) and is_expression(maker, "getiter"):
            maker = function.names.definition(maker.value)
        arguments = maker.args if isinstance(maker, ir.Expr) and maker.op == "call" else []
        fields, is_zip = function.fields(iterator), isinstance(typ, types.ZipType)
        for i, inner in enumerate(typ.source_types if is_zip else [typ.source_type]):
            name = function.names.of(arguments[i]) if i < len(arguments) else iterator.name
            inner_maker = function.names.definition(arguments[i]) if i < len(arguments) else None
            yield from self._sources(Operand(inner, fields[i] if is_zip else fields.iter, name), inner_maker)

    def _read(self, array: Operand, indexes: list[llvm.Value], text: Text, target: ir.Var | None) -> None:
        function = self._function
        address = indexing.address_at(function, array, indexes)
        races.touch(function, address, item_size(function, array), function.owner(array), text, writes=False)
        self._companions.read(target, array, address, text)

    def _array(self, operand: Operand) -> Operand:
        """Look through an iterator to its array."""
        if isinstance(operand.type, types.Buffer):
            return operand
        return Operand(operand.type.array_type, self._function.fields(operand).array, operand.name)

    @contextlib.contextmanager
    def _selecting(self, var: ir.Var, parts: list[Part], verb: str) -> Iterator[tuple[Operand, indexing.Selection]]:
        function = self._function
        with function.unless_none(var):
            operand = function.operand(var)
            array = self._array(operand)
            select = indexing.each_selection if array is operand else _flat_selection
            with select(function, array, parts, verb) as selection:
                yield array, selection


@contextlib.contextmanager
def _flat_selection(function: Function, array: Operand, parts: list[Part], verb: str) -> Iterator[indexing.Selection]:
    """In a C array, Numba takes a negative index to lie before the data."""
    builder, size = function.builder, function.fields(array).nitems
    index = indexing.resolve(function, parts[0], size, wraps=array.type.layout != "C")
    text = findings.subscripted(array.name, [index.written])
    with indexing.in_bounds(function, [index], [f"this line {verb} ", *text], ["it has ", Hole(size), " elements"]):
        rest, axes = index.position, []
        for length in reversed(shape_of(function, array)):
            rest, position = builder.udiv(rest, length), builder.urem(rest, length)
            axes.append(Axis(position, WORD(1), WORD(1)))
        yield indexing.Selection(axes[::-1], True, text)
