"""Emits the code that keeps one function's record up to date."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, ir, types
from numba.parfors import parfor

from . import dwarf, flow, interrupt_points, machine, scopes
from .machine import WORD
from .nans import NaNWatch
from .probes import Enter, Inherit, Label, Leave, Lend, Line, Load, Probe, Store, Unbind
from .record import CHANGING, COOKIE, LIVE, PARENT, SCRATCH_WORDS, SITE, UNBOUND, Call, Local, Record, Slot, held_type
from .reloading import Reloader, makes_call
from .scopes import Variable
from .writable import Homes

_NOT_HELD = "to hold it would change the reference counts that this function reads"
ATOMIC = (types.Integer, types.Float, types.Boolean)
# The type that a variable holds, and why it cannot be set.
_State = tuple[types.Type, str]
_Known = tuple[Variable, _State]


class Recorder:
    def __init__(self, lower: Any, record: Record, probes: list[Probe]) -> None:
        """Begin in the function's entry block."""
        self.record = record
        self.builder = lower.builder
        self._lower = lower
        self._reads_reference_counts = any(call.scope.reads_reference_counts for call in record.calls.values())
        self.homes = Homes(lower, record, probes)
        self._results = {id(p): record.slot(self._result_type(p)) for p in probes if self._has_result(p)}
        with self.builder.goto_entry_block():
            self.alloca = self.builder.alloca(llvm.ArrayType(WORD, record.size // 8 + SCRATCH_WORDS))
            self.memory = machine.Memory(lower.context, self.builder, self.alloca, self.builder.goto_entry_block)
        self.reloader = Reloader(lower, record, self.memory, self.homes, probes)
        self._states = flow.certain_before(lower.blocks, self._states_after)
        self._nans = NaNWatch(lower, record, self.memory)
        self.positions = {number: self._position_of(call) for number, call in record.calls.items()}
        # The states of the locals that another copy may change at any time, by their offsets.
        self.unsteady: set[int] = set()

    def begin(self) -> None:
        """Start the record of a function that has no other copy."""
        self.memory.clear(self.record.size)
        machine.barrier(self.builder, self.memory.base)
        self.memory.store(COOKIE, LIVE)

    def _state_set_by(self, probe: Probe) -> _State | None:
        """Give None unless the probe stores a number that one instruction can."""
        if not isinstance(probe.action, Store) or not isinstance(held_type(self.type_of(probe)), ATOMIC):
            return None
        return (held_type(self.type_of(probe)), self.homes.refusal(probe))

    def _states_after(self, statement: ir.Stmt, known: frozenset[_Known]) -> frozenset[_Known]:
        if isinstance(statement, parfor.Parfor):  # it holds probes of its own
            return frozenset()
        action = statement.action if isinstance(statement, Probe) else None
        if isinstance(action, (Enter, Leave)):
            return frozenset(fact for fact in known if fact[0].scope != action.scope)
        if not isinstance(action, (Store, Label, Unbind)):
            return known
        owners, state = self.record.owners(action.variable), self._state_set_by(statement)
        kept = frozenset(fact for fact in known if fact[0] not in owners)
        return kept if state is None else kept | {(owner, state) for owner in owners}

    def _position_of(self, call: Call) -> llvm.Value:
        """Outside the record, the optimiser can work out most conditional events. A generator's must last."""
        if scopes.is_generator(call.scope.code):
            return self.memory.pointer(call.position_offset)
        return cgutils.alloca_once_value(self.builder, WORD(0))

    def after(self, statement: ir.Stmt) -> None:
        """Follow a statement that has been lowered, or a probe that has been emitted."""
        has_marker = isinstance(statement, Probe) and isinstance(statement.action, (Line, Leave))
        if self.builder.block.is_terminated:
            return
        self._nans.after(statement)
        interrupt_points.after(self._lower, statement)
        if makes_call(self._lower, statement) or has_marker:
            self.reloader.after(statement)

    def emit(self, probe: Probe) -> None:
        action = probe.action
        if isinstance(action, Line):
            self._line(action)
        elif isinstance(action, Enter):
            self._enter(self.record.calls[action.scope])
        elif isinstance(action, Leave):
            self._leave(self.record.calls[action.scope], probe)
        elif isinstance(action, Lend):
            self._lower.storevar(self.builder.ptrtoint(self.memory.base, WORD), action.name)
            probe.description.update(self.record.describe())
        elif isinstance(action, Inherit):
            self.memory.store(PARENT, self.value(probe, types.intp))
        elif isinstance(action, Load):
            pass
        elif action is None:
            raise TypeError("a junction has no place in a function with one copy")
        elif self.keeps_state(probe, action):
            for local in self.record.locals_for(action.variable):
                slot = local.slots[held_type(self.type_of(probe))]
                self.builder.store(self.value(probe, slot.type), self.memory.slot(slot))
        else:
            for local in self.record.locals_for(action.variable):
                self._assign(local, probe, action)

    def keeps_state(self, probe: Probe, action: Store | Label | Unbind) -> bool:
        known, state = self._states.get(id(probe), frozenset()), self._state_set_by(probe)
        if any(local.state_offset in self.unsteady for local in self.record.locals_for(action.variable)):
            return False
        return state is not None and all((owner, state) in known for owner in self.record.owners(action.variable))

    def type_of(self, probe: Probe) -> types.Type:
        assert probe.var is not None
        return self._lower.typeof(probe.var.name)

    def value(self, probe: Probe, typ: types.Type) -> llvm.Value:
        assert probe.var is not None
        return self._lower.context.cast(self.builder, self._lower.loadvar(probe.var.name), self.type_of(probe), typ)

    def _line(self, event: Line) -> None:
        builder, memory = self.builder, self.memory
        site = self.record.site(event.kind, event.scope, line=event.line)
        position = self.positions[event.scope]
        if event.conditional:
            memory.store(SITE, site)
            # Only an earlier offset on the same line lies in this interval.
            distance = builder.sub(builder.load(position), WORD(event.line << 32))
            with builder.if_then(builder.icmp_unsigned(">=", distance, WORD(event.offset))):
                machine.line_marker(builder, site, memory.pointer(SITE))
        else:
            machine.line_marker(builder, site, memory.pointer(SITE))
        self.note_position(event)

    def note_position(self, event: Line) -> None:
        self.builder.store(WORD(event.line << 32 | event.offset), self.positions[event.scope])

    def _assign(self, local: Local, probe: Probe, action: Store | Label | Unbind) -> None:
        if isinstance(action, Unbind):
            self._unbind(local)
        elif isinstance(action, Label):
            self._unbind(local, self.record.labelled(local, action))
        else:
            slot = local.slots[held_type(self.type_of(probe))]
            if self.memory.is_counted(slot) and self._reads_reference_counts:
                self._assign(local, probe, Label(action.variable, _NOT_HELD, unavailable=True))
                return
            value = self.value(probe, slot.type)
            if len(local.slots) > 1 or not isinstance(slot.type, ATOMIC):
                self._unbind(local, CHANGING)
            self.builder.store(value, self.memory.slot(slot))
            self.memory.retain(slot)
            machine.barrier(self.builder)
            self.memory.store(local.state_offset, self.state_after(local, probe))

    def state_after(self, local: Local, store: Probe) -> int:
        return self.record.holding(local, local.slots[held_type(self.type_of(store))], self.homes.refusal(store))

    def _unbind(self, local: Local, state: int = UNBOUND) -> None:
        self.memory.store(local.state_offset, state)
        machine.barrier(self.builder)
        for slot in local.slots.values():
            self.memory.release(slot)

    def frozen_values(self, call: Call) -> Iterator[tuple[Slot, llvm.Value]]:
        for name, slot in call.frozen.items():
            yield slot, self._lower.context.get_constant_generic(self.builder, slot.type, call.scope.frozen[name])

    def _enter(self, call: Call) -> None:
        for slot, value in self.frozen_values(call):
            self.builder.store(value, self.memory.slot(slot))
        if call.scope is not self.record.root:
            self.memory.store(call.caller_offset, self.memory.load(SITE))
            for local in call.locals.values():  # an exception may have ended the last call
                self._unbind(local)

    def _has_result(self, probe: Probe) -> bool:
        action = probe.action
        return (
            isinstance(action, Leave)
            and probe.var is not None
            and not scopes.is_generator(scopes.numbered(action.scope).code)
        )

    def _result_type(self, probe: Probe) -> types.Type:
        given, declared = held_type(self.type_of(probe)), held_type(self._lower.fndesc.restype)
        is_root = self.record.root is not None and probe.action == Leave(self.record.root.number)
        return declared if is_root and all(isinstance(t, types.Number) for t in (given, declared)) else given

    def _leave(self, call: Call, probe: Probe) -> None:
        if slot := self._results.get(id(probe)):
            self.builder.store(self.value(probe, slot.type), self.memory.slot(slot))
            machine.marker(self.builder, self.record.site("return", call.scope.number, **self.record.place(slot)))
        if call.scope is not self.record.root:
            self.memory.store(SITE, self.memory.load(call.caller_offset))
            for local in call.locals.values():
                self._unbind(local)
            machine.marker(self.builder, self.record.site("returned"))

    def take_returns(self) -> list[llvm.Ret]:
        """Remove them from their blocks."""
        returns = [block.terminator for block in self.builder.function.blocks if isinstance(block.terminator, llvm.Ret)]
        for ret in returns:
            ret.parent.instructions.pop()
            ret.parent.terminator = None
        return returns

    def emit_exit(self, on_exit: Callable[[llvm.Value], None]) -> llvm.PhiInstr:
        """Fill the block that every return is to pass, where on_exit sees the status and the locals."""
        builder = self.builder
        status = builder.phi(builder.function.function_type.return_type)
        on_exit(status)
        self.memory.store(COOKIE, 0)
        machine.barrier(builder)
        for call in self.record.calls.values():
            release_locals(self.memory, call)
        builder.ret(status)
        return status

    def finish(self, on_exit: Callable[[llvm.Value], None]) -> None:
        """Complete a function that has no other copy."""
        builder = self.builder
        if returns := self.take_returns():  # or it loops for ever
            builder.position_at_end(builder.append_basic_block("dap_exit"))
            status = self.emit_exit(on_exit)
            for ret in returns:
                status.add_incoming(ret.return_value, ret.parent)
                builder.position_at_end(ret.parent)
                builder.branch(status.parent)
        self._nans.finish()
        dwarf.attach(builder, self.alloca, self.record.size, self.record.describe())


def release_locals(memory: machine.Memory, call: Call) -> None:
    for local in call.locals.values():
        for slot in local.slots.values():
            memory.release(slot)


def recorder_of(builder: llvm.IRBuilder) -> Recorder | None:
    return getattr(builder, "dap_recorder", None)
