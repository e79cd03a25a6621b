"""Finds how often a block of a flat loop can run, from the loop's start."""

from __future__ import annotations

import operator
from typing import Any

from . import iterators
from .graph import Graph, Loop
from .invariants import Unknown
from .linear import Integers
from .terms import Term, combine

# Each as low < high + extra: whether the left operand is the low one, and that extra.
_ORDERS: dict[Any, tuple[bool, int]] = {
    operator.lt: (True, 0),
    operator.le: (True, 1),
    operator.gt: (False, 0),
    operator.ge: (False, 1),
}


def turns_of(graph: Graph, loop: Loop, integers: Integers, label: int) -> Term:
    if loop.source is None:
        passed = _times_passed(graph, loop, integers)
        # What comes before the test also runs on the turn that fails it.
        return passed if label in graph.after(loop.tests[0], loop) else combine("add", passed, 1)
    iterator, typ = integers.iterator()
    if not iterators.is_countable(typ) or iterators.has_list(typ) and not integers.invariants.is_closed:
        raise Unknown
    return ("turns_left", iterator)


def _times_passed(graph: Graph, loop: Loop, integers: Integers) -> Term:
    """The test of a while loop must compare a number that grows evenly with one that stays."""
    (label,) = loop.tests
    branch, invariants = graph.blocks[label].terminator, integers.invariants
    test = invariants.inside(branch.cond)
    if getattr(test, "op", None) == "call" and getattr(invariants.typeof(test.func), "typing_key", None) is bool:
        test = invariants.inside(test.args[0]) if test.args else None
    if getattr(test, "op", None) != "binop" or test.fn not in _ORDERS or not graph.is_on_every_turn(label, loop):
        raise Unknown
    if not integers.is_signed(test.lhs) or not integers.is_signed(test.rhs):
        raise Unknown
    is_left_low, extra = _ORDERS[test.fn]
    if graph.past_junctions(branch.truebr) not in loop.body:  # it leaves when that holds
        is_left_low, extra = not is_left_low, 1 - extra
    low, high = map(integers.linear, (test.lhs, test.rhs) if is_left_low else (test.rhs, test.lhs))
    if bool(low.strides) == bool(high.strides):
        raise Unknown
    closing = low.strides[0][1] if low.strides else combine("sub", 0, high.strides[0][1])
    if not isinstance(closing, int) or closing <= 0:
        raise Unknown
    return ("turns_below", low.first, high.first, extra, closing)
