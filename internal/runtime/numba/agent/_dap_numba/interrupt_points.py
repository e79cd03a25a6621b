"""In a notebook's kernel, makes the debug build look for an interrupt on each line. The fast copy has none of this."""

from __future__ import annotations

import ctypes
from typing import Any

from llvmlite import ir as llvm
from numba.core import callconv, cgutils, codegen, ir

from . import interrupting, machine
from .machine import BYTE_POINTER, WORD
from .probes import Leave, Line, Probe

_ASK = "dap_ask_for_interrupt"
_INT, _VOID = llvm.IntType(32), llvm.VoidType()


def after(lower: Any, statement: ir.Stmt) -> None:
    """Follow a marker, where the record is complete."""
    is_marker = isinstance(statement, Probe) and isinstance(statement.action, (Line, Leave))
    if not is_marker or interrupting.current is None or not isinstance(lower.library, codegen.JITCodeLibrary):
        return
    builder = lower.builder
    ask = builder.module.globals.get(_ASK) or _define_ask(builder.module, interrupting.current)
    word = machine.load_anew(builder, _pointer(builder, ctypes.addressof(interrupting.current.word)))
    with machine.if_rarely(builder, cgutils.is_not_null(builder, word)):
        with builder.if_then(builder.call(ask, [])):
            builder.branch(_way_out(lower))


def _way_out(lower: Any) -> llvm.Block:
    """It passes by the function's own try blocks. A caller's needs the exception in Numba's form, to unwind at all."""
    builder = lower.builder
    if not hasattr(builder, "dap_interrupted"):
        builder.dap_interrupted = builder.append_basic_block("dap_interrupted")
        with builder.goto_block(builder.dap_interrupted):
            lower.context.call_conv.set_static_user_exc(builder, KeyboardInterrupt)
            builder.ret(callconv.RETCODE_EXC).dap_is_interrupt = True
    return builder.dap_interrupted


def is_way_out(ret: llvm.Ret) -> bool:
    return hasattr(ret, "dap_is_interrupt")


def _pointer(builder: llvm.IRBuilder, address: int) -> llvm.Value:
    """A kernel's code is never cached, so it may hold addresses."""
    return builder.inttoptr(WORD(address), BYTE_POINTER)


def _define_ask(module: llvm.Module, interrupt: interrupting.Interrupt) -> llvm.Function:
    """The function says whether the thread now has an exception set."""
    function = llvm.Function(module, llvm.FunctionType(cgutils.bool_t, []), _ASK)
    function.linkage = "linkonce_odr"
    function.attributes.add("noinline")
    function.attributes.add("cold")
    builder = llvm.IRBuilder(function.append_basic_block())

    def call(name: str, result: llvm.Type, *args: llvm.Value) -> llvm.Value:
        """Numba may declare the same function in this module, with types of its own."""
        address = WORD(ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value)
        signature = llvm.FunctionType(result, [arg.type for arg in args])
        return builder.call(builder.inttoptr(address, signature.as_pointer()), args)

    parts = [builder.alloca(BYTE_POINTER) for _ in ("class", "error", "traceback")]
    state = call("PyGILState_Ensure", _INT)
    with builder.if_then(cgutils.is_null(builder, call("PyErr_Occurred", BYTE_POINTER))):
        call("PyErr_CheckSignals", _INT)
        call("PyErr_Fetch", _VOID, *parts)
        call("PyErr_NormalizeException", _VOID, *parts)
        judge, end = _pointer(builder, id(interrupt)), BYTE_POINTER(None)
        error = call("PyObject_CallFunctionObjArgs", BYTE_POINTER, judge, builder.load(parts[1]), end)
        is_other_than_none = builder.icmp_unsigned("!=", error, _pointer(builder, id(None)))
        with builder.if_then(builder.and_(cgutils.is_not_null(builder, error), is_other_than_none)):
            error_class = call("PyObject_Type", BYTE_POINTER, error)
            call("PyErr_SetObject", _VOID, error_class, error)
            call("Py_DecRef", _VOID, error_class)
        for owned in (error, *map(builder.load, parts)):
            call("Py_DecRef", _VOID, owned)
    has_error = cgutils.is_not_null(builder, call("PyErr_Occurred", BYTE_POINTER))
    call("PyGILState_Release", _VOID, state)
    builder.ret(has_error)
    return function
