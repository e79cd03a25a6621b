"""Calls of functions that have fast copies."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir as llvm
from numba.core import callconv, cgutils

from .. import machine
from ..hooks import Original, around
from ..recorder import recorder_of
from .copies import MARKED, POLLING, QUIET
from .effects import Effect
from .linking import Built, built_as
from .names import ANYTHING, GAVE_UP
from .split import Split, split_of

_Call = Callable[..., llvm.Value]
# Numba's loops over an array's elements, which are soon done.
_ELEMENTWISE = ("__ufunc__", "__numba_array_expr")


@around(callconv.CPUCallConv, "call_function")
def _call_function(original: Original, convention: Any, builder: Any, callee: Any, *args: Any, **kwargs: Any) -> Any:
    """Every call of a compiled function is made here."""
    split, built = split_of(builder), built_as(getattr(callee, "name", ""))
    if split:
        split.note_call(callee, built)
    if built is None or recorder_of(builder) and not split:
        return original(convention, builder, callee, *args, **kwargs)
    plain = builder.call

    def call(function: Any, arguments: Any, *rest: Any, **more: Any) -> Any:
        if function is not callee:
            return plain(function, arguments, *rest, **more)
        if split is None:
            return _from_library(builder, plain, built, callee, arguments)
        return _from_split(split, plain, built, callee, arguments) if built.quiet else plain(callee, arguments)

    builder.call = call
    try:
        return original(convention, builder, callee, *args, **kwargs)
    finally:
        del builder.call


def _quiet_copy(builder: llvm.IRBuilder, built: Built, callee: llvm.Function) -> llvm.Function:
    builder.module.dap_quiet = [*getattr(builder.module, "dap_quiet", ()), built.quiet]
    return cgutils.get_or_insert_function(builder.module, callee.function_type, built.names.quiet)


def _has_given_up(builder: llvm.IRBuilder, status: llvm.Value) -> llvm.Value:
    return builder.icmp_signed("==", builder.load(status), callconv.errcode_t(GAVE_UP))


def _from_split(split: Split, call: _Call, built: Built, callee: llvm.Function, arguments: Any) -> llvm.Value:
    """The caller's own polls cover the callee's lines: see the callees in Plan.describe."""
    builder, copies = split.builder, split.copies
    status = cgutils.alloca_once(builder, callconv.errcode_t)
    with copies.only(MARKED):
        builder.store(call(callee, arguments, attrs=("noinline",)), status)
    with copies.only(POLLING | QUIET):
        builder.store(call(_quiet_copy(builder, built, callee), arguments), status)
    with copies.only(POLLING), machine.if_rarely(builder, _has_given_up(builder, status)):
        before = copies.gap()
        builder.store(call(callee, arguments, attrs=("noinline",)), status)
        copies.step.retries.append((before, copies.gap()))
    return builder.load(status)  # to a quiet caller, giving up is an error like any other


def _from_library(
    builder: llvm.IRBuilder, call: _Call, built: Built, callee: llvm.Function, arguments: Any
) -> llvm.Value:
    """Inlined into code without debug information, the fast copy would have no frame."""
    if built.quiet is None or built.quiet.conduct.effect >= Effect.READ:
        return call(callee, arguments, attrs=("noinline",))
    flag, status = built.names.flag(builder, ANYTHING), cgutils.alloca_once(builder, callconv.errcode_t)
    if any(name in builder.function.name for name in _ELEMENTWISE):
        is_up = builder.load(flag)
        is_up.set_metadata("invariant.load", builder.module.add_metadata([]))  # so it is tested before the loop
    else:
        is_up = machine.load_anew(builder, flag)
    builder.store(callconv.errcode_t(GAVE_UP), status)
    with cgutils.if_likely(builder, cgutils.is_null(builder, is_up)):
        builder.store(call(_quiet_copy(builder, built, callee), arguments), status)
    with machine.if_rarely(builder, _has_given_up(builder, status)):
        builder.store(call(callee, arguments, attrs=("noinline",)), status)
    return builder.load(status)
