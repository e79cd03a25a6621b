"""Stamps each access in a prange loop with its iteration, and reports one that meets another's: see races.h."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator

from llvmlite import ir as llvm
from numba.core import cgutils

from .. import machine
from ..machine import WORD
from . import findings, library
from .findings import Hole, Related, Text
from .function import Function, Operand, word_at
from .kinds import Check
from .regions import Axis, region

# The words of races.h's loop and cell, and the constants of cells.c.
_THREAD, _BASE, _FLOOR = range(3)
_LAST_WRITE, _FIRST_READ = range(2)
_ADDRESS_BITS, _LEAF_BITS, _CELL_SIZE = 47, 22, 16

_FOR_ELEMENTS = "Give each iteration elements of its own, or add into a row for each chunk and sum the rows afterwards."
FOR_CONTAINERS = "Fill an array with a place for each iteration, and build the container after the loop."
FOR_FIELDS = "Keep the value in an array with a place for each iteration, or in a local that Numba can reduce."


def _loop_word(builder: llvm.IRBuilder, position: int) -> llvm.Value:
    return word_at(builder, library.address_of("loop"), position)


def _is_followed(builder: llvm.IRBuilder) -> llvm.Value:
    thread = builder.asm(llvm.FunctionType(WORD, []), "movq %fs:0, $0", "=r", [], side_effect=False)
    thread.attributes.add("nounwind")
    return builder.icmp_unsigned("==", builder.load(_loop_word(builder, _THREAD)), thread)


@contextlib.contextmanager
def in_loop(function: Function) -> Iterator[None]:
    """Emit what is to run only within a prange loop, of this function or of a caller."""
    with function.builder.if_then(_is_followed(function.builder)):
        yield


def advance(builder: llvm.IRBuilder) -> None:
    floor = _loop_word(builder, _FLOOR)
    builder.store(builder.add(builder.load(floor), WORD(1 << library.SPOT_BITS)), floor)


def _define_touch(
    size: int, writes: bool, builder: llvm.IRBuilder, address: llvm.Value, spot: llvm.Value, owner: llvm.Value
) -> llvm.Value:
    """Do what the library would, as long as nothing is amiss."""
    size_class = min(size, 8).bit_length() - 1
    table = word_at(builder, library.address_of("tables"), size_class)
    number = builder.lshr(builder.and_(address, WORD((1 << _ADDRESS_BITS) - 1)), WORD(size_class))
    leaf = builder.load(builder.gep(word_at(builder, builder.load(table)), [builder.lshr(number, WORD(_LEAF_BITS))]))
    with builder.if_then(cgutils.is_not_null(builder, leaf), likely=True):
        cell = builder.add(leaf, builder.mul(builder.and_(number, WORD((1 << _LEAF_BITS) - 1)), WORD(_CELL_SIZE)))
        base, floor = (builder.load(_loop_word(builder, position)) for position in (_BASE, _FLOOR))
        written, read = (word_at(builder, cell, position) for position in (_LAST_WRITE, _FIRST_READ))

        def is_no_rival(stamp: llvm.Value) -> llvm.Value:
            return builder.icmp_unsigned(">=", builder.sub(builder.load(stamp), base), builder.sub(floor, base))

        is_safe = builder.and_(is_no_rival(written), is_no_rival(read) if writes else cgutils.true_bit)
        with builder.if_then(is_safe, likely=True):
            with builder.if_then(cgutils.true_bit if writes else builder.icmp_unsigned("<", builder.load(read), base)):
                builder.store(builder.or_(floor, spot), written if writes else read)
            builder.ret(WORD(0))
    return library.call(builder, "touch", address, size, spot, int(writes), owner)


def touch(function: Function, address: llvm.Value, size: int, owner: llvm.Value, what: Text, writes: bool) -> None:
    if not function.looks_for(Check.RACE) or size == 0:
        return
    with in_loop(function):
        define = functools.partial(_define_touch, size, writes)
        races = function.helper(f"dap_touch.{size}.{writes}", define, address, WORD(_spot(function, writes)), owner)
        _report_if(function, races, what, writes, _FOR_ELEMENTS)


def touch_region(function: Function, array: Operand, writes: bool, axes: list[Axis] | None = None) -> None:
    if not function.looks_for(Check.RACE):
        return
    with in_loop(function):
        part = region(function, array, axes)
        races = library.call(function.builder, "touch_region", part.address, _spot(function, writes), int(writes))
        _report_if(function, races, part.element, writes, _FOR_ELEMENTS)


def touch_structure(function: Function, container: Operand, writes: bool) -> None:
    """Come within in_loop."""
    spot = function.here("resized" if writes else "read")
    races = library.call(function.builder, "touch_structure", function.owner(container), spot, int(writes))
    _report_if(function, races, [container.name], writes, FOR_CONTAINERS, verb="changes")


def touch_member(
    function: Function, container: Operand, key: llvm.Value, what: Text, writes: bool, advice: str
) -> None:
    """Come within in_loop."""
    owner, spot = function.owner(container), _spot(function, writes)
    races = library.call(function.builder, "touch_member", owner, key, spot, int(writes))
    _report_if(function, races, what, writes, advice)


def excuse_loop(function: Function, reason: str) -> None:
    if function.place and function.checks & Check.RACE:
        with in_loop(function):
            sentence = f"Races in a prange loop in which {function.place['function']} {reason}."
            library.call(function.builder, "excuse_loop", library.spot(unchecked=sentence))


def _spot(function: Function, writes: bool) -> int:
    return function.here("wrote" if writes else "read")


def _report_if(
    function: Function, races: llvm.Value, what: Text, writes: bool, advice: str, verb: str = "writes"
) -> None:
    with machine.if_rarely(function.builder, cgutils.is_not_null(function.builder, races)):
        this, other = Hole(findings.ITERATION), Hole(findings.OTHER_ITERATION)
        did = Hole(findings.OTHER_SPOT, "spot")
        message = ["iteration ", this, f" {verb if writes else 'reads'} ", *what, ", which iteration ", other, " ", did]
        earlier = Related(["Iteration ", other, " ", did, " it"], findings.OTHER_SPOT)
        findings.report(function, Check.RACE, message, advice, [earlier])
