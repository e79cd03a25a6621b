"""What the fast code does before a flat loop, and after a bare one."""

from __future__ import annotations

from typing import Any, NamedTuple

from llvmlite import ir as llvm
from numba.core import cgutils, ir, types

from .. import flow
from ..machine import WORD
from ..probes import Probe, Store
from ..record import Local
from ..recorder import Recorder
from .graph import Graph, Loop
from .proofs import Proof
from .shadow import Shadow
from .steps import Step
from .terms import Values
from .transfer import Transfer

# So many turns of a bare loop take less than a tenth of a second, and a call that gives up wastes a few microseconds.
_CHUNK = 1 << 24
_MOST_QUIET_TURNS = 1 << 10
# The labels of one turn's first and last block.
_START, _END = -2, -1


class Loops:
    def __init__(self, lower: Any, graph: Graph, proofs: dict[Loop, Proof], transfer: Transfer) -> None:
        self._lower = lower
        self._builder = lower.builder
        self._graph = graph
        self._proofs = proofs
        self._transfer = transfer
        self._postponed: dict[Loop, llvm.Value] = {}

    def is_proven(self, loop: Loop) -> llvm.Value:
        return self._proofs[loop].emit(self._lower) if loop in self._proofs else cgutils.true_bit

    def is_brief(self, loop: Loop) -> llvm.Value:
        turns = Values(self._lower).of(("turns_left", ("variable", self._graph.iterator_of(loop))))
        return self._builder.icmp_signed("<=", turns, WORD(_MOST_QUIET_TURNS))

    def _rest(self, loop: Loop, typ: llvm.Type) -> llvm.Value:
        if loop not in self._postponed:
            self._postponed[loop] = cgutils.alloca_once(self._builder, typ)
        return self._postponed[loop]

    def postpone_rest(self, loop: Loop) -> None:
        builder, count = self._builder, self._transfer.range_counters(loop)[1]
        left = builder.load(count)
        now = builder.select(builder.icmp_signed(">", left, left.type(_CHUNK)), left.type(_CHUNK), left)
        builder.store(now, count)
        builder.store(builder.sub(left, now), self._rest(loop, left.type))

    def take_up_rest(self, loop: Loop, gate: llvm.Block) -> None:
        builder, count = self._builder, self._transfer.range_counters(loop)[1]
        rest = builder.load(self._rest(loop, count.type.pointee))
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, rest)):
            builder.store(rest, count)
            builder.branch(gate)


def deny_overflow(lower: Any, iternext: ir.Assign, since: int, loop: Loop | None) -> None:
    """A range's counter stays within its bounds, so an index from it needs no wrapping round.

    In a plain build LLVM works that out, but our tests before a loop can put it off the scent.
    since is how many blocks the function had before the statement.
    """
    typ = lower.typeof(iternext.value.value.name)
    if not isinstance(typ, types.RangeIteratorType) or not typ.yield_type.signed:
        return
    _, stop, step = loop and loop.bounds or (None, None, None)
    counts_down_to_zero = stop is not None and step is not None and stop >= -1 and step < 0
    builder = lower.builder
    for advance in [i for block in lower.function.blocks[since:] for i in block.instructions if i.opname == "add"]:
        advance.flags.append("nsw")
        if counts_down_to_zero:
            with builder.goto_block(advance.parent):
                builder.assume(builder.icmp_signed(">=", advance.operands[0], advance.type(0)))


class Doubt(NamedTuple):
    """A local that only some turns of a loop assign, with those of Numba's variables that have it afterwards."""

    local: Local
    homes: list[str]


def doubts(graph: Graph, recorder: Recorder, steps: dict[int, Step], loop: Loop) -> list[Doubt]:
    if loop.source is None:  # it may be left in the middle of a turn
        return []

    def assigned(statement: ir.Stmt) -> frozenset[int]:
        is_store = isinstance(statement, Probe) and isinstance(statement.action, Store)
        found = recorder.record.locals_for(statement.action.variable) if is_store else ()
        return frozenset(local.state_offset for local in found)

    def assigned_after(statement: ir.Stmt, known: frozenset[int]) -> frozenset[int]:
        return known | assigned(statement)

    turn = _one_turn(graph, loop)
    always = flow.certain_before(turn, assigned_after)
    sometimes = frozenset().union(*map(assigned, graph.statements(loop))) - always[id(turn[_END].terminator)]
    alive = sorted(steps[id(graph.blocks[loop.head].body[0])].alive)
    return [
        Doubt(local, [name for name in alive if recorder.homes.locals.get(name) is local])
        for local in recorder.record.all_locals()
        if local.state_offset in sometimes and not any(map(recorder.memory.is_counted, local.slots.values()))
    ]


def _one_turn(graph: Graph, loop: Loop) -> dict[int, ir.Block]:
    """Give the blocks of a loop, with no way out. The ways back lead to an end. A short loop is never skipped."""
    scope, loc = graph.blocks[loop.head].scope, graph.blocks[loop.head].loc
    nothing = ir.Var(scope, "", loc)
    turn = {_END: ir.Block(scope, loc)}
    turn[_END].body = [ir.Return(nothing, loc)]
    shorts = {head: inner for head, inner in graph.heads.items() if head in loop.body and inner is not loop}

    def onward(label: int, target: int) -> int:
        if target in shorts and label in shorts[target].body:
            exits = map(graph.past_junctions, graph.blocks[target].terminator.get_targets())
            return onward(target, next(exit for exit in exits if exit not in shorts[target].body))
        return _END if target == loop.head else target

    for label in loop.body:
        within = shorts[label].body if label in shorts else loop.body
        targets = map(graph.past_junctions, graph.blocks[label].terminator.get_targets())
        ways = [onward(label, target) for target in targets if target in within]
        block = turn[_START if label == loop.head else label] = ir.Block(scope, loc)
        block.body = [*graph.blocks[label].body[:-1], ir.Branch(nothing, ways[0], ways[-1], loc)]
    return turn


def settle(lower: Any, shadow: Shadow, doubtful: list[Doubt]) -> None:
    """A shadow that only some turns assign would keep a loop from being vectorised. So it gets its value anew."""
    for local, homes in doubtful:
        if not homes:
            shadow.forget(local)
        elif len(homes) == 1 and list(local.slots) == [lower.typeof(homes[0])]:
            shadow.refresh(local.slots[lower.typeof(homes[0])], lower.loadvar(homes[0]))
