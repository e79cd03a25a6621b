"""What a statement may do, judged by its types. Whatever is not known to be harmless is opaque."""

from __future__ import annotations

import enum
import operator
from typing import Any

from numba.core import ir, types

from ..probes import Probe
from .graph import Graph


class Effect(enum.IntEnum):
    NONE = 0
    # Arithmetic that calls the math library, so that its loop is neither vectorised nor soon done.
    SLOW = 1
    # An access to an element, which may crash.
    READ = 2
    WRITE = 3
    # It may take any time, and run any code.
    OPAQUE = 4


_SCALARS = (types.Number, types.Boolean, types.NPDatetime, types.NPTimedelta, types.EnumMember, types.NoneType)
_PLAIN_OWNERS = (
    *_SCALARS,
    types.Array,
    types.BaseTuple,
    types.Module,
    types.SliceType,
    types.RangeType,
    types.EnumClass,
    types.Record,
    types.ClassInstanceType,
    types.StructRef,
)
_STRUCTURAL = ("build_tuple", "cast", "pair_first", "pair_second", "null", "undef")
_OPERATORS = ("binop", "inplace_binop", "unary")
_POWERS = (operator.pow, operator.ipow)
_ARITHMETIC_MODULES = ("builtins", "math", "cmath", "numpy", "operator", "_operator")
_SINGLE_INSTRUCTIONS = frozenset(
    """abs absolute bool ceil complex conj conjugate copysign degrees divmod fabs float floor fmax fmin int isfinite
    isinf isnan max maximum min minimum radians rint round sign sqrt square trunc""".split()
)
_ITERABLE_MAKERS = ("range", "prange", "enumerate", "zip", "slice", "len")


def is_scalar(typ: types.Type) -> bool:
    if isinstance(typ, types.BaseTuple):
        return all(is_scalar(member) for member in typ)
    return isinstance(typ, _SCALARS)


def is_counted_out(typ: types.Type) -> bool:
    """Say whether going through something is mere counting."""
    if isinstance(typ, types.EnumerateType):
        return is_counted_out(typ.source_type)
    if isinstance(typ, types.ZipType):
        return all(is_counted_out(source) for source in typ.source_types)
    ranges = (types.RangeType, types.RangeIteratorType)
    return isinstance(typ, (*ranges, types.Array, types.ArrayIterator, types.BaseTuple, types.UniTupleIter))


def subscript(statement: ir.Stmt) -> tuple[ir.Var, ir.Var | None, Any] | None:
    """Give what a statement indexes, and the index: as a variable, and as a value if that is constant."""
    if isinstance(statement, ir.SetItem):
        return statement.target, statement.index, None
    if isinstance(statement, ir.StaticSetItem):
        return statement.target, statement.index_var, statement.index
    value = statement.value if isinstance(statement, ir.Assign) else None
    operation = getattr(value, "op", None)
    if value is not None and operation == "getitem":
        return value.value, value.index, None
    if value is not None and operation == "static_getitem":
        return value.value, value.index_var, value.index
    return None


def axes(graph: Graph, index: ir.Var | None, value: Any) -> list[bool] | None:
    """Say of each part of an index whether it is an integer, as opposed to a slice. Give None for any other index."""
    if value is not None:
        parts, integer, cut = value if isinstance(value, tuple) else [value], int, slice
    elif index is not None:
        typ = graph.typemap[index.name]
        parts, integer, cut = list(typ) if isinstance(typ, types.BaseTuple) else [typ], types.Integer, types.SliceType
    else:
        return None
    if not all(isinstance(part, (integer, cut)) for part in parts):
        return None
    return [isinstance(part, integer) for part in parts]


def effect_of(graph: Graph, statement: ir.Stmt) -> Effect:
    if indexed := subscript(statement):
        return _of_subscript(graph, statement, *indexed)
    if isinstance(statement, ir.SetAttr):
        is_field = isinstance(graph.typemap[statement.target.name], _PLAIN_OWNERS)
        return Effect.WRITE if is_field and is_scalar(graph.typemap[statement.value.name]) else Effect.OPAQUE
    if isinstance(statement, ir.Assign):
        return _of_expression(graph, statement) if isinstance(statement.value, ir.Expr) else Effect.NONE
    is_control = isinstance(statement, (Probe, ir.Del, ir.Jump, ir.Branch, ir.Return, ir.StaticRaise))
    return Effect.NONE if is_control or type(statement).__name__ == "PopBlock" else Effect.OPAQUE


def _of_subscript(graph: Graph, statement: ir.Stmt, owner: ir.Var, index: ir.Var | None, value: Any) -> Effect:
    typ, is_read = graph.typemap[owner.name], isinstance(statement, ir.Assign)
    item = graph.typemap[(statement.target if is_read else statement.value).name]
    integers = axes(graph, index, value)
    if isinstance(typ, types.BaseTuple) and is_read:
        return Effect.NONE
    if isinstance(typ, types.Array) and integers is not None:
        is_element = sum(integers) == typ.ndim
        if is_read:
            return Effect.READ if is_element else Effect.NONE
        return Effect.WRITE if is_element else Effect.OPAQUE
    is_item = isinstance(typ, types.Record) or isinstance(typ, (types.List, types.ListType)) and integers == [True]
    if is_item and is_scalar(item):
        return Effect.READ if is_read else Effect.WRITE
    return Effect.OPAQUE


def _of_expression(graph: Graph, statement: ir.Assign) -> Effect:
    value = statement.value
    if value.op in _STRUCTURAL:
        return Effect.NONE
    if value.op == "call":
        return _of_call(graph, statement)
    operands = [graph.typemap[var.name] for var in value.list_vars()]
    if value.op == "getattr":
        is_method = isinstance(graph.typemap[statement.target.name], types.BoundFunction)
        is_harmless = is_method or isinstance(operands[0], _PLAIN_OWNERS)
    elif value.op in ("getiter", "iternext", "exhaust_iter"):
        is_harmless = is_counted_out(operands[0])
    else:
        is_harmless = value.op in _OPERATORS and all(is_scalar(typ) for typ in operands)
    if not is_harmless:
        return Effect.OPAQUE
    is_power = value.op in _OPERATORS and value.fn in _POWERS
    return Effect.SLOW if is_power and value.static_rhs is ir.UNDEFINED else Effect.NONE


def _of_call(graph: Graph, statement: ir.Assign) -> Effect:
    call = statement.value
    callee = graph.typemap[call.func.name]
    arguments = [graph.typemap[var.name] for var in call.list_vars() if var.name != call.func.name]
    are_scalars = all(is_scalar(typ) for typ in (*arguments, graph.typemap[statement.target.name]))
    if isinstance(callee, types.NumberClass):
        return Effect.NONE if are_scalars else Effect.OPAQUE
    function = callee.typing_key if isinstance(callee, types.Function) else None
    name = getattr(function, "__name__", "")
    module = getattr(function, "__module__", None) or type(function).__module__  # a ufunc has none of its own
    if name in _ITERABLE_MAKERS and module in ("builtins", "numba.misc.special"):
        return Effect.NONE if all(is_scalar(typ) or is_counted_out(typ) for typ in arguments) else Effect.OPAQUE
    # The random module's functions are methods, and pass for built-ins.
    is_method = not isinstance(getattr(function, "__self__", None), (type(None), type(operator)))
    if function is None or module not in _ARITHMETIC_MODULES or is_method or name == "print" or not are_scalars:
        return Effect.OPAQUE
    return Effect.NONE if name in _SINGLE_INSTRUCTIONS else Effect.SLOW
