"""Marks the places where an exception is caught or leaves a function, and says what it is."""

from __future__ import annotations

import ctypes
import json
import sys
import threading
from typing import Any

from llvmlite import ir as llvm
from numba.core import callconv, cgutils, ir, serialize, types

from . import machine
from .describe import Catalogue, Description
from .hooks import Original, around
from .machine import WORD
from .record import BAD_AXIS, BAD_INDEX, BAD_LENGTH, EXCEPTION
from .recorder import Recorder, recorder_of

# A thread-specific word that is set while any of the thread's compiled calls is inside a try. It lets
# the code pick between two markers, so an exception that will be caught costs the adapter nothing.
_key = ctypes.c_uint()
if ctypes.CDLL(None).pthread_key_create(ctypes.byref(_key), None) != 0:
    raise OSError("no thread-specific key is left")
KEY = llvm.IntType(32)(_key.value)

# What follows a pickled exception. Unpickling ignores it; exception.go reads it.
_NOTE_MARK = b"\0dap-numba:"


def _call_libc(builder: llvm.IRBuilder, name: str, result: llvm.Type, *args: llvm.Value) -> llvm.Value:
    signature = llvm.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), args)


def _load_catching(builder: llvm.IRBuilder) -> llvm.Value:
    return _call_libc(builder, "pthread_getspecific", WORD, KEY)


def _store_catching(builder: llvm.IRBuilder, value: llvm.Value) -> None:
    _call_libc(builder, "pthread_setspecific", KEY.type, KEY, value)


def begin(builder: llvm.IRBuilder) -> None:
    builder.dap_callers_catch = None


def _update_catching(convention: Any, builder: llvm.IRBuilder) -> None:
    if builder.dap_callers_catch is None:
        with builder.goto_entry_block():
            builder.dap_callers_catch = _load_catching(builder)
    in_try = builder.zext(convention.check_try_status(builder).in_try, WORD)
    _store_catching(builder, builder.or_(builder.dap_callers_catch, in_try))


def _mark(recorder: Recorder, kind: str) -> None:
    machine.marker(recorder.builder, recorder.record.site(kind))


def _current_exception(builder: llvm.IRBuilder) -> llvm.Value:
    return builder.ptrtoint(builder.load(builder.function.args[1]), WORD)


def end(recorder: Recorder, status: llvm.Value) -> None:
    """Emit the part of the exit block that runs while the locals are still alive."""
    builder = recorder.builder
    if builder.dap_callers_catch is not None:
        _store_catching(builder, builder.dap_callers_catch)
    is_compiled = builder.icmp_signed(">=", status, callconv.RETCODE_USEREXC)
    is_pythons = builder.icmp_signed("==", status, callconv.RETCODE_EXC)
    with cgutils.if_unlikely(builder, builder.or_(is_compiled, is_pythons)):
        recorder.memory.store(EXCEPTION, builder.select(is_compiled, _current_exception(builder), WORD(0)))
        with builder.if_else(cgutils.is_null(builder, _load_catching(builder))) as (uncaught, passing):
            with uncaught:
                _mark(recorder, "uncaught")
            with passing:
                _mark(recorder, "passing")


@around(callconv.CPUCallConv, "set_try_status")
def _begin_try(original: Original, convention: Any, builder: llvm.IRBuilder) -> None:
    """Numba counts the open try blocks of one call only."""
    original(convention, builder)
    if recorder_of(builder):
        _update_catching(convention, builder)


@around(callconv.CPUCallConv, "unset_try_status")
def _end_try(original: Original, convention: Any, builder: llvm.IRBuilder) -> None:
    """A handler begins with this, which forgets the exception."""
    recorder = recorder_of(builder)
    if recorder is None:
        original(convention, builder)
        return
    exception = _current_exception(builder)
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, exception)):
        recorder.memory.store(EXCEPTION, exception)
        _mark(recorder, "caught")
        recorder.memory.store(BAD_AXIS, 0)
    original(convention, builder)
    _update_catching(convention, builder)


def _raise_within_try(original: Original, convention: Any, builder: Any, *args: Any, **kwargs: Any) -> None:
    """Before Python 3.11, an operator's own error jumps to the handler, past the end of the try."""
    recorder, within = recorder_of(builder), getattr(builder, "_in_try_block", None)
    if recorder is None or not within:
        original(convention, builder, *args, **kwargs)
        return
    detour = builder.append_basic_block("dap_caught")
    builder._in_try_block = {"target": detour}
    original(convention, builder, *args, **kwargs)
    builder._in_try_block = within
    with builder.goto_block(detour):
        recorder.memory.store(EXCEPTION, _current_exception(builder))
        _mark(recorder, "caught")
        recorder.memory.store(BAD_AXIS, 0)
        builder.branch(within["target"])


