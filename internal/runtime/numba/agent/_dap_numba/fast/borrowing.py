"""Leaves out the reference counting of what the caller keeps alive.

In a plain build, Numba cancels each increment against its decrement. It cannot across a poll, where the call
may go on in another copy. And two atomic operations cost more than all the rest of a small function.
"""

from __future__ import annotations

from collections import defaultdict

from numba.core import ir, types
from numba.parfors.parfor import Parfor

from .effects import Effect, subscript
from .graph import Graph, source_of
from .steps import Step

_PARTS = ("getiter", "iternext", "pair_first")


def borrow(graph: Graph, steps: dict[int, Step]) -> None:
    """Mark the steps that assign or delete a variable which needs no reference of its own."""
    if any(isinstance(step.statement, Parfor) for step in steps.values()):  # it has deletions of its own inside
        return
    borrowers: dict[str, set[str]] = defaultdict(set)
    owners, fields = set(), set()
    for step in steps.values():
        statement = step.statement
        if isinstance(statement, ir.Return):
            owners.add(statement.value.name)
        if not isinstance(statement, ir.Assign) or _is_given(graph, statement):
            continue
        name, lender = statement.target.name, _lender(graph, step)
        if lender is None:
            owners.add(name)
            continue
        borrowers[lender].add(name)
        if isinstance(graph.typemap[lender], types.ClassInstanceType) and not isinstance(statement.value, ir.Var):
            fields.add(name)
    # An object keeps a field's array alive only until something sets the field.
    exposed = {name for step in steps.values() if step.effect == Effect.OPAQUE for name in step.alive}
    owners = _with_borrowers(owners | (_with_borrowers(fields, borrowers) & exposed), borrowers)
    for step in steps.values():
        statement = step.statement
        if isinstance(statement, (ir.Assign, ir.Del)):
            name = statement.value if isinstance(statement, ir.Del) else statement.target.name
            step.is_uncounted = name in graph.definitions and name not in owners


def _with_borrowers(names: set[str], borrowers: dict[str, set[str]]) -> set[str]:
    found, waiting = set(names), list(names)
    while waiting:
        new = borrowers[waiting.pop()] - found
        found |= new
        waiting += new
    return found


def _is_given(graph: Graph, assignment: ir.Assign) -> bool:
    argument = assignment.value
    return (
        isinstance(argument, ir.Arg) and graph.typemap["arg." + argument.name] == graph.typemap[assignment.target.name]
    )


def _lender(graph: Graph, step: Step) -> str | None:
    """Give the variable of which an assignment takes a copy, or a part."""
    value, result = step.statement.value, graph.typemap[step.statement.target.name]
    if step.calls_compiled or step.effect == Effect.OPAQUE:  # it may have been given a reference
        return None
    if isinstance(value, ir.Var):
        return value.name if graph.typemap[value.name] == result else None
    source = source_of(step.statement)
    if source is None:
        return None
    typ = graph.typemap[source.name]
    if isinstance(typ, (types.Array, types.ArrayIterator, types.Pair)) and (
        value.op in _PARTS or subscript(step.statement)
    ):
        return source.name if value.op != "pair_first" or typ.first_type == result else None
    is_field = isinstance(typ, types.ClassInstanceType) and value.op == "getattr"
    return source.name if is_field and (value.attr in typ.struct or isinstance(result, types.BoundFunction)) else None
