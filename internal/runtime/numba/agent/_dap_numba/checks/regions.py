"""Describes some of an array's elements to the library."""

from __future__ import annotations

from typing import NamedTuple

from llvmlite import ir as llvm
from numba.core import cgutils

from ..machine import WORD
from . import findings
from .function import Function, Operand


class Axis(NamedTuple):
    start: llvm.Value
    step: llvm.Value
    length: llvm.Value


class Region(NamedTuple):
    """The address of shadow.h's structure, and the text of the element that the library finds at fault."""

    address: llvm.Value
    element: findings.Text


def shape_of(function: Function, array: Operand) -> list[llvm.Value]:
    return cgutils.unpack_tuple(function.builder, function.fields(array).shape, array.type.ndim)


def strides_of(function: Function, array: Operand) -> list[llvm.Value]:
    return cgutils.unpack_tuple(function.builder, function.fields(array).strides, array.type.ndim)


def item_size(function: Function, array: Operand) -> int:
    return int(function.context.get_abi_sizeof(function.context.get_data_type(array.type.dtype)))


def whole_axis(length: llvm.Value) -> Axis:
    return Axis(WORD(0), WORD(1), length)


def region(function: Function, array: Operand, axes: list[Axis] | None = None) -> Region:
    builder = function.builder
    if axes is None:
        axes = [whole_axis(length) for length in shape_of(function, array)]
    data = builder.ptrtoint(function.fields(array).data, WORD)
    words = [function.owner(array), data, WORD(item_size(function, array)), WORD(len(axes))]
    for axis, stride in zip(axes, strides_of(function, array)):
        words += [*axis, stride]
    block = cgutils.alloca_once_value(builder, cgutils.pack_array(builder, words))
    indexes = [findings.Hole(findings.INDEXES + axis) for axis in range(len(axes))]
    return Region(builder.ptrtoint(block, WORD), findings.subscripted(array.name, indexes))
