"""Finds signed arithmetic that wraps, and integers that do not fit where they are stored."""

from __future__ import annotations

import operator

from llvmlite import ir as llvm
from numba.core import cgutils, ir, types

from .. import machine
from ..naming import is_expression
from . import findings
from .findings import Text
from .function import Function, Operand
from .kinds import Check

_SYMBOLS = {operator.add: "+", operator.sub: "-", operator.mul: "*", operator.pow: "**"}
_INSTRUCTIONS = {"+": "sadd_with_overflow", "-": "ssub_with_overflow", "*": "smul_with_overflow"}
_FOR_ARITHMETIC = "Compute in floats or reduce as you go. If it is meant to wrap, use unsigned integers."
_FOR_STORES = "Use a wider type. If the high bits are meant to go, mask them off or cast the value."


def check_arithmetic(function: Function, expression: ir.Expr) -> None:
    signature = function.lower.fndesc.calltypes.get(expression)
    typ = signature and signature.return_type
    if not function.looks_for(Check.OVERFLOW) or not isinstance(typ, types.Integer) or not typ.signed:
        return
    if is_expression(expression, "unary"):
        symbol, variables = "-" if expression.fn is operator.neg else None, [expression.value]
    else:
        operation = expression.immutable_fn if expression.op == "inplace_binop" else expression.fn
        symbol, variables = _SYMBOLS.get(operation), [expression.lhs, expression.rhs]
    operands = [function.operand(var) for var in variables]
    if symbol is None or not all(isinstance(operand.type, types.Integer) for operand in operands):
        return
    typ = types.unliteral(typ)
    values = [function.cast(operand, typ) for operand in operands]
    with machine.if_rarely(function.builder, _wraps(function, symbol, typ, *[values[0].type(0), *values][-2:])):
        *left, right = (findings.number(function, operand) for operand in operands)
        text: Text = [*left, f" {symbol} ", right] if left else ["-(", right, ")"]
        findings.report(function, Check.OVERFLOW, [*text, f" does not fit in {typ}, and wraps round"], _FOR_ARITHMETIC)


def _wraps(function: Function, symbol: str, typ: types.Integer, left: llvm.Value, right: llvm.Value) -> llvm.Value:
    builder = function.builder
    if symbol in _INSTRUCTIONS:
        return builder.extract_value(getattr(builder, _INSTRUCTIONS[symbol])(left, right), 1)
    # Any base that can overflow does so within as many steps as the type has bits.
    steps = builder.select(builder.icmp_signed("<", right, right.type(typ.bitwidth)), right, right.type(typ.bitwidth))
    power, wraps = (
        cgutils.alloca_once_value(builder, left.type(1)),
        cgutils.alloca_once_value(builder, cgutils.false_bit),
    )
    with cgutils.for_range(builder, steps):
        product = builder.smul_with_overflow(builder.load(power), left)
        builder.store(builder.extract_value(product, 0), power)
        builder.store(builder.or_(builder.load(wraps), builder.extract_value(product, 1)), wraps)
    return builder.load(wraps)


def check_store(function: Function, value: Operand, typ: types.Type, place: Text) -> None:
    if not function.looks_for(Check.OVERFLOW) or not isinstance(typ, types.Integer):
        return
    builder = function.builder
    if isinstance(value.type, types.Float):
        number = function.cast(value, types.float64)  # its fraction is meant to go
        is_above_least = builder.fcmp_ordered(">=", number, number.type(float(typ.minval)), flags=["nsz"])
        is_above_least = builder.or_(
            is_above_least, builder.fcmp_ordered(">", number, number.type(float(typ.minval - 1)))
        )
        fits = builder.and_(is_above_least, builder.fcmp_ordered("<", number, number.type(float(typ.maxval + 1))))
    elif isinstance(value.type, types.Integer) and types.unliteral(value.type) != typ:
        wide = (builder.sext if value.type.signed else builder.zext)(value.value, llvm.IntType(128))
        is_above_least = builder.icmp_signed(">=", wide, wide.type(typ.minval))
        fits = builder.and_(is_above_least, builder.icmp_signed("<=", wide, wide.type(typ.maxval)))
    else:
        return
    with machine.if_rarely(builder, builder.not_(fits)):
        message = [findings.number(function, value), " does not fit in ", *place, f", which is {typ}"]
        findings.report(function, Check.OVERFLOW, message, _FOR_STORES)
