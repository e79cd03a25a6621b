"""Emits what the plan has decided: the polls, the tests before loops, the writes to the record, and the returns."""

from __future__ import annotations

from collections import defaultdict

from llvmlite import ir as llvm
from numba.core import callconv, cgutils

from .. import interrupt_points, machine
from ..machine import WORD
from ..record import COOKIE, SITE
from ..recorder import Recorder
from .copies import EVERY, MARKED, POLLING, QUIET, Copies
from .crossings import Crossings
from .graph import Kind, Loop
from .loops import Loops
from .names import GAVE_UP, RAISED, Names
from .plan import Crossing, Plan
from .shadow import Shadow
from .steps import Step

_SUCCESSES = (callconv.RETCODE_OK.constant, callconv.RETCODE_NONE.constant)


def is_success(ret: llvm.Ret) -> bool:
    return isinstance(ret.return_value, llvm.Constant) and ret.return_value.constant in _SUCCESSES


class Junctions:
    def __init__(
        self,
        recorder: Recorder,
        copies: Copies,
        names: Names,
        plan: Plan,
        shadow: Shadow,
        loops: Loops,
        ways: Crossings,
    ) -> None:
        self._builder = recorder.builder
        self._recorder = recorder
        self._memory = recorder.memory
        self._copies = copies
        self._names = names
        self._plan = plan
        self._shadow = shadow
        self._loops = loops
        self._ways = ways
        self._written = plan.written(shadow.unwritten)

    def _behind(self, step: Step) -> frozenset[int]:
        """Give what the record lacks while a step runs."""
        own = step.writes if step.kind else frozenset()
        return frozenset() if self._plan.flushes(step) else self._written[step].changed | own

    def _write_record(self, offsets: frozenset[int], site: int) -> None:
        self._shadow.flush(offsets)
        self._memory.publish(SITE, WORD(site))

    def keep_record(self, step: Step) -> None:
        plan, (changed, site) = self._plan, self._written[step]
        if plan.flushes(step) and step.gap:
            if step.kind == Kind.GATE and step.loop:  # it is also reached from another copy, and after a chunk
                changed, site = changed | plan.left_by(step.loop) if plan.is_chunked(step.loop) else changed, None
            with self._copies.filling(step.gap, POLLING):
                self._shadow.flush(changed)
                if site != plan.site(step):
                    self._memory.publish(SITE, WORD(plan.site(step)))
                if step.kind == Kind.ENTRY:
                    self._memory.publish(COOKIE, WORD(self._names.cookie))
        for before, after in step.retries:
            with self._copies.filling(before, POLLING):
                self._write_record(self._behind(step), step.place)
            with self._copies.filling(after, POLLING):
                self._memory.publish(SITE, WORD(plan.site(step)))

    def emit(self, step: Step, crossing: Crossing | None, resumes: bool) -> None:
        """Fill a junction's block. It has a crossing if it polls."""
        with self._copies.at(step.block, POLLING):
            self._poll(step, crossing)
            self._builder.branch(step.onward)
        with self._copies.at(step.block, MARKED):
            if resumes and crossing and step.kind in (Kind.GATE, Kind.TURN):
                self._hand_back(step, crossing)
            self._builder.branch(step.onward)

    def emit_quiet(self, step: Step) -> None:
        builder = self._builder
        with self._copies.at(step.block, QUIET):
            if step.kind == Kind.GATE and step.loop:
                goes_on = builder.and_(self._loops.is_brief(step.loop), self._loops.is_proven(step.loop))
                with cgutils.if_unlikely(builder, builder.not_(goes_on)):
                    builder.ret(callconv.errcode_t(GAVE_UP))
            builder.branch(step.onward)

    def _is_up(self, number: int) -> llvm.Value:
        return cgutils.is_not_null(
            self._builder, machine.load_anew(self._builder, self._names.flag(self._builder, number))
        )

    def _poll(self, step: Step, crossing: Crossing | None) -> None:
        builder, loop = self._builder, step.loop
        if step.kind == Kind.EXIT and loop and self._plan.is_chunked(loop):
            self._loops.take_up_rest(loop, self._plan.gate_of(loop).block)
        if crossing is None or step.kind == Kind.TURN and loop in self._plan.bare:
            return
        leaves, refused = self._is_up(crossing.number), WORD(0)
        if step.kind == Kind.GATE and loop:
            refused = builder.select(leaves, refused, WORD(crossing.number))
            leaves = builder.or_(leaves, builder.not_(self._loops.is_proven(loop)))
        with machine.if_rarely(builder, leaves):
            self._write_record(self._behind(step), step.place)
            self._ways.leave(crossing, refused)
        if step.kind == Kind.GATE and loop and self._plan.is_chunked(loop):
            self._loops.postpone_rest(loop)

    def _hand_back(self, step: Step, crossing: Crossing) -> None:
        builder, refused = self._builder, self._ways.refused
        if step.kind == Kind.GATE:
            builder.store(WORD(0), refused)
        with cgutils.if_unlikely(builder, builder.not_(self._is_up(crossing.number))):
            with builder.if_then(builder.icmp_signed("!=", builder.load(refused), WORD(crossing.number))):
                self._recorder.reloader.catch_up(step.statement)
                self._ways.leave(crossing, WORD(0))

    def end_returns(self, returns: list[llvm.Ret], exit_status: llvm.PhiInstr) -> None:
        """Replace Numba's returns. An exception that is to be shown goes on to the marked copy's exit."""
        builder = self._builder
        failures: dict[Loop | None, list[llvm.Ret]] = defaultdict(list)
        for ret in returns:
            block, status = ret.parent, ret.return_value
            succeeds = is_success(ret)
            self._copies.step = ret.dap_step
            with self._copies.at(block, MARKED):
                exit_status.add_incoming(status, block)
                builder.branch(exit_status.parent)
            if interrupt_points.is_way_out(ret):  # no other copy comes here
                continue
            with self._copies.at(block, QUIET):
                builder.ret(status if succeeds else status.type(GAVE_UP))
            if not succeeds:
                failures[ret.dap_step.loop].append(ret)
                continue
            with self._copies.at(block, POLLING):
                self._memory.publish(COOKIE, WORD(0))
                builder.ret(status)
        self._copies.step = None
        for alike in failures.values():  # one way out for each loop, so that the others' shadows are not kept for it
            self._fail(alike)

    def _fail(self, returns: list[llvm.Ret]) -> None:
        builder = self._builder
        failure = builder.append_basic_block("dap_fail")
        with self._copies.at(failure, EVERY):
            status, site = builder.phi(callconv.errcode_t), builder.phi(WORD)
            with machine.if_rarely(builder, self._is_up(RAISED)):
                self._shadow.flush(frozenset().union(*(self._behind(ret.dap_step) for ret in returns)))
                self._memory.publish(SITE, site)
                self._ways.leave(None, builder.sext(status, WORD))
            self._memory.publish(COOKIE, WORD(0))
            builder.ret(status)
        for ret in returns:
            status.add_incoming(ret.return_value, ret.parent)
            site.add_incoming(WORD(ret.dap_step.place), ret.parent)
            with self._copies.at(ret.parent, POLLING):
                builder.branch(failure)
