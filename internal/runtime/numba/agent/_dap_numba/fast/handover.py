"""The function that finishes a call for the fast copy. It runs the marked and the resumed copy by turns."""

from __future__ import annotations

from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils

from .. import machine
from ..machine import BYTE_POINTER, WORD
from ..record import COOKIE, LET_GO, WRITTEN, Local, Record
from .names import SWITCH, Names


def signature(function: llvm.Function, pointers: int) -> llvm.FunctionType:
    """After the addresses for the result and the exception come those of the record, the area, and the kept record."""
    own = function.function_type
    return llvm.FunctionType(own.return_type, [*own.args[:2], *[BYTE_POINTER] * pointers])


def define(context: Any, module: llvm.Module, names: Names, fast: llvm.Function, record: Record, resumes: bool) -> None:
    function = llvm.Function(module, signature(fast, 2), names.handover)
    marked, resumed = (llvm.Function(module, signature(fast, 3), name) for name in (names.marked, names.resumed))
    builder = llvm.IRBuilder(function.append_basic_block())
    given = machine.Memory(context, builder, function.args[2])
    # While the resumed copy runs, this has the references that the marked one had.
    kept = machine.Memory(context, builder, builder.alloca(llvm.ArrayType(WORD, record.size // 8)))
    counted = [local for local in record.all_locals() if any(map(given.is_counted, local.slots.values()))]
    for local in counted:
        kept.store(local.state_offset, LET_GO)
        for slot in local.slots.values():
            kept.empty(slot)
    for call in record.calls.values():  # the fast code has no use for these words
        given.store(call.caller_offset, 0)
    given.store(record.origin, builder.ptrtoint(given.base, WORD))
    turn = builder.append_basic_block()
    builder.branch(turn)
    builder.position_at_end(turn)
    given.store(COOKIE, 0)
    given.store(WRITTEN, 0)
    for local in counted:
        _take_references(builder, local, given, kept)
    status = builder.call(marked, [*function.args, kept.base])
    if not resumes:
        builder.ret(status)
        return
    with builder.if_then(builder.icmp_signed("!=", status, status.type(SWITCH))):
        builder.ret(status)
    kept.copy_from(given, record.size)
    status = builder.call(resumed, [*function.args, kept.base])
    with builder.if_then(builder.icmp_signed("==", status, status.type(SWITCH))):
        builder.branch(turn)
    for local in counted:
        for slot in local.slots.values():
            kept.release(slot)
    builder.ret(status)


def _take_references(builder: llvm.IRBuilder, local: Local, given: machine.Memory, kept: machine.Memory) -> None:
    """In a marked record, a local's current slot has a reference, and its others are empty."""
    state = given.load(local.state_offset)
    with builder.if_else(builder.icmp_signed("==", state, WORD(LET_GO))) as (let_go, held):
        with let_go:
            given.store(local.state_offset, kept.load(local.state_offset))
            for slot in local.slots.values():
                builder.store(builder.load(kept.slot(slot)), given.slot(slot))
        with held:
            for slot in filter(given.is_counted, local.slots.values()):
                is_current = cgutils.false_bit
                for number in local.states_of(slot):
                    is_current = builder.or_(is_current, builder.icmp_signed("==", state, WORD(number)))
                with builder.if_then(builder.not_(is_current)):
                    given.empty(slot)
                given.retain(slot)
            for slot in local.slots.values():
                kept.release(slot)
