"""Follows the lowering of one function, and then makes its copies."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, codegen, ir, types
from numba.core.unsafe import eh

from .. import exceptions, machine
from ..hooks import Original, around
from ..machine import BYTE_POINTER, WORD
from ..probes import Lend, Line, Probe, Store
from ..recorder import Recorder
from . import borrowing, handover, linking, loops, quiet, stack
from .copies import EVERY, FAST, MARKED, POLLING, QUIET, RESUMED, Copies, Gap
from .crossings import Crossings, Given
from .effects import Effect, is_scalar
from .graph import Graph, operation_of
from .holding import Holding
from .junctions import Junctions, is_success
from .names import Names
from .plan import Plan
from .printing import Printer
from .proofs import Proof
from .shadow import Shadow
from .steps import Step, steps_of
from .transfer import Transfer

_Lowering = Callable[[ir.Stmt], None]


def is_possible(lower: Any) -> bool:
    """A generator's state, and that of a try, are not ours to move."""
    values = (s.value for block in lower.blocks.values() for s in block.find_insts(ir.Assign))
    has_try = any(isinstance(value, ir.Global) and value.value is eh.mark_try_block for value in values)
    return isinstance(lower.library, codegen.JITCodeLibrary) and lower.generator_info is None and not has_try


class Split:
    def __init__(self, lower: Any, graph: Graph, recorder: Recorder, copies: Copies) -> None:
        """Begin in the function's entry block."""
        self.builder = lower.builder
        self._lower = lower
        self._graph = graph
        self._recorder = recorder
        self._names = Names(recorder.record.identity)
        recorder.record.fast = {"cookie": self._names.cookie}  # a parallel loop's workers need this much
        self.copies = copies
        self._steps = steps_of(graph, recorder.record)
        self._proofs = {loop: Proof(graph, loop) for loop in graph.loops if loop.is_flat}
        for proof in self._proofs.values():
            for key in proof.covered:
                self._steps[key].is_proven = True
        self._holding = Holding(lower.context, graph, recorder.record)
        self._transfer = Transfer(lower, graph, list(recorder.positions.values()))
        self._loops = loops.Loops(lower, graph, self._proofs, self._transfer)
        self._given_record, self._kept = (self._argument(name) for name in ("dap_given", "dap_kept"))
        self._shadow = Shadow(lower, recorder, self.copies, self._kept)
        self._doubts = {loop: loops.doubts(graph, recorder, self._steps, loop) for loop in self._proofs}
        recorder.unsteady = {d.local.state_offset for doubts in self._doubts.values() for d in doubts if not d.homes}
        self._quiet_callees: list[linking.Quiet | None] = []
        self._may_be_quiet = quiet.is_conceivable(lower, graph, self._steps)
        self._is_urgent = False
        # The copies that check the indexes of the statement which is being lowered.
        self.checking = EVERY
        self._openers = {id(block.body[0]) for block in graph.blocks.values()}
        for step in self._steps.values():  # a value that crosses a junction must have a home in memory
            if step.kind:
                lower._singly_assigned_vars -= step.alive

    def _argument(self, name: str) -> machine.Memory:
        return machine.Memory(
            self._lower.context, self.builder, llvm.Argument(self.builder.function, BYTE_POINTER, name)
        )

    def lower(self, lower_statement: _Lowering, statement: ir.Stmt) -> None:
        if self.copies.step is not None:  # it is inside a parallel loop's own statement
            self._lower_inner(statement, lower_statement)
            return
        step = self.copies.step = self._steps[id(statement)]
        record, libraries = self._recorder.record, self._lower.library._linking_libraries
        sites, linked = record.next_site, len(libraries)
        if step.kind or id(statement) in self._openers:
            self.copies.stretch = id(statement)
        step.is_urgent, self._is_urgent = self._is_urgent, False
        self._release(step)
        self._shadow.changes = step.writes
        if step.kind:
            self._make_room(step)
        else:
            step.gap = self.copies.gap()
            self._quiet_callees = []
            self._lower_shared(statement, lower_statement)
            step.callees.update(*map(linking.users_functions, libraries[linked:]))
            self._judge_calls(step)
        step.sites = range(sites, record.next_site)
        self.copies.step = None

    def _release(self, step: Step) -> None:
        self._shadow.changes = step.releases
        with self.copies.only(POLLING):
            for variable in sorted(self._holding.released.get(id(step.statement), ())):
                self._shadow.let_go(self._recorder.record.calls[variable.scope].locals[variable])
                step.loses_local = True

    def _make_room(self, step: Step) -> None:
        builder = self.builder
        step.block, step.onward = builder.append_basic_block("dap_junction"), builder.append_basic_block()
        builder.branch(step.block)
        builder.position_at_end(step.block)
        step.gap = self.copies.gap()
        builder.position_at_end(step.onward)

    def _lower_shared(self, statement: ir.Stmt, lower_statement: _Lowering) -> None:
        recorder, action = self._recorder, statement.action if isinstance(statement, Probe) else None
        if not isinstance(statement, Probe):
            blocks = len(self.builder.function.blocks)
            with self._checks():
                lower_statement(statement)
            self._transfer.after(statement)
            if operation_of(statement) == "iternext":
                loops.deny_overflow(self._lower, statement, blocks)
        elif isinstance(action, Lend):
            recorder.emit(statement)
        else:
            with self.copies.only(MARKED):
                recorder.emit(statement)
            with self.copies.only(POLLING):
                self._shadow.emit(statement)
                if isinstance(action, Line):
                    recorder.note_position(action)
            self._is_urgent = (
                isinstance(action, Store) and not action.is_argument and self._holding.refers(statement.var)
            )
        if not self.builder.block.is_terminated:
            with self.copies.only(MARKED):
                recorder.after(statement)

    @contextlib.contextmanager
    def _checks(self) -> Iterator[None]:
        """A quiet copy checks even if the others do not, so that a crash happens where there is a record."""
        step, context = self.copies.step, self._lower.context
        is_checked = context.enable_boundscheck
        if step.is_proven:
            self.checking = MARKED
        elif not is_checked and self._may_be_quiet and quiet.indexes_array(self._graph, step):
            self.checking, context.enable_boundscheck = QUIET, True
            self._may_be_quiet = context.enable_boundscheck  # NUMBA_BOUNDSCHECK has the last word
        try:
            yield
        finally:
            self.checking, context.enable_boundscheck = EVERY, is_checked

    def _lower_inner(self, statement: ir.Stmt, lower_statement: _Lowering) -> None:
        """The workers read the record, so it hears of each change at once."""
        self._shadow.changes = set()
        self._lower_shared(statement, lower_statement)
        if self._shadow.changes:
            with self.copies.only(POLLING):
                self._shadow.flush(self._shadow.changes)

    def note_call(self, callee: Any, built: linking.Built | None) -> None:
        step = self.copies.step
        step.calls_compiled = True
        step.calls_unknown |= not isinstance(callee, llvm.Function)
        self._quiet_callees.append(built.quiet if built else None)
        if callee is self.builder.function:
            step.callees.add(self._names.identity)

    def _judge_calls(self, step: Step) -> None:
        statement, typeof = step.statement, self._lower.typeof
        if step.effect == Effect.OPAQUE and isinstance(statement, ir.Assign):
            operands = [typeof(var.name) for var in statement.list_vars()]
            step.calls_unknown |= any(isinstance(typ, types.FunctionType) for typ in operands)
            if any(isinstance(typ, types.RecursiveCall) for typ in operands):
                stack.make_room()
        if not step.callees and not step.calls_unknown:
            return
        callee = self._quiet_callees[0] if len(self._quiet_callees) == 1 else None
        step.may_last = any(other and other.conduct.has_loop for other in self._quiet_callees)
        is_plain_call = isinstance(statement, ir.Assign) and is_scalar(typeof(statement.target.name))
        step.effect = callee.conduct.effect if callee and is_plain_call and not step.calls_unknown else Effect.OPAQUE

    def finish(self) -> None:
        builder, recorder, copies, names = self.builder, self._recorder, self.copies, self._names
        returns, copies.stretch = recorder.take_returns(), None
        failing = {ret.dap_step for ret in returns if not is_success(ret)}
        conduct = quiet.conduct(self._lower, self._graph, self._steps, failing) if self._may_be_quiet else None
        borrowing.borrow(self._graph, self._steps)
        plan = self._make_plan()
        self._transfer.lay_out(frozenset().union(*(crossing.alive for crossing in plan.crossings)))
        shown = (typ for local in recorder.record.all_locals() for typ in local.slots)
        outlives_frames = self._transfer.outlives_frames and all(map(self._transfer.is_self_contained, shown))
        resumes = bool(self._graph.loops) and outlives_frames
        given = Given(self._given_record, self._make_area(), self._kept)
        ways = Crossings(recorder, copies, names, self._transfer, given)
        junctions = Junctions(recorder, copies, names, plan, self._shadow, self._loops, ways)
        exit_block = builder.append_basic_block("dap_exit")
        with copies.at(exit_block, MARKED):
            status = recorder.emit_exit(lambda status: exceptions.end(recorder, status))
        junctions.end_returns(returns, status)
        crossing_of = {step: crossing for crossing in plan.crossings for step in crossing.steps}
        for step in self._steps.values():
            copies.step = step
            junctions.keep_record(step)
            if step.kind:
                junctions.emit(step, crossing_of.get(step), resumes)
            if step.kind and conduct is not None:
                junctions.emit_quiet(step)
        copies.step = None
        with copies.at(copies.dispatch, MARKED | RESUMED):
            ways.enter()
        with copies.at(copies.dispatch, MARKED):
            ways.enter_marked(plan.crossings, status)
        if resumes:
            with copies.at(copies.dispatch, RESUMED):
                ways.enter_resumed(plan.crossings, self._shadow)
        self._deliver(plan, given, resumes, conduct)

    def _make_plan(self) -> Plan:
        plan = Plan(self._graph, self._steps, self._proofs)
        record = self._recorder.record
        for loop in plan.bare:
            exit = plan.exit_of(loop)
            self._shadow.changes = exit.writes
            with self.copies.filling(Gap(exit.block, 0), POLLING):
                loops.settle(self._lower, self._shadow, self._doubts[loop])
            plan.first_of(loop.head).loses_local |= any(not doubt.homes for doubt in self._doubts[loop])
            places = [step.place for step in (plan.exit_of(loop), *plan.inside[loop]) if step.place]
            own, stale = places[0] if places else 0, sorted(plan.left_by(loop))
            plan.bare[loop] = record.site("loop", caller=own, places=sorted(set(places)), stale=stale)
        return plan

    def _make_area(self) -> machine.Memory:
        with self.builder.goto_entry_block():
            words = self.builder.alloca(llvm.ArrayType(WORD, self._transfer.size // 8))
        with self.copies.filling(self.copies.beginning, FAST):
            base = self.builder.bitcast(words, BYTE_POINTER)
        return machine.Memory(
            self._lower.context,
            self.builder,
            base,
            lambda: self.copies.filling(self.copies.beginning, POLLING | MARKED),
        )

    def _deliver(self, plan: Plan, given: Given, resumes: bool, conduct: quiet.Conduct | None) -> None:
        lower, record, names = self._lower, self._recorder.record, self._names
        record.fast |= {"origin": record.origin, "polls": plan.describe(), "freesEarly": plan.frees_early()}
        record.fast["quietReads"] = conduct is not None and conduct.effect >= Effect.READ
        rest = lower.library.create_ir_module(names.handover)
        names.define_flags(rest, len(record.fast["polls"]))
        handover.define(lower.context, rest, names, lower.function, record, resumes)
        made = FAST | MARKED | (RESUMED if resumes else 0) | (0 if conduct is None else QUIET)
        printer = Printer(self._recorder, self.copies, names, given, self.copies.beginning, made)
        lower.module.dap_parts = linking.Parts(lower.function, names, printer.definition, rest, conduct)


@around(cgutils, "do_boundscheck")
def _check_bounds(original: Original, context: Any, builder: Any, *args: Any, **kwargs: Any) -> None:
    """The fast code has no need of a check that was made before the loop."""
    split = split_of(builder)
    with split.copies.only(split.checking) if split and split.checking != EVERY else contextlib.nullcontext():
        original(context, builder, *args, **kwargs)


def split_of(builder: llvm.IRBuilder) -> Split | None:
    return getattr(builder, "dap_split", None)