if sys.version_info < (3, 11):
    around(callconv.CPUCallConv, "return_user_exc")(_raise_within_try)


@around(cgutils, "do_boundscheck")
def _check_bounds(original: Original, context: Any, builder: Any, ind: Any, dimlen: Any, axis: Any = None) -> None:
    """Numba's IndexError names neither the index nor the length."""
    recorder = recorder_of(builder)
    if recorder is None or not isinstance(axis, int):
        original(context, builder, ind, dimlen, axis)
        return
    written = _before_wrapping(ind)
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", ind, dimlen)):
        recorder.memory.store(BAD_INDEX, written)
        recorder.memory.store(BAD_LENGTH, dimlen)
        # Counted from 1, and negative for an unsigned index, which is never wrapped.
        recorder.memory.store(BAD_AXIS, (axis + 1) * (-1 if written is ind else 1))
        original(context, builder, ind, dimlen, axis)  # here, its own two tests cost a good index nothing
        builder.unreachable()


def _before_wrapping(index: llvm.Value) -> llvm.Value:
    """Undo `index + length if index < 0 else index`."""
    while (
        isinstance(index, llvm.SelectInstr)
        and getattr(index.cond, "op", None) == "slt"
        and index.cond.operands[0] is index.rhs
        and getattr(index.lhs, "opname", None) == "add"
    ):
        index = index.rhs
    return index


class _Pending(threading.local):
    note: Description | None = None


_pending = _Pending()


def _noted(note: Description, original: Original, *args: Any, **kwargs: Any) -> Any:
    _pending.note = note
    try:
        return original(*args, **kwargs)
    finally:
        _pending.note = None


def _note(cls: Any, arguments: Any) -> Description:
    # Like Python's traceback, which leaves out the usual modules.
    module = "" if cls.__module__ in ("builtins", "__main__") else cls.__module__ + "."
    return {
        "class": module + cls.__qualname__,
        "quotesKey": issubclass(cls, KeyError),
        "arguments": [_argument(argument) for argument in arguments or ()],
    }


def _argument(value: Any) -> Description:
    if isinstance(value, (ir.Var, llvm.Value)):
        return {"str": "<unavailable: computed at run time>", "repr": "<unavailable: computed at run time>"}
    return {"str": str(value), "repr": repr(value)}


@around(callconv.CPUCallConv, "set_static_user_exc")
def _raise(original: Original, convention: Any, builder: Any, exc: Any, exc_args: Any = None, **more: Any) -> Any:
    """A pickle can be read only by running it."""
    if not isinstance(exc, type) or not isinstance(exc_args, (tuple, type(None))):
        return original(convention, builder, exc, exc_args, **more)
    return _noted(_note(exc, exc_args), original, convention, builder, exc, exc_args, **more)


def _raise_computed(
    original: Original, convention: Any, builder: Any, exc: Any, exc_args: Any, nb_types: Any, **more: Any
) -> Any:
    """The same, where some arguments are in a structure that is filled in at run time."""
    note, catalogue = _note(exc, exc_args), Catalogue(convention.context)
    computed = [typ for typ in nb_types if typ is not None]
    note["types"] = catalogue.descriptions
    members = iter(catalogue.descriptions[catalogue.number(types.Tuple(computed)) - 1]["members"])
    for argument, typ in zip(note["arguments"], nb_types):
        if typ is not None:
            argument.update(next(members))
    # Numba would share one pickle among raises that differ only in these types.
    builder.module.dap_pickled = (getattr(builder.module, "dap_pickled", None), vars(builder.module).copy())
    builder.module._PythonAPI__serialized = {}
    return _noted(note, original, convention, builder, exc, exc_args, nb_types, **more)


if hasattr(callconv.CPUCallConv, "set_dynamic_user_exc"):
    around(callconv.CPUCallConv, "set_dynamic_user_exc")(_raise_computed)


@around(serialize, "dumps")
def _pickle(original: Original, obj: Any) -> bytes:
    """The note travels with the pickle, wherever the function is linked."""
    note, _pending.note = _pending.note, None
    pickled: bytes = original(obj)
    return pickled if note is None else pickled + _NOTE_MARK + json.dumps(note).encode()
