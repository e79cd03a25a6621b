"""Makes a function's copies, once all its statements have been lowered."""

from __future__ import annotations

from typing import Any

from llvmlite import ir as llvm

from .. import exceptions, interrupt_points, machine
from ..machine import BYTE_POINTER, WORD
from ..recorder import Recorder
from . import borrowing, handover, linking, loops, quiet
from .copies import FAST, MARKED, POLLING, QUIET, RESUMED, Copies, Gap
from .crossings import Crossings, Given
from .effects import Effect
from .graph import Graph
from .junctions import Junctions, is_success
from .names import Names
from .plan import Plan
from .printing import Printer
from .proofs import Proof
from .shadow import Shadow
from .steps import steps_of
from .transfer import Transfer


class Draft:
    """What must be settled before a function is lowered, and is used afterwards."""

    def __init__(self, lower: Any, graph: Graph, recorder: Recorder, copies: Copies) -> None:
        self.lower = lower
        self.graph = graph
        self.recorder = recorder
        self.copies = copies
        self.names = Names(recorder.record.identity)
        recorder.record.fast = {"cookie": self.names.cookie}  # a parallel loop's workers need this much
        self.steps = steps_of(graph, recorder.record)
        self.transfer = Transfer(lower, graph, list(recorder.positions.values()))
        flat = (loop for loop in graph.loops if loop.is_flat)
        self.proofs = {loop: Proof(graph, loop, self.transfer.has_private_iterator(loop)) for loop in flat}
        for proof in self.proofs.values():
            for key in proof.covered:
                self.steps[key].is_proven = True
        self.given_record = self._argument("dap_given")
        self.kept = self._argument("dap_kept")
        self.shadow = Shadow(lower, recorder, copies, self.kept)
        self.doubts = {loop: loops.doubts(graph, recorder, self.steps, loop) for loop in self.proofs}
        recorder.unsteady = {d.local.state_offset for doubts in self.doubts.values() for d in doubts if not d.homes}

    def _argument(self, name: str) -> machine.Memory:
        builder = self.lower.builder
        return machine.Memory(self.lower.context, builder, llvm.Argument(builder.function, BYTE_POINTER, name))


def complete(draft: Draft, may_be_quiet: bool) -> None:
    recorder, transfer = draft.recorder, draft.transfer
    draft.copies.stretch = None
    returns = recorder.take_returns()
    failing = {ret.dap_step for ret in returns if not is_success(ret) and not interrupt_points.is_way_out(ret)}
    conduct = quiet.conduct(draft.lower, draft.graph, draft.steps, failing) if may_be_quiet else None
    borrowing.borrow(draft.graph, draft.steps)
    plan = _make_plan(draft)
    transfer.lay_out(frozenset().union(*(crossing.alive for crossing in plan.crossings)))
    shown = (typ for local in recorder.record.all_locals() for typ in local.slots)
    resumes = draft.graph.loops and transfer.outlives_frames and all(map(transfer.is_self_contained, shown))
    made = FAST | MARKED | (RESUMED if resumes else 0) | (QUIET if conduct else 0)
    given = Given(draft.given_record, _make_area(draft), draft.kept)
    _emit(draft, plan, given, returns, made)
    _deliver(draft, plan, given, made, conduct)


def _make_plan(draft: Draft) -> Plan:
    """Each bare loop gets its site."""
    plan = Plan(draft.graph, draft.steps, draft.proofs)
    for loop in plan.bare:
        exit = plan.exit_of(loop)
        draft.shadow.changes = exit.writes
        with draft.copies.filling(Gap(exit.block, 0), POLLING):
            loops.settle(draft.lower, draft.shadow, draft.doubts[loop])
        plan.first_of(loop.head).loses_local |= any(not doubt.homes for doubt in draft.doubts[loop])
        places = [step.place for step in (exit, *plan.inside[loop]) if step.place]
        own, stale = places[0] if places else 0, sorted(plan.left_by(loop))
        plan.bare[loop] = draft.recorder.record.site("loop", caller=own, places=sorted(set(places)), stale=stale)
    return plan


def _make_area(draft: Draft) -> machine.Memory:
    builder, copies = draft.lower.builder, draft.copies
    with builder.goto_entry_block():
        words = builder.alloca(llvm.ArrayType(WORD, draft.transfer.size // 8))
    with copies.filling(copies.beginning, FAST):  # the other copies have an argument of the same name
        base = builder.bitcast(words, BYTE_POINTER)
    return machine.Memory(
        draft.lower.context, builder, base, lambda: copies.filling(copies.beginning, POLLING | MARKED)
    )


def _emit(draft: Draft, plan: Plan, given: Given, returns: list[llvm.Ret], made: int) -> None:
    recorder, copies = draft.recorder, draft.copies
    ways = Crossings(recorder, copies, draft.names, draft.transfer, given)
    tests = loops.Loops(draft.lower, draft.graph, draft.proofs, draft.transfer)
    junctions = Junctions(recorder, copies, draft.names, plan, draft.shadow, tests, ways)
    with copies.at(recorder.builder.append_basic_block("dap_exit"), MARKED):
        status = recorder.emit_exit(lambda status: exceptions.end(recorder, status))
    junctions.end_returns(returns, status)
    crossing_of = {step: crossing for crossing in plan.crossings for step in crossing.steps}
    for step in draft.steps.values():
        copies.step = step
        junctions.keep_record(step)
        if step.kind:
            junctions.emit(step, crossing_of.get(step), resumes=bool(made & RESUMED))
        if step.kind and made & QUIET:
            junctions.emit_quiet(step)
    copies.step = None
    with copies.at(copies.dispatch, MARKED | RESUMED):
        ways.enter()
    with copies.at(copies.dispatch, MARKED):
        ways.enter_marked(plan.crossings, status)
    if made & RESUMED:
        with copies.at(copies.dispatch, RESUMED):
            ways.enter_resumed(plan.crossings, draft.shadow)


def _deliver(draft: Draft, plan: Plan, given: Given, made: int, conduct: quiet.Conduct | None) -> None:
    """The copies are printed when the module goes to its library: see linking.py."""
    lower, record, names = draft.lower, draft.recorder.record, draft.names
    record.fast |= {
        "origin": record.origin,
        "polls": plan.describe(),
        "freesEarly": plan.frees_early(),
        "quietReads": conduct is not None and conduct.effect >= Effect.READ,
    }
    rest = lower.library.create_ir_module(names.handover)
    names.define_flags(rest, len(record.fast["polls"]))
    handover.define(lower.context, rest, names, lower.function, record, resumes=bool(made & RESUMED))
    printer = Printer(draft.recorder, draft.copies, names, given, draft.copies.beginning, made)
    lower.module.dap_parts = linking.Parts(lower.function, names, printer.definition, rest, conduct)
