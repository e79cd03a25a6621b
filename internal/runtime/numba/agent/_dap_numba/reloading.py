"""Carries a number that the user has set from the record into the registers that the code reads.

To read the record after every marker would put a store and a load into each step of every sum. So the
adapter raises a flag when it writes, and the code tests that wherever the call may have been stopped.
"""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from llvmlite import ir as llvm
from numba.core import base, callconv, cgutils, ir, types

from . import flow, machine
from .hooks import Original, around
from .machine import WORD
from .probes import Line, Probe, Store
from .record import WRITTEN, Local, Record, Slot, held_type
from .writable import NUMBERS, Homes, reads


class Reloader:
    def __init__(self, lower: Any, record: Record, memory: machine.Memory, homes: Homes, probes: list[Probe]) -> None:
        """Begin in the function's entry block."""
        self._lower = lower
        self._memory = memory
        self._locals = homes.locals
        self._homes = homes
        self._read = {id(s): self._locals.keys() & reads(s) for block in lower.blocks.values() for s in block.body}
        self._live = flow.possible_after(lower.blocks, self._live_before)
        self._needed = flow.possible_after(lower.blocks, self._needed_before)
        for name in self._locals:
            lower._singly_assigned_vars.discard(name)  # LLVM puts it back in a register
            lower.varmap[name] = cgutils.alloca_once(lower.builder, lower.context.get_value_type(lower.typeof(name)))
            lower.varmap[name].dap_home = True
        # The states in which each slot is current, by its offset.
        self._states: dict[int, set[int]] = defaultdict(set)
        for probe in probes:
            if isinstance(probe.action, Store) and probe.var is not None:
                typ = held_type(lower.typeof(probe.var.name))
                for local in record.locals_for(probe.action.variable) if isinstance(typ, NUMBERS) else ():
                    slot = local.slots[typ]
                    self._states[slot.offset].add(record.holding(local, slot, homes.refusal(probe)))

    def _live_before(self, statement: ir.Stmt, live: frozenset[str]) -> frozenset[str]:
        if isinstance(statement, ir.Assign) and statement.target.name in live:
            live -= {statement.target.name}
        return live | self._read[id(statement)] if self._read[id(statement)] else live

    def _needed_before(self, statement: ir.Stmt, needed: frozenset[str]) -> frozenset[str]:
        """Give the homes that are read before the next line begins. A line that reads none leaves the flag up."""
        if isinstance(statement, Probe):
            return frozenset() if isinstance(statement.action, Line) else needed
        return needed if self._homes.is_merge(statement) else needed | self._read[id(statement)]

    def after(self, statement: ir.Stmt) -> None:
        names = self._live.get(id(statement), frozenset())
        if isinstance(statement, ir.Assign):  # the record has yet to hear of it
            names -= {statement.target.name}
        if names and self._needed[id(statement)]:
            self._reload_if_written(names)

    def catch_up(self, statement: ir.Stmt) -> None:
        """Come before the call goes on in a copy that never reads the record."""
        self._reload_if_written(self._live[id(statement)])

    def _reload_if_written(self, names: frozenset[str]) -> None:
        builder = self._lower.builder
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, self._memory.load(WRITTEN))):
            self._memory.store(WRITTEN, 0)
            machine.barrier(builder)
            for name in sorted(names):
                self._reload(name, self._locals[name])

    def _reload(self, name: str, local: Local) -> None:
        builder, context, home = self._lower.builder, self._lower.context, self._lower.varmap[name]
        wanted = held_type(self._lower.typeof(name))
        for slot in local.slots.values():
            # Where versions of a variable meet, Numba only widens.
            if isinstance(slot.type, NUMBERS) and _rank(slot.type) <= _rank(wanted):
                value = context.cast(builder, builder.load(self._memory.slot(slot)), slot.type, wanted)
                if len(local.slots) > 1:
                    value = builder.select(self._is_current(local, slot), value, builder.load(home))
                builder.store(value, home)

    def _is_current(self, local: Local, slot: Slot) -> llvm.Value:
        builder, state = self._lower.builder, self._memory.load(local.state_offset)
        result = cgutils.false_bit
        for number in sorted(self._states[slot.offset]):
            result = builder.or_(result, builder.icmp_signed("==", state, WORD(number)))
        return result


def _rank(typ: types.Type) -> int:
    return [isinstance(typ, kind) for kind in (types.Boolean, types.Integer, types.Float, types.Number)].index(True)


def makes_call(lower: Any, statement: ir.Stmt) -> bool:
    """Say whether the statement just lowered may have stopped in another function."""
    called, lower.builder.dap_called = getattr(lower.builder, "dap_called", False), False
    value = statement.value if isinstance(statement, ir.Assign) else None
    if isinstance(value, ir.Expr) and value.op == "call":
        called |= isinstance(lower.typeof(value.func.name), (types.FunctionType, types.ExternalFunctionPointer))
    return bool(called)


@around(callconv.CPUCallConv, "call_function")
def _call(original: Original, convention: Any, builder: Any, *args: Any, **kwargs: Any) -> Any:
    """An operator or a loop can lead into the user's code too."""
    builder.dap_called = True
    return original(convention, builder, *args, **kwargs)


@around(base.BaseContext, "cast")
def _cast(original: Original, context: Any, builder: Any, val: Any, fromty: Any, toty: Any) -> Any:
    """After `x = 5`, Numba would use 5 itself wherever it needs x as a number."""
    from_home = isinstance(val, llvm.LoadInstr) and getattr(val.operands[0], "dap_home", False)
    if from_home and isinstance(toty, NUMBERS) and not isinstance(toty, types.Literal):
        fromty = held_type(fromty)
    return original(context, builder, val, fromty, toty)
