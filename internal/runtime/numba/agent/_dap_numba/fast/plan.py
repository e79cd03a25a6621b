"""Decides, once a function has been lowered, where its fast code polls and where it writes its record."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from numba.core import ir

from .. import flow
from ..describe import Description
from .effects import Effect, is_bounded_by_memory
from .graph import Graph, Kind, Loop
from .names import ANYTHING
from .proofs import Proof
from .steps import Step


class Written(NamedTuple):
    """How far the record is behind: the offsets that have changed, and its site if that is certain."""

    changed: frozenset[int]
    site: int | None


class Crossing(NamedTuple):
    """A junction that polls, or all those into and round a loop with a gate first. Its flag has the same number."""

    number: int
    steps: list[Step]
    alive: frozenset[str]


class Plan:
    def __init__(self, graph: Graph, steps: dict[int, Step], proofs: dict[Loop, Proof]) -> None:
        self._graph = graph
        self._steps = steps
        self._proofs = proofs
        # The steps directly inside each loop.
        self.inside: dict[Loop, list[Step]] = defaultdict(list)
        for step in steps.values():
            if step.loop and step.kind not in (Kind.GATE, Kind.EXIT):
                self.inside[step.loop].append(step)
        self._junctions = {(step.kind, step.loop): step for step in reversed(steps.values()) if step.kind}
        self._next: dict[Step, list[Step]] = {}
        for block in graph.blocks.values():
            own = [steps[id(statement)] for statement in block.body]
            self._next.update((step, [following]) for step, following in zip(own, own[1:]))
            self._next[own[-1]] = [self.first_of(target) for target in block.terminator.get_targets()]
        # A bare loop neither polls nor writes the record, so that it can be vectorised. This gives its site.
        self.bare: dict[Loop, int] = {loop: 0 for loop in graph.loops if self._can_be_bare(loop)}
        self._polls = self._choose_polls()
        self.crossings = self._group_polls()

    def first_of(self, label: int) -> Step:
        return self._steps[id(self._graph.blocks[label].body[0])]

    def gate_of(self, loop: Loop) -> Step:
        return self._junctions[Kind.GATE, loop]

    def exit_of(self, loop: Loop) -> Step:
        """Give a flat loop's, which has only one."""
        return self._junctions[Kind.EXIT, loop]

    def _can_be_bare(self, loop: Loop) -> bool:
        """Its end must be near, or a pause would wait for it: a range can be taken in chunks."""
        if not loop.is_flat:
            return False
        is_over_items = loop.source and is_bounded_by_memory(self._graph.typemap[loop.source.target.name])
        if not (loop.bounds or is_over_items or self._proofs[loop].bounds_the_loop):
            return False
        if any(step.effect == Effect.OPAQUE for step in self.inside[loop]):  # a field may have proved to be a property
            return False
        return all(step.effect == Effect.NONE or step.is_proven for step in self.inside[loop])

    def is_chunked(self, loop: Loop) -> bool:
        """A bare loop that no array bounds goes back to its gate now and then, to poll."""
        is_endless = loop.bounds is not None and loop.short_range is None
        return loop in self.bare and is_endless and not self._proofs[loop].bounds_the_loop

    def _choose_polls(self) -> set[Step]:
        def after(statement: ir.Stmt, is_due: bool) -> bool:
            step = self._steps[id(statement)]
            return step.kind is None and (is_due or step.effect == Effect.OPAQUE or step.may_last)

        is_due = flow.forwards(self._graph.blocks, False, after, bool.__or__)
        polls = {s for key, s in self._steps.items() if s.kind is not None and (s.kind != Kind.LINE or is_due[key])}
        idle = [step for step in polls if step.kind == Kind.EXIT and self._is_idle(step, polls)]
        return polls.difference(idle)

    def _group_polls(self) -> list[Crossing]:
        groups: dict[Step | Loop, list[Step]] = defaultdict(list)
        for step in filter(self._polls.__contains__, self._steps.values()):
            groups[step.loop if step.loop and step.kind in (Kind.GATE, Kind.TURN) else step].append(step)
        crossings = []
        for number, steps in enumerate(groups.values(), ANYTHING + 1):
            steps.sort(key=lambda step: step.kind == Kind.TURN)
            crossings.append(Crossing(number, steps, frozenset().union(*(step.alive for step in steps))))
        return crossings

    def _is_idle(self, poll: Step, polls: set[Step]) -> bool:
        """Say whether nothing can be looked at before the next poll."""
        return not any(
            step.sites or step.effect or step.loses_local or step.callees or isinstance(step.statement, ir.Return)
            for step in self._reached([poll], polls)
        )

    def _reached(self, starts: list[Step], polls: set[Step]) -> Iterator[Step]:
        seen, waiting = set(), [following for start in starts for following in self._next[start]]
        while waiting:
            step = waiting.pop()
            if step not in seen and step not in polls:
                seen.add(step)
                waiting += self._next[step]
                yield step

    def describe(self) -> list[Description]:
        """Tell the adapter, for each flag, what can happen between its polls and the next."""
        stretches = [list(self._reached(crossing.steps, self._polls)) for crossing in self.crossings]
        return [{"raises": True}, self._describe(list(self._steps.values())), *map(self._describe, stretches)]

    def frees_early(self) -> bool:
        """Say whether some local's memory is let go while there is still work to do that might use it."""
        releases = [step for step in self._steps.values() if step.releases]
        return any(step.effect == Effect.OPAQUE for step in self._reached(releases, set()))

    def _describe(self, reached: list[Step]) -> Description:
        description: dict[str, Any] = {
            "sites": _joined([step.sites for step in reached]),
            "callees": sorted({callee for step in reached for callee in step.callees}),
            "indirect": any(step.calls_unknown for step in reached),
            "loses": any(step.loses_local for step in reached),
            "raises": any(step.loses_local and step.label in self._graph.doomed for step in reached),
        }
        return {key: value for key, value in description.items() if value}

    def flushes(self, step: Step) -> bool:
        if step.kind in (Kind.ENTRY, Kind.GATE):
            return True
        if step.loop in self.bare and step.kind != Kind.EXIT:
            return False
        if step.kind == Kind.TURN and step.loop:
            accesses = (other for other in self.inside[step.loop] if other.effect >= Effect.READ)
            return not any(self._graph.is_on_every_turn(other.label, step.loop) for other in accesses)
        return step.effect >= Effect.READ or step.is_urgent or bool(step.releases)

    def site(self, step: Step) -> int:
        """Give the site that the record has while a step runs, if it is brought up to date for that."""
        return self.bare[step.loop] if step.loop in self.bare and step.kind != Kind.EXIT else step.place

    def left_by(self, loop: Loop) -> frozenset[int]:
        """Give the offsets that a loop changes without writing them."""
        steps = [*self.inside[loop], self.exit_of(loop)] if loop in self.bare else []
        return frozenset(offset for step in steps for offset in step.releases | step.writes)

    def written(self, unwritten: frozenset[int]) -> dict[Step, Written]:
        """Give the record's state before each step."""
        flushing = {step for step in self._steps.values() if self.flushes(step)}

        def after(statement: ir.Stmt, before: Written) -> Written:
            step = self._steps[id(statement)]
            if step in flushing:
                before = Written(frozenset(), self.site(step))
            elif step.retries and step.loop not in self.bare:
                before = Written(before.changed, None)
            changes = step.writes if step in flushing else step.writes | step.releases
            return Written(before.changed | changes, before.site) if changes else before

        def meet(ours: Written, theirs: Written) -> Written:
            return Written(ours.changed | theirs.changed, ours.site if ours.site == theirs.site else None)

        before = flow.forwards(self._graph.blocks, Written(unwritten, None), after, meet)
        return {s: Written(before[key].changed | s.releases, before[key].site) for key, s in self._steps.items()}


def _joined(ranges: list[range]) -> list[list[int]]:
    joined: list[list[int]] = []
    for part in sorted(filter(None, ranges), key=lambda part: part.start):
        if joined and joined[-1][1] == part.start:
            joined[-1][1] = part.stop
        else:
            joined.append([part.start, part.stop])
    return joined
