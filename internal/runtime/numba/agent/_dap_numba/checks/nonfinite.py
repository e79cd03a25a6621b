"""Finds the operations that make a NaN from no NaN, or an infinity from finite values."""

from __future__ import annotations

from collections.abc import Callable

from llvmlite import ir as llvm
from numba.core import cgutils, types

from .. import machine
from . import findings, library
from .findings import Hole, Text
from .function import Function, Operand, all_of
from .kinds import Check
from .regions import region

# As in nonfinite.c.
_NANS, _INFINITIES = 1, 2
_INEXACT = (types.Float, types.Complex)
_PLAIN = (types.Number, types.Boolean, types.Array, types.NoneType, types.Omitted, types.DTypeSpec)
# For each check: what it looks for, and what in an operand means that it was made earlier.
_SEARCHES = {Check.NAN: (_NANS, _NANS), Check.INF: (_INFINITIES, _NANS | _INFINITIES)}
_NOUNS = {Check.NAN: "a NaN", Check.INF: "an infinity"}
_ADVICE = {
    Check.NAN: "Guard against 0 / 0, inf - inf, 0 * inf, and a root, logarithm or arc cosine out of range.",
    Check.INF: "Guard against a division by 0 or log(0), or rescale so that the result stays in range.",
}


def is_inexact(typ: types.Type) -> bool:
    if isinstance(typ, types.BaseTuple):
        return any(is_inexact(member) for member in typ)
    return isinstance(typ.dtype if isinstance(typ, types.Array) else typ, _INEXACT)


def watch(
    function: Function, operation: str, inputs: list[Operand], overwrites: bool
) -> Callable[[Operand], None] | None:
    """Come before an operation. Give what is to test its result, unless that may have come out of a container."""
    checks = [check for check in _SEARCHES if function.looks_for(check)]
    members = [member for operand in inputs for member in function.members(operand)] if checks else []
    if not members or not all(isinstance(member.type, _PLAIN) for member in members):
        return None
    builder = function.builder

    def are_clean(check: Check) -> llvm.Value:
        return all_of(builder, [builder.not_(_has(function, member, _SEARCHES[check][1])) for member in members])

    were_clean = {check: are_clean(check) for check in checks if overwrites}

    def test(result: Operand) -> None:
        for check in checks:
            for made in [member for member in function.members(result) if is_inexact(member.type)]:
                with machine.if_rarely(builder, _has(function, made, _SEARCHES[check][0])):
                    with builder.if_then(were_clean[check] if overwrites else are_clean(check)):
                        message = [f"{operation} makes {_NOUNS[check]}", *_circumstances(function, members, made)]
                        findings.report(function, check, message, _ADVICE[check])

    return test


def _circumstances(function: Function, inputs: list[Operand], made: Operand) -> Text:
    if isinstance(made.type, types.Array):
        indexes = [Hole(findings.INDEXES + axis) for axis in range(made.type.ndim)]
        return findings.joined(", first at [", indexes, "]") if indexes else []
    if all(isinstance(operand.type, (types.Integer, types.Float)) for operand in inputs):
        return findings.joined(" from ", [findings.number(function, operand) for operand in inputs], "")
    return []


def _has(function: Function, operand: Operand, wanted: int) -> llvm.Value:
    builder, typ = function.builder, operand.type
    if not is_inexact(typ):
        return cgutils.false_bit
    if isinstance(typ, types.Array):
        float_size = getattr(typ.dtype, "underlying_float", typ.dtype).bitwidth // 8
        found = library.call(builder, "has_nonfinite", region(function, operand).address, float_size, wanted)
        return cgutils.is_not_null(builder, found)
    parts = cgutils.unpack_tuple(builder, operand.value) if isinstance(typ, types.Complex) else [operand.value]
    return builder.not_(all_of(builder, [builder.not_(_is(function, part, wanted)) for part in parts]))


def _is(function: Function, number: llvm.Value, wanted: int) -> llvm.Value:
    """Go by the bits, of which fastmath assumes nothing."""
    builder, is_single = function.builder, isinstance(number.type, llvm.FloatType)
    bits = llvm.IntType(32 if is_single else 64)
    concealed = machine.conceal(builder, number) if function.lower.flags.fastmath else number
    magnitude = builder.and_(builder.bitcast(concealed, bits), bits((1 << bits.width - 1) - 1))
    infinity = bits(0xFF << 23 if is_single else 0x7FF << 52)
    comparison = {_NANS: ">", _INFINITIES: "==", _NANS | _INFINITIES: ">="}[wanted]
    return builder.icmp_unsigned(comparison, magnitude, infinity)
