"""Checks the operators and the calls, in which whole arrays and containers take part."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numba
from numba.core import ir, types, utils

from ..naming import is_expression
from . import containers, library, nonfinite, overflow, races, routines, unset
from .function import Function, Operand
from .kinds import Check
from .routines import Effect

# What is to be emitted once the statement has been.
Sequel = Callable[[], None]
_THREAD_NUMBERS = [getattr(numba, name, None) for name in ("get_thread_id", "_get_thread_id")]


def _apply(function: Function, effect: Effect, array: Operand, is_shared: bool = True) -> None:
    if effect is Effect.UNKNOWN:
        unset.set_all(function, array)
    if effect in (Effect.USES, Effect.UPDATES):
        unset.use_region(function, array)
    if effect in (Effect.WRITES, Effect.UPDATES):
        unset.set_region(function, array)
    if is_shared and effect not in (Effect.NONE, Effect.UNKNOWN):
        races.touch_region(function, array, writes=effect in (Effect.WRITES, Effect.UPDATES))


def _watch_result(
    function: Function, operation: str, inputs: list[Operand], target: ir.Var, overwrites: bool
) -> Iterator[Sequel]:
    if nonfinite.is_inexact(function.type_of(target)):
        if test := nonfinite.watch(function, operation, inputs, overwrites):
            yield lambda: test(function.operand(target))


def operate(function: Function, statement: ir.Assign, is_reduction: bool) -> list[Sequel]:
    """In a reduction, each thread has its own copy of the array on the left."""
    expression = statement.value
    if is_expression(expression, "arrayexpr"):
        variables, operation = expression.list_vars(), "an array expression"
    else:
        variables = [expression.value] if expression.op == "unary" else [expression.lhs, expression.rhs]
        operation = f"`{utils.OPERATORS_TO_BUILTINS.get(expression.fn, expression.fn.__name__)}`"
        if expression.fn in (operator.is_, operator.is_not):
            return []
        overflow.check_arithmetic(function, expression)
    operands = [function.operand(var) for var in variables]
    is_in_place = expression.op == "inplace_binop" and operands[0].type.mutable
    for position, operand in enumerate(operands):
        is_updated = is_in_place and position == 0
        if isinstance(operand.type, types.Array):
            effect = Effect.UPDATES if is_updated else Effect.USES
            _apply(function, effect, operand, is_shared=not (is_updated and is_reduction))
        elif isinstance(operand.type, containers.CONTAINERS):
            containers.use(function, operand, writes=is_updated)
    return list(_watch_result(function, operation, operands, statement.target, is_in_place))


def _arguments(function: Function, call: ir.Expr, is_method: bool) -> list[tuple[int | str, Operand]]:
    positional = [function.operand(var) for var in ([call.func] if is_method else []) + list(call.args)]
    if call.vararg is not None:
        positional += function.members(function.operand(call.vararg))
    return [*enumerate(positional), *((name, function.operand(var)) for name, var in dict(call.kws).items())]


def call(function: Function, statement: ir.Assign) -> list[Sequel]:
    """This is for a callee that is not checked itself."""
    expression, names = statement.value, function.names
    callee, typ = names.callee(expression), function.type_of(expression.func)
    is_method = isinstance(typ, types.BoundFunction)
    arguments = _arguments(function, expression, is_method)
    name = _name_of(callee, names.definition(expression.func))
    if callee is not None and any(callee is known for known in _THREAD_NUMBERS):
        races.excuse_loop(function, "asks for its thread's number")
    if not routines.is_numbas(callee, typ):
        _call_foreign(function, typ, name, [operand for _, operand in arguments])
        return list(_watch_result(function, name, [operand for _, operand in arguments], statement.target, True))
    effects = [(routines.effect_on(callee, name, is_method, key), operand) for key, operand in arguments]
    for position, (effect, operand) in enumerate(effects):
        for member in function.members(operand):
            if isinstance(member.type, types.Array):
                _apply(function, effect, member)
            elif isinstance(member.type, containers.CONTAINERS):
                containers.call_method(function, member, name if is_method and position == 0 else "")
    if maker := next((text for known, text in routines.MAKERS_OF_UNSET.items() if callee is known), None):
        return [lambda: unset.track(function, function.operand(statement.target), maker)]
    if any(effect is Effect.NONE for effect, _ in effects):
        return []
    inputs = [operand for effect, operand in effects if effect is not Effect.WRITES]
    return list(_watch_result(function, name, inputs, statement.target, overwrites=len(inputs) < len(effects)))


def _name_of(callee: Any, definition: Any) -> str:
    """Go by the routine's own name, since the program may have imported it under another."""
    written = definition.attr if is_expression(definition, "getattr") else getattr(definition, "name", "a function")
    return str(getattr(callee, "__name__", written))


def _call_foreign(function: Function, typ: types.Type, name: str, arguments: list[Operand]) -> None:
    members = [member for operand in arguments for member in function.members(operand)]
    for member in members:
        if isinstance(member.type, types.Array):
            unset.set_all(function, member)
    if any(_may_lead_to_array(function, member.type) for member in members):
        unset.set_every_array(function)
    is_c = isinstance(typ, (types.ExternalFunction, types.ExternalFunctionPointer))
    if is_c and function.looks_for(Check.RACE | Check.BOUNDS | Check.UNINITIALIZED):
        library.note(unchecked=f"What {name} does, as it is called through a C pointer.")


def _may_lead_to_array(function: Function, typ: types.Type) -> bool:
    if isinstance(typ, containers.CONTAINERS):
        item = typ.value_type if isinstance(typ, types.DictType) else typ.dtype
        return isinstance(item, types.Array) or _may_lead_to_array(function, item)
    is_leaf = isinstance(typ, (types.Array, types.UnicodeType, types.ArrayCTypes, types.NumPyRandomGeneratorType))
    return not is_leaf and bool(function.context.data_model_manager[typ].contains_nrt_meminfo())
