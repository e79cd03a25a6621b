"""What a statement may do, judged by its types. Whatever is not known to be harmless is opaque."""

from __future__ import annotations

import enum
import operator
from typing import Any

from numba.core import ir, types

from ..probes import Probe
from .graph import Graph, operation_of
from .iterators import LIST_ITERATORS, sources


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
_RANGES = (types.RangeType, types.RangeIteratorType, types.NumpyNdIndexType)
_SEQUENCES = (
    types.Buffer,
    types.ArrayIterator,
    types.NumpyFlatType,
    types.NumpyNdEnumerateType,
    types.BaseTuple,
    types.UniTupleIter,
)
_LISTS = (types.List, types.ListType)
_ITERABLE_MAKERS = ("range", "prange", "enumerate", "zip", "slice", "len")


def is_scalar(typ: types.Type) -> bool:
    if isinstance(typ, types.BaseTuple):
        return all(is_scalar(member) for member in typ)
    return isinstance(typ, _SCALARS)


def _is_sequence(typ: types.Type) -> bool:
    if isinstance(typ, _LISTS):
        return is_scalar(typ.dtype)
    if isinstance(typ, LIST_ITERATORS):
        return is_scalar(typ.yield_type)
    return isinstance(typ, _SEQUENCES)


def is_counted_out(typ: types.Type) -> bool:
    """Say whether going through something is mere counting."""
    return all(isinstance(source, _RANGES) or _is_sequence(source) for source in sources(typ))


def is_bounded_by_memory(typ: types.Type) -> bool:
    """Say whether going through something ends with the items of a sequence."""
    return any(map(_is_sequence, sources(typ)))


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


def is_column(graph: Graph, statement: ir.Stmt) -> bool:
    """Say whether a statement takes one field of a whole array of records, which gives a view."""
    operation = operation_of(statement)
    if operation not in ("getattr", "static_getitem"):
        return False
    owner, result = graph.typemap[statement.value.value.name], graph.typemap[statement.target.name]
    name = statement.value.attr if operation == "getattr" else statement.value.index
    has_fields = isinstance(owner, types.Array) and isinstance(owner.dtype, types.Record)
    return has_fields and isinstance(name, str) and name in owner.dtype.fields and isinstance(result, types.Array)


def position_in_tuple(graph: Graph, assignment: ir.Assign) -> int | None:
    """Give that of the member which an assignment takes as it is, by a constant or by name."""
    value, operation = assignment.value, operation_of(assignment)
    members = graph.typemap[value.value.name] if operation in ("getattr", "static_getitem") else None
    if not isinstance(members, types.BaseTuple):
        return None
    if operation == "static_getitem" and type(value.index) is int:
        position = value.index % len(members)
    elif operation == "getattr" and value.attr in getattr(members, "fields", ()):
        position = members.fields.index(value.attr)
    else:
        return None
    return int(position) if members[position] == graph.typemap[assignment.target.name] else None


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
    if isinstance(typ, types.BaseTuple) and is_read or is_column(graph, statement):
        return Effect.NONE
    if isinstance(typ, types.Record) and is_read and isinstance(item, (types.NestedArray, types.Record)):
        return Effect.NONE  # it only gives an address
    if isinstance(typ, types.Buffer) and integers is not None:
        is_element = sum(integers) == typ.ndim
        if is_read:
            return Effect.READ if is_element else Effect.NONE
        return Effect.WRITE if is_element else Effect.OPAQUE
    is_item = isinstance(typ, types.Record) or isinstance(typ, (*_LISTS, types.NumpyFlatType)) and integers == [True]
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
