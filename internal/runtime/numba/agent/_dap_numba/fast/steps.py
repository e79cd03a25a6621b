"""What is known of each statement: from the IR before it is lowered, and from what its lowering did."""

from __future__ import annotations

from dataclasses import dataclass, field

from llvmlite import ir as llvm
from numba.core import analysis, ir

from .. import flow, scopes
from ..probes import Enter, Leave, Line, Probe
from ..record import Record
from .copies import Gap
from .effects import Effect, effect_of
from .graph import Graph, Junction, Kind, Loop

# The scope and the line of each call in progress, outermost first.
_Calls = tuple[tuple[int, int], ...]


@dataclass(eq=False)
class Step:
    statement: ir.Stmt
    label: int
    loop: Loop | None
    effect: Effect
    calls: _Calls
    # The site that stands for those calls in a record of the fast code, or 0.
    place: int
    # Numba's variables that have been assigned and not yet deleted.
    alive: frozenset[str]

    # Its indexes are tested before its loop.
    is_proven: bool = False

    # Where the record can be brought up to date before it. A junction has a block instead, which leads onward.
    gap: Gap | None = None
    block: llvm.Block | None = None
    onward: llvm.Block | None = None
    # The offsets in the record of what it changes: just before it runs, and as it does.
    releases: set[int] = field(default_factory=set)
    writes: set[int] = field(default_factory=set)
    # The sites that it has in the marked copy.
    sites: range = range(0)
    # The ids of the user's functions that it may lead to.
    callees: set[str] = field(default_factory=set)
    calls_unknown: bool = False
    calls_compiled: bool = False
    # It calls a quiet copy that leaves long work to the fast one.
    may_last: bool = False
    # For each call of a quiet copy, the gaps before and after the call that follows if that gives up.
    retries: list[tuple[Gap, Gap]] = field(default_factory=list)
    # The record must hear of what the step before has stored, at once.
    is_urgent: bool = False
    # A local becomes unavailable here, which it would not in the marked copy.
    loses_local: bool = False
    # Its changes to reference counts are left out.
    is_uncounted: bool = False

    @property
    def kind(self) -> Kind | None:
        return self.statement.kind if isinstance(self.statement, Junction) else None


def steps_of(graph: Graph, record: Record) -> dict[int, Step]:
    """Give them by the ids of their statements, in the order in which those are lowered."""
    no_calls: _Calls = ()
    calls = flow.forwards(graph.blocks, no_calls, _calls_after, lambda first, other: first or other)
    alive = flow.possible_before(graph.blocks, _alive_after)
    places = {no_calls: 0}

    def place(stack: _Calls) -> int:
        if stack not in places:
            scope, line = stack[-1]
            places[stack] = record.site("place", scope, line=line, caller=place(stack[:-1]))
        return places[stack]

    steps = {}
    for statement in graph.statements():
        key, label = id(statement), graph.labels[id(statement)]
        loop = statement.loop if isinstance(statement, Junction) and statement.loop else graph.around.get(label)
        steps[key] = Step(
            statement, label, loop, effect_of(graph, statement), calls[key], place(calls[key]), alive[key]
        )
    return steps


def _calls_after(statement: ir.Stmt, calls: _Calls) -> _Calls:
    action = statement.action if isinstance(statement, Probe) else None
    if not isinstance(action, (Enter, Leave, Line)):
        return calls
    outer = next((calls[:depth] for depth, (scope, _) in enumerate(calls) if scope == action.scope), calls)
    if isinstance(action, Leave):
        return outer or calls  # the function's own last line stands until it returns
    line = action.line if isinstance(action, Line) else scopes.numbered(action.scope).code.co_firstlineno
    return (*outer, (action.scope, line))


def _alive_after(statement: ir.Stmt, alive: frozenset[str]) -> frozenset[str]:
    if isinstance(statement, ir.Assign):
        return alive | {statement.target.name}
    if isinstance(statement, ir.Del):
        return alive - {statement.value}
    if extension := analysis.ir_extension_usedefs.get(type(statement)):
        return alive | extension(statement).defmap
    return alive
