"""Follows the lowering of one function, statement by statement, and notes what each one does."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, codegen, ir, types
from numba.core.unsafe import eh
from numba.cpython import listobj

from ..hooks import Original, around
from ..probes import Lend, Line, Probe, Store
from ..recorder import Recorder
from . import completion, linking, loops, quiet, stack
from .copies import EVERY, MARKED, POLLING, QUIET, Copies
from .effects import Effect, is_scalar
from .graph import Graph, operation_of
from .holding import Holding
from .steps import Step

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
        self.copies = copies
        self._lower = lower
        self._graph = graph
        self._recorder = recorder
        self._draft = draft = completion.Draft(lower, graph, recorder, copies)
        self._steps = draft.steps
        self._shadow = draft.shadow
        self._holding = Holding(lower.context, graph, recorder.record)
        self._quiet_callees: list[linking.Quiet | None] = []
        self._may_be_quiet = quiet.is_conceivable(lower, graph, self._steps)
        self._is_urgent = False
        # The copies that check the indexes of the statement which is being lowered.
        self.checking = EVERY
        self._openers = {id(block.body[0]) for block in graph.blocks.values()}
        for step in self._steps.values():  # a value that crosses a junction must have a home in memory
            if step.kind:
                lower._singly_assigned_vars -= step.alive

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
        recorder = self._recorder
        action = statement.action if isinstance(statement, Probe) else None
        if not isinstance(statement, Probe):
            blocks = len(self.builder.function.blocks)
            with self._checks():
                lower_statement(statement)
            self._draft.transfer.after(statement)
            if operation_of(statement) == "iternext":
                loop = self._graph.heads.get(self._graph.labels.get(id(statement), -1))
                loops.deny_overflow(self._lower, statement, blocks, loop)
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
            step.callees.add(self._recorder.record.identity)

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
        completion.complete(self._draft, self._may_be_quiet)


@around(cgutils, "do_boundscheck")
def _check_bounds(original: Original, context: Any, builder: Any, *args: Any, **kwargs: Any) -> None:
    with _where_unproven(builder):
        original(context, builder, *args, **kwargs)


@around(listobj._ListPayloadMixin, "guard_index")
def _check_list_index(original: Original, instance: Any, *args: Any, **kwargs: Any) -> None:
    with _where_unproven(instance._builder):
        original(instance, *args, **kwargs)


def _where_unproven(builder: llvm.IRBuilder) -> contextlib.AbstractContextManager[None]:
    """The fast code has no need of a check that was made before the loop."""
    split = split_of(builder)
    return split.copies.only(split.checking) if split and split.checking != EVERY else contextlib.nullcontext()


def split_of(builder: llvm.IRBuilder) -> Split | None:
    return getattr(builder, "dap_split", None)
