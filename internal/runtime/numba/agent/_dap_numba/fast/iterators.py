"""Reads how far one of Numba's iterators has got."""

from __future__ import annotations

from typing import Any

from llvmlite import ir as llvm
from numba.core import types
from numba.cpython import listobj

LIST_ITERATORS = (types.ListIter, types.ListTypeIteratorType)
_COUNTABLE = (types.RangeIteratorType, types.ArrayIterator, *LIST_ITERATORS)


def inner_types(typ: types.Type) -> dict[int, types.Type]:
    """Give the iterators that an enumerate or a zip draws on, by the positions of their items in its tuples."""
    if isinstance(typ, types.EnumerateType):
        return {1: typ.source_type}
    return dict(enumerate(typ.source_types)) if isinstance(typ, types.ZipType) else {}


def inner(context: Any, builder: Any, value: llvm.Value, typ: types.Type, position: int) -> tuple[llvm.Value, Any]:
    parts = context.make_helper(builder, typ, value)
    return parts.iter if isinstance(typ, types.EnumerateType) else parts[position], inner_types(typ)[position]


def sources(typ: types.Type) -> list[types.Type]:
    """Give the iterators that are neither, however deep they lie."""
    return [source for inside in inner_types(typ).values() for source in sources(inside)] or [typ]


def has_list(typ: types.Type) -> bool:
    return any(isinstance(source, LIST_ITERATORS) for source in sources(typ))


def is_countable(typ: types.Type) -> bool:
    return all(
        source.array_type.layout == "C" if isinstance(source, types.NumpyFlatType) else isinstance(source, _COUNTABLE)
        for source in sources(typ)
    )


def turns_left(context: Any, builder: Any, value: llvm.Value, typ: types.Type) -> llvm.Value:
    """For a list, that holds while its size does."""
    if positions := inner_types(typ):
        least, *others = (turns_left(context, builder, *inner(context, builder, value, typ, at)) for at in positions)
        for other in others:
            least = builder.select(builder.icmp_signed("<", other, least), other, least)
        return least
    parts = context.make_helper(builder, typ, value)
    if isinstance(typ, types.RangeIteratorType):  # Numba reads its count as signed, whatever the range's type
        return context.cast(
            builder, builder.load(parts.count), types.Integer.from_bitwidth(typ.yield_type.bitwidth), types.intp
        )
    if isinstance(typ, types.ListIter):
        size = listobj.ListIterInstance(context, builder, typ, value).size
    elif isinstance(typ, types.ListTypeIteratorType):
        size = parts.size
    else:
        array = context.make_helper(builder, typ.array_type, parts.array)
        size = array.nitems if isinstance(typ, types.NumpyFlatType) else builder.extract_value(array.shape, 0)
    return builder.sub(size, builder.load(parts.index))


def counter(context: Any, builder: Any, value: llvm.Value, typ: types.Type, which: str) -> llvm.Value:
    """Give the "next" number of a range or an enumerate, or a range's "step"."""
    parts = context.make_helper(builder, typ, value)
    if isinstance(typ, types.EnumerateType):
        return builder.load(parts.count)
    number = parts.step if which == "step" else builder.load(parts.iter)
    return context.cast(builder, number, typ.yield_type, types.intp)
