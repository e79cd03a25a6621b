"""The ways by which a call leaves one copy and enters another."""

from __future__ import annotations

from typing import Any, NamedTuple

from llvmlite import ir as llvm
from numba.core import cgutils

from .. import machine
from ..machine import WORD
from ..record import COOKIE, LIVE
from ..recorder import Recorder
from . import handover
from .copies import FAST, MARKED, POLLING, RESUMED, Copies
from .graph import Kind
from .names import RAISED, SWITCH, Names
from .plan import Crossing
from .shadow import Shadow
from .transfer import CROSSING, STATUS, Transfer


class Given(NamedTuple):
    """The arguments of the marked and the resumed copy. The fast copy has only the area, which is its own."""

    record: machine.Memory
    area: machine.Memory
    kept: machine.Memory


class Crossings:
    def __init__(self, recorder: Recorder, copies: Copies, names: Names, transfer: Transfer, given: Given) -> None:
        self._builder = builder = recorder.builder
        self._recorder = recorder
        self._copies = copies
        self._names = names
        self._transfer = transfer
        self._given = given
        self._savings: dict[int, llvm.Block] = {}
        # The loop, if any, whose indexes the fast code could not prove. The marked copy stays with it.
        self.refused = cgutils.alloca_once(builder, WORD)
        self._status = cgutils.alloca_once(builder, WORD)
        self._departure = builder.append_basic_block("dap_depart")
        self._depart()

    def _depart(self) -> None:
        builder, memory, given = self._builder, self._recorder.memory, self._given
        function = builder.function
        with self._copies.at(self._departure, FAST):
            memory.publish(COOKIE, WORD(0))
            rest = cgutils.get_or_insert_function(builder.module, handover.signature(function, 2), self._names.handover)
            builder.ret(builder.call(rest, [*function.args[:2], memory.base, given.area.base]))
        with self._copies.at(self._departure, MARKED | RESUMED):
            memory.publish(COOKIE, WORD(0))
            given.record.copy_from(memory, self._recorder.record.size)
            builder.ret(function.function_type.return_type(SWITCH))

    def leave(self, crossing: Crossing | None, status: llvm.Value) -> None:
        """End the block. The record is complete. Without a crossing, the call is raising an exception."""
        builder, area = self._builder, self._given.area
        number = crossing.number if crossing else RAISED
        builder.store(status, self._status)
        if number not in self._savings:
            self._savings[number] = builder.append_basic_block("dap_save")
            with self._copies.at(self._savings[number], POLLING | MARKED):
                self._transfer.save(area, crossing.alive if crossing else frozenset())
                area.store(STATUS, builder.load(self._status))
                area.store(CROSSING, number)
                builder.branch(self._departure)
        builder.branch(self._savings[number])

    def enter(self) -> None:
        """Begin either copy."""
        memory = self._recorder.memory
        memory.copy_from(self._given.record, self._recorder.record.size)
        machine.barrier(self._builder, memory.base)
        self._transfer.restore(self._given.area)

    def enter_marked(self, crossings: list[Crossing], exit_status: llvm.PhiInstr) -> None:
        builder, memory, area = self._builder, self._recorder.memory, self._given.area
        memory.publish(COOKIE, WORD(LIVE))
        builder.store(area.load(STATUS), self.refused)
        raising = builder.append_basic_block("dap_raising")
        choice = builder.switch(area.load(CROSSING), raising)
        with self._copies.at(raising, MARKED):
            exit_status.add_incoming(builder.trunc(area.load(STATUS), exit_status.type), raising)
            builder.branch(exit_status.parent)
        for crossing in crossings:
            with self._copies.at(self._case(choice, crossing), MARKED):
                first = crossing.steps[0]
                record, site = self._recorder.record, first.place
                for scope, _ in reversed(first.calls[1:]):
                    site = record.caller_of(site)
                    memory.store(record.calls[scope].caller_offset, site)
                builder.branch(first.onward)

    def enter_resumed(self, crossings: list[Crossing], shadow: Shadow) -> None:
        builder, area = self._builder, self._given.area
        self._recorder.memory.publish(COOKIE, WORD(self._names.cookie))
        shadow.reload()
        nowhere = builder.append_basic_block()
        choice = builder.switch(area.load(CROSSING), nowhere)
        with self._copies.at(nowhere, RESUMED):
            builder.unreachable()
        for crossing in crossings:
            if crossing.steps[0].kind == Kind.GATE:
                choice.add_case(crossing.number, crossing.steps[0].block)

    def _case(self, choice: Any, crossing: Crossing) -> llvm.Block:
        block = self._builder.append_basic_block("dap_enter")
        choice.add_case(crossing.number, block)
        return block
