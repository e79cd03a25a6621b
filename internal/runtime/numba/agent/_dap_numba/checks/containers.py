"""Checks the statements that touch a list, a dict, a set, or a field of an object or a record."""

from __future__ import annotations

from collections.abc import Callable

from llvmlite import ir as llvm
from numba.core import ir, types
from numba.cpython import listobj

from ..machine import WORD
from . import findings, indexing, overflow, races
from .findings import Hole
from .function import Function, Operand
from .kinds import Check

_LISTS = (types.List, types.ListType)
CONTAINERS = (*_LISTS, types.DictType, types.Set, getattr(types, "SetType", types.Set))
_CHANGING_METHODS = frozenset(
    "append extend insert pop remove clear sort reverse add discard update popitem setdefault "
    "difference_update intersection_update symmetric_difference_update".split()
)
_ODD_MULTIPLIER = 0x9E3779B97F4A7C15


def use(function: Function, container: Operand, writes: bool = False) -> None:
    """Touch its structure, on which every access depends."""
    if function.looks_for(Check.RACE):
        with races.in_loop(function):
            races.touch_structure(function, container, writes)


def call_method(function: Function, container: Operand, method: str) -> None:
    use(function, container, writes=method in _CHANGING_METHODS)


def subscript(function: Function, var: ir.Var, index_var: ir.Var, writes: bool) -> Callable[[], None] | None:
    """Give what is to follow the statement, if anything."""
    container, index = function.operand(var), function.operand(index_var)
    if isinstance(container.type, _LISTS) and not isinstance(index.type, types.Integer):
        use(function, container, writes)
        return None
    if isinstance(container.type, types.List):  # a typed list checks its own indexes
        with function.unless_none(var):
            _check_bounds(function, container, index_var, "writes" if writes else "reads")
    if not function.looks_for(Check.RACE):
        return None
    with races.in_loop(function), function.unless_none(var):
        races.touch_structure(function, container, writes=False)
        is_dict = isinstance(container.type, types.DictType)
        key = _key(function, index, container.type.key_type) if is_dict else _position(function, container, index)
        if key is not None:
            shown = findings.number(function, index) if isinstance(index.type, types.Integer) else "…"
            what = findings.subscripted(container.name, [shown])
            races.touch_member(function, container, key, what, writes, races.FOR_CONTAINERS)
    return _follow_growth(function, var, container) if is_dict and writes else None


def _check_bounds(function: Function, container: Operand, index_var: ir.Var, verb: str) -> None:
    size = listobj.ListInstance(function.context, function.builder, container.type, container.value).size
    for part in indexing.parts_of(function, index_var) or ():
        index = indexing.resolve(function, part, size)
        access = [f"this line {verb} ", *findings.subscripted(container.name, [index.written])]
        with indexing.in_bounds(function, [index], access, [f"{container.name} has ", Hole(size), " items"]):
            pass


def _position(function: Function, container: Operand, index: Operand) -> llvm.Value:
    return indexing.resolve(function, indexing.Part(index), function.apply(len, container)).position


def _key(function: Function, key: Operand, wanted: types.Type) -> llvm.Value | None:
    """Give a word that tells keys apart. Python's hash would take -1 for -2."""
    builder, word = function.builder, WORD(0)
    if not function.context.typing_context.can_convert(key.type, wanted):
        return None
    for member in function.members(Operand(wanted, function.cast(key, wanted), key.name)):
        if isinstance(member.type, (types.Integer, types.Boolean, types.Float)):
            part = findings.number(function, member).word
        elif isinstance(member.type, types.UnicodeType):
            part = function.apply(hash, member)
        else:
            return None
        word = builder.mul(builder.xor(builder.xor(word, builder.lshr(word, WORD(32))), part), WORD(_ODD_MULTIPLIER))
    return word


def _follow_growth(function: Function, var: ir.Var, container: Operand) -> Callable[[], None]:
    """To replace a key's value leaves a dict's structure as it is."""
    builder, size = function.builder, function.variable()
    with races.in_loop(function), function.unless_none(var):
        builder.store(function.apply(len, container), size)

    def compare() -> None:
        with races.in_loop(function), function.unless_none(var):
            with builder.if_then(builder.icmp_signed("!=", function.apply(len, container), builder.load(size))):
                races.touch_structure(function, container, writes=True)

    return compare


def field(function: Function, var: ir.Var, name: str, stored: ir.Var | None = None) -> None:
    typ, writes = function.type_of(var), stored is not None
    fields = _fields_of(typ)
    if name not in fields:
        return
    holder = function.operand(var)
    what = [f"{holder.name}.{name}"]
    if stored is not None:
        overflow.check_store(function, function.operand(stored), fields[name], what)
    if isinstance(typ, types.Record):
        if not isinstance(fields[name], (types.Array, types.Record)):  # those are only references
            address = function.builder.add(function.builder.ptrtoint(holder.value, WORD), WORD(typ.offset(name)))
            size = function.context.get_abi_sizeof(function.context.get_data_type(fields[name]))
            races.touch(function, address, size, address, what, writes)  # its array is taken to have an owner
    elif function.looks_for(Check.RACE):
        with races.in_loop(function):
            races.touch_member(function, holder, WORD(list(fields).index(name)), what, writes, races.FOR_FIELDS)


def _fields_of(typ: types.Type) -> dict[str, types.Type]:
    if isinstance(typ, types.Record):
        return dict(typ.members)
    if isinstance(typ, types.StructRef):
        return dict(typ.field_dict)
    return dict(typ.struct) if isinstance(typ, types.ClassInstanceType) else {}
