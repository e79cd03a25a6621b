"""Checks the index in a.flat[k], which Numba does not do even with boundscheck."""

from __future__ import annotations

from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils
from numba.np import arrayobj

from . import channel
from .hooks import Original, around


@around(arrayobj, "make_array_flat_cls")
def _flat_class(original: Original, typ: Any) -> Any:
    """Both reading and writing go through a class that this makes."""
    made = original(typ)
    for name in ("getitem", "setitem"):
        setattr(made, name, _checked(getattr(made, name)))
    return made


def _checked(access: Original) -> Original:
    def check_first(flat: Any, context: Any, builder: Any, typ: Any, array: Any, index: Any, *value: Any) -> Any:
        if context.enable_boundscheck and channel.settings().bounds_check:
            position = _position(builder, index, array.nitems, wraps=typ.layout != "C")
            cgutils.do_boundscheck(context, builder, position, array.nitems, 0)
        return access(flat, context, builder, typ, array, index, *value)

    return check_first


def _position(builder: llvm.IRBuilder, index: llvm.Value, size: llvm.Value, wraps: bool) -> llvm.Value:
    """In a C array, Numba takes a negative index to lie before the data, not to count from the end.

    The form is that of a wrapped index in any case, from which the message knows that it is signed.
    """
    index, zero = builder.sext(index, size.type), size.type(0)
    return builder.select(builder.icmp_signed("<", index, zero), builder.add(size if wraps else zero, index), index)
