"""Works out what an index picks, as Numba does, and checks that it is in bounds."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from llvmlite import ir as llvm
from numba.core import cgutils, ir, types
from numba.cpython import slicing

from .. import channel, machine
from ..machine import WORD
from ..naming import is_expression
from . import findings
from .findings import Hole, Text
from .function import Function, Operand, all_of
from .kinds import Check
from .regions import Axis, shape_of, strides_of, whole_axis

_FOR_BOUNDS = "Compare the range of the loop with the shape: Numba does not check indexes, and touches what lies there."
_FOR_NEGATIVE = "Begin the loop later, or write `% n` if the index is meant to wrap round."


class Part(NamedTuple):
    """What stands between two commas of a subscript."""

    operand: Operand
    is_literal: bool = False


class Selection(NamedTuple):
    axes: list[Axis]
    is_element: bool
    text: Text


def parts_of(function: Function, index: ir.Var) -> list[Part] | None:
    """Give None for a kind of index that is not followed."""
    operand, value = function.operand(index), function.names.definition(index)
    items = value.items if is_expression(value, "build_tuple") else []
    members = function.members(operand)
    if len(items) != len(members):
        items = [index] * len(members)
    parts = [Part(member, _is_literal(function, item)) for member, item in zip(members, items)]
    kinds = [part.operand.type for part in parts]
    arrays = [typ for typ in kinds if isinstance(typ, types.Array) and isinstance(typ.dtype, types.Integer)]
    basic = [
        typ for typ in kinds if isinstance(typ, (types.Integer, types.SliceType, types.EllipsisType, types.NoneType))
    ]
    return parts if len(arrays) <= 1 and len(arrays) + len(basic) == len(parts) else None


def _is_literal(function: Function, var: ir.Var) -> bool:
    value = function.names.definition(var)
    if is_expression(value, "unary"):
        return _is_literal(function, value.value)
    return isinstance(value, (ir.Const, ir.Global, ir.FreeVar))


def is_fancy(parts: list[Part]) -> bool:
    return any(isinstance(part.operand.type, types.Array) for part in parts)


@contextlib.contextmanager
def each_selection(function: Function, array: Operand, parts: list[Part], verb: str) -> Iterator[Selection]:
    """Emit what is to run for each index in an array of them, or else once. One out of bounds is skipped."""
    with contextlib.ExitStack() as loops:
        plain = [
            Part(loops.enter_context(_each_item(function, part.operand)))
            if isinstance(part.operand.type, types.Array)
            else part
            for part in parts
        ]
        with _selection(function, array, plain, verb) as selection:
            yield selection


@contextlib.contextmanager
def _each_item(function: Function, array: Operand) -> Iterator[Operand]:
    builder = function.builder
    with cgutils.loop_nest(builder, shape_of(function, array), WORD) as indexes:
        pointer = builder.inttoptr(address_at(function, array, indexes), function.fields(array).data.type)
        yield Operand(array.type.dtype, builder.load(pointer, align=1), array.name)


def address_at(function: Function, array: Operand, indexes: list[llvm.Value]) -> llvm.Value:
    builder = function.builder
    address = builder.ptrtoint(function.fields(array).data, WORD)
    for index, stride in zip(indexes, strides_of(function, array)):
        address = builder.add(address, builder.mul(index, stride))
    return address


def _one_for_each_axis(parts: list[Part], axis_count: int) -> list[Part | None]:
    """None stands for a whole axis."""
    given = [part for part in parts if not isinstance(part.operand.type, types.NoneType)]
    at = next((i for i, part in enumerate(given) if isinstance(part.operand.type, types.EllipsisType)), len(given))
    before, after = given[:at], given[at + 1 :]
    return [*before, *[None] * (axis_count - len(before) - len(after)), *after]


@contextlib.contextmanager
def _selection(function: Function, array: Operand, parts: list[Part], verb: str) -> Iterator[Selection]:
    shape = shape_of(function, array)
    axes, indexes = [], []
    shown: list[str | Hole] = []
    for part, length in zip(_one_for_each_axis(parts, len(shape)), shape):
        if part is None or isinstance(part.operand.type, types.SliceType):
            axes.append(whole_axis(length) if part is None else _sliced(function, part.operand, length))
            shown.append(":" if part is None else "…")
        else:
            indexes.append(index := resolve(function, part, length))
            axes.append(Axis(index.position, WORD(1), WORD(1)))
            shown.append(index.written)
    text = findings.subscripted(array.name, shown)
    size = findings.joined("shape (", [Hole(length) for length in shape], ",)" if len(shape) == 1 else ")")
    with in_bounds(function, indexes, [f"this line {verb} ", *text], [f"{array.name} has ", *size]):
        yield Selection(axes, len(indexes) == len(shape), text)


def _sliced(function: Function, operand: Operand, length: llvm.Value) -> Axis:
    """A step of 0 is about to raise an error."""
    builder, bounds = function.builder, function.fields(operand)
    has_step = cgutils.is_not_null(builder, bounds.step)
    bounds.step = builder.select(has_step, bounds.step, WORD(1))
    slicing.fix_slice(builder, bounds, length)
    return Axis(bounds.start, bounds.step, builder.select(has_step, slicing.get_slice_length(builder, bounds), WORD(0)))


class Index(NamedTuple):
    written: Hole
    position: llvm.Value
    is_inside: llvm.Value
    # It is None unless the index is computed and signed.
    is_negative: llvm.Value | None


def resolve(function: Function, part: Part, length: llvm.Value, wraps: bool = True) -> Index:
    builder, written = function.builder, findings.number(function, part.operand)
    position, is_negative = written.word, None
    if wraps and written.form == "signed":
        is_negative = builder.icmp_signed("<", position, WORD(0))
        position = builder.select(is_negative, builder.add(position, length), position)
    return Index(
        written, position, builder.icmp_unsigned("<", position, length), None if part.is_literal else is_negative
    )


@contextlib.contextmanager
def in_bounds(function: Function, indexes: list[Index], access: Text, size: Text) -> Iterator[None]:
    builder = function.builder
    with builder.if_else(all_of(builder, [index.is_inside for index in indexes]), likely=True) as (inside, outside):
        with outside:
            # The program may count on the IndexError that it has asked for.
            is_its_own = function.context.enable_boundscheck and not channel.settings().bounds_check
            if indexes and function.looks_for(Check.BOUNDS) and not is_its_own:
                findings.report(function, Check.BOUNDS, [*access, ", but ", *size], _FOR_BOUNDS)
        with inside:
            signs = [builder.not_(index.is_negative) for index in indexes if index.is_negative is not None]
            if signs and function.looks_for(Check.NEGATIVE_INDEX):
                with machine.if_rarely(builder, builder.not_(all_of(builder, signs))):
                    message = [*access, ", where a computed index is negative and counts from the end"]
                    findings.report(function, Check.NEGATIVE_INDEX, message, _FOR_NEGATIVE)
            yield
