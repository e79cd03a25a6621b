"""Works out where CPython would report line events.

It does so before an instruction whose line differs from that of the one last run, and after any
backward jump. Within a block that is plain to see. At a block's start it depends on the way in.
"""

from __future__ import annotations

from dataclasses import replace

from numba.core import ir

from .probes import Line, Probe


class LineEvents:
    def __init__(self, scope: int) -> None:
        self._scope = scope
        # The line of the last instruction seen in each block; 0 if it has none.
        self._last: dict[int, int] = {}
        self._openings: dict[int, Probe] = {}

    def before(self, label: int, offset: int, line: int, loc: ir.Loc) -> Probe | None:
        """Give the probe, if any, to put before a block's next instruction."""
        previous = self._last.get(label)
        self._last[label] = line
        if not line or line == previous:
            return None
        probe = Probe(Line(self._scope, line, offset), loc.with_lineno(line))
        if previous is None:
            self._openings[label] = probe
        return probe

    def settle(self, bodies: dict[int, list[ir.Stmt]]) -> None:
        """Decide each block's opening event, now that the blocks are complete."""
        self._mark_first(bodies)
        sources: dict[int, list[int]] = {label: [] for label in bodies}
        for label, body in bodies.items():
            for target in body[-1].get_targets():
                sources[target].append(label)
        for label, probe in self._openings.items():
            action = probe.action
            assert isinstance(action, Line)
            outcomes = {self._fires(source, label, action.line) for source in sources[label]}
            if outcomes == {False}:
                bodies[label] = [s for s in bodies[label] if s is not probe]
            elif outcomes - {True}:
                probe.action = replace(action, conditional=True)

    def _fires(self, source: int, target: int, line: int) -> bool | None:
        if source >= target:
            return True
        return self._last[source] != line if source in self._last else None

    def _mark_first(self, bodies: dict[int, list[ir.Stmt]]) -> None:
        """Keep the first event in the entry block, where no loop can repeat it."""
        entry = min(bodies)
        events = (
            (label, s, s.action)
            for label in sorted(bodies)
            for s in bodies[label]
            if isinstance(s, Probe) and isinstance(s.action, Line)
        )
        for label, probe, action in events:
            if label == entry:
                probe.action = replace(action, first=True)
            else:
                bodies[entry].insert(-1, Probe(replace(action, offset=0, first=True), probe.loc))
                self._last[entry] = action.line
            return
