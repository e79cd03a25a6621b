"""What is known at each statement of a function's IR, from the paths that lead to it or from it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from numba.core import ir

_Fact = TypeVar("_Fact")
# Gives the facts on one side of a statement from those on the other.
Transfer = Callable[[ir.Stmt, frozenset[_Fact]], frozenset[_Fact]]


def possible_after(blocks: dict[int, ir.Block], transfer: Transfer[_Fact]) -> dict[int, frozenset[_Fact]]:
    """Work backwards. Give, by the id of each statement, the facts that some path from it brings."""
    after: dict[int, frozenset[_Fact]] = {}
    nothing: frozenset[_Fact] = frozenset()
    entering = dict.fromkeys(blocks, nothing)
    changed = True
    while changed:
        changed = False
        for label in sorted(blocks, reverse=True):
            facts = nothing.union(*(entering[target] for target in blocks[label].terminator.get_targets()))
            for statement in reversed(blocks[label].body):
                after[id(statement)] = facts | after.get(id(statement), facts)
                facts = transfer(statement, facts)
            changed |= facts != entering[label]
            entering[label] = facts
    return after


def certain_before(blocks: dict[int, ir.Block], transfer: Transfer[_Fact]) -> dict[int, frozenset[_Fact]]:
    """Work forwards. Give, by the id of each statement, the facts that every path to it brings."""
    before: dict[int, frozenset[_Fact]] = {}
    entering: dict[int, frozenset[_Fact]] = {min(blocks): frozenset()}
    waiting = {min(blocks)}
    while waiting:
        label = min(waiting)
        waiting.remove(label)
        facts = entering[label]
        for statement in blocks[label].body:
            before[id(statement)] = facts & before.get(id(statement), facts)
            facts = transfer(statement, facts)
        for target in blocks[label].terminator.get_targets():
            if target not in entering or not entering[target] <= facts:
                entering[target] = facts & entering.get(target, facts)
                waiting.add(target)
    return before
