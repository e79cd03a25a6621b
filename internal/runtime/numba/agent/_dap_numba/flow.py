"""What is known at each statement of a function's IR, from the paths that lead to it or from it."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import TypeVar

from numba.core import ir

_Fact = TypeVar("_Fact")
_State = TypeVar("_State")
# Gives the facts on one side of a statement from those on the other.
Transfer = Callable[[ir.Stmt, frozenset[_Fact]], frozenset[_Fact]]
Blocks = Mapping[int, ir.Block]


def in_order(blocks: Blocks) -> list[int]:
    """List the blocks that can be reached, each before those that it leads to, loops aside."""
    entry = min(blocks)
    finished, seen = [], {entry}
    path = [(entry, iter(blocks[entry].terminator.get_targets()))]
    while path:
        label, targets = path[-1]
        target = next((target for target in targets if target not in seen), None)
        if target is None:
            finished.append(label)
            path.pop()
        else:
            seen.add(target)
            path.append((target, iter(blocks[target].terminator.get_targets())))
    return finished[::-1]


def _solve(
    order: list[int],
    entering: dict[int, _State],
    onward: Callable[[int], list[int]],
    through: Callable[[int, _State], _State],
    meet: Callable[[_State, _State], _State],
) -> None:
    rank = {label: position for position, label in enumerate(order)}
    waiting = sorted(rank[label] for label in entering)
    queued = set(waiting)
    while waiting:
        position = heapq.heappop(waiting)
        queued.remove(position)
        state = through(order[position], entering[order[position]])
        for label in onward(order[position]):
            met = meet(entering[label], state) if label in entering else state
            if label in entering and met == entering[label]:
                continue
            entering[label] = met
            if rank[label] not in queued:
                queued.add(rank[label])
                heapq.heappush(waiting, rank[label])


def forwards(
    blocks: Blocks,
    start: _State,
    transfer: Callable[[ir.Stmt, _State], _State],
    meet: Callable[[_State, _State], _State],
) -> dict[int, _State]:
    """Give the state before each statement, by its id. meet joins the states of two paths."""
    before: dict[int, _State] = {}
    homes: dict[int, int] = {}

    def through(label: int, state: _State) -> _State:
        for statement in blocks[label].body:
            is_shared = homes.setdefault(id(statement), label) != label
            before[id(statement)] = meet(before[id(statement)], state) if is_shared else state
            state = transfer(statement, state)
        return state

    _solve(in_order(blocks), {min(blocks): start}, lambda label: blocks[label].terminator.get_targets(), through, meet)
    return before


def certain_before(blocks: Blocks, transfer: Transfer[_Fact]) -> dict[int, frozenset[_Fact]]:
    """Give, by the id of each statement, the facts that every path to it brings."""
    nothing: frozenset[_Fact] = frozenset()
    return forwards(blocks, nothing, transfer, frozenset.intersection)


def possible_before(blocks: Blocks, transfer: Transfer[_Fact]) -> dict[int, frozenset[_Fact]]:
    """Give, by the id of each statement, the facts that some path to it brings."""
    nothing: frozenset[_Fact] = frozenset()
    return forwards(blocks, nothing, transfer, frozenset.union)


def possible_after(blocks: Blocks, transfer: Transfer[_Fact]) -> dict[int, frozenset[_Fact]]:
    """Work backwards. Give, by the id of each statement, the facts that some path from it brings."""
    after: dict[int, frozenset[_Fact]] = {}
    order = in_order(blocks)[::-1]
    sources = defaultdict(list)
    for label in order:
        for target in blocks[label].terminator.get_targets():
            sources[target].append(label)

    def through(label: int, facts: frozenset[_Fact]) -> frozenset[_Fact]:
        for statement in reversed(blocks[label].body):
            after[id(statement)] = facts | after[id(statement)] if id(statement) in after else facts
            facts = transfer(statement, facts)
        return facts

    nothing: frozenset[_Fact] = frozenset()
    _solve(order, dict.fromkeys(order, nothing), sources.__getitem__, through, frozenset.union)
    return after
