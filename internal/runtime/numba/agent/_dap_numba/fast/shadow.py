"""The record of the fast code, which is written only where something might read it.

Each part of the record has a shadow, a variable that LLVM keeps in a register or drops. The shadows that have
changed are written out before an access to memory or a call, and once on each turn of a loop. So the record
always holds the call as it was on one line, and only arithmetic has happened since. In a bare loop nothing is
written. Its site lists what is out of date.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils

from .. import machine
from ..machine import WORD
from ..probes import Enter, Inherit, Label, Leave, Probe, Store, Unbind
from ..record import BAD_AXIS, CHANGING, LET_GO, NOT_KEPT, PARENT, UNBOUND, Local, Slot, held_type
from ..recorder import ATOMIC, Recorder
from .copies import RESUMED, Copies


class Shadow:
    def __init__(self, lower: Any, recorder: Recorder, copies: Copies, kept: machine.Memory) -> None:
        """kept is the marked copy's last record, whose references last while the resumed copy runs."""
        self._lower = lower
        self._builder = lower.builder
        self._recorder = recorder
        self._record = recorder.record
        self._copies = copies
        self._kept = kept
        self._cells: dict[int, llvm.Value] = {}
        # The state of each slot that takes more than one instruction to replace.
        self._guards: dict[int, int] = {}
        self._states = {local.state_offset for local in self._record.all_locals()}
        # What the record holds before it is first written.
        self.unwritten = frozenset({*self._states, BAD_AXIS})
        # Receives the offset of each shadow that is set.
        self.changes: set[int] = set()
        for offset in self.unwritten:
            self._cell(offset, WORD)

    def _cell(self, offset: int, typ: llvm.Type) -> llvm.Value:
        if offset not in self._cells:
            self._cells[offset] = cgutils.alloca_once(self._builder, typ)  # it starts as zero
        return self._cells[offset]

    def _set(self, offset: int, value: llvm.Value) -> None:
        self._builder.store(value, self._cell(offset, value.type))
        self.changes.add(offset)

    def emit(self, probe: Probe) -> None:
        action, record = probe.action, self._record
        if isinstance(action, Inherit):
            self._set(PARENT, self._recorder.value(probe, self._recorder.type_of(probe)))
        elif isinstance(action, (Store, Label, Unbind)):
            for local in record.locals_for(action.variable):
                self._assign(local, probe, action)
        elif isinstance(action, (Enter, Leave)):
            call = record.calls[action.scope]
            for slot, value in self._recorder.frozen_values(call) if isinstance(action, Enter) else ():
                self._set(slot.offset, value)
            for local in call.locals.values() if call.scope is not record.root else ():
                self._assign(local, probe, None)

    def _assign(self, local: Local, probe: Probe, action: Store | Label | Unbind | None) -> None:
        self._drop_kept(local)
        if not isinstance(action, Store):
            self._set(
                local.state_offset, WORD(self._record.labelled(local, action) if isinstance(action, Label) else UNBOUND)
            )
            return
        slot = local.slots[held_type(self._recorder.type_of(probe))]
        self._set(slot.offset, self._recorder.value(probe, slot.type))
        if not isinstance(slot.type, ATOMIC):
            self._guards[slot.offset] = local.state_offset
        if not self._recorder.keeps_state(probe, action):
            self._set(local.state_offset, WORD(self._recorder.state_after(local, probe)))

    def _drop_kept(self, local: Local) -> None:
        counted = [slot for slot in local.slots.values() if self._kept.is_counted(slot)]
        if counted:
            with self._copies.only(RESUMED):
                self._kept.store(local.state_offset, LET_GO)
                for slot in counted:
                    self._kept.release(slot)

    def let_go(self, local: Local) -> None:
        builder = self._builder
        state = builder.load(self._cells[local.state_offset])
        self._set(local.state_offset, builder.select(cgutils.is_null(builder, state), state, WORD(LET_GO)))

    def forget(self, local: Local) -> None:
        """Not even whether it is bound is known."""
        self._set(local.state_offset, WORD(NOT_KEPT))

    def refresh(self, slot: Slot, value: llvm.Value) -> None:
        self._set(slot.offset, value)

    def flush(self, offsets: Iterable[int]) -> None:
        """A value goes before its state, so that a thread may be caught anywhere."""
        builder, memory = self._builder, self._recorder.memory
        values = sorted(set(offsets) - self._states)
        guards = {self._guards[offset] for offset in values if offset in self._guards}
        for offset in sorted(guards):
            memory.publish(offset, WORD(CHANGING))
        for offset in (*values, *sorted(self._states.intersection(offsets) | guards)):
            memory.publish(offset, builder.load(self._cells[offset]))

    def reload(self) -> None:
        """Begin with a record that another copy has made."""
        for offset, cell in self._cells.items():
            self._builder.store(self._builder.load(self._recorder.memory.pointer(offset, cell.type.pointee)), cell)
