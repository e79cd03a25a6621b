"""Leaves out the reference counting of what the caller, or another variable, keeps alive.

In a plain build, Numba cancels each increment against its decrement. It cannot across a poll, where the call
may go on in another copy. And two atomic operations cost more than all the rest of a small function.
"""

from __future__ import annotations

import contextlib
from collections import defaultdict
from typing import Any

from numba.core import ir, types
from numba.parfors.parfor import Parfor

from .. import flow
from ..hooks import Original, around
from ..probes import Probe
from ..writable import reads
from .effects import Effect, is_column, position_in_tuple, subscript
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
        if isinstance(graph.typemap[lender], types.ClassInstanceType) and isinstance(graph.typemap[name], types.Array):
            fields.add(name)
    needed = flow.possible_after(graph.blocks, _needed_before)
    # An object keeps a field's array alive only until something sets the field.
    calls = (step.statement for step in steps.values() if step.effect == Effect.OPAQUE)
    exposed = {name for statement in calls for name in _needed_before(statement, needed[id(statement)])}
    owners |= (fields | _lent_by(fields, borrowers, owners)) & exposed
    # A borrower that is still needed when its owner lets go must be an owner itself.
    outliving: dict[str | None, set[str]] = defaultdict(set)
    for key, step in steps.items():
        if (name := _replaced(step.statement)) in borrowers:
            outliving[name] |= needed[key]
    waiting = sorted(owners & borrowers.keys())
    while waiting:
        owner = waiting.pop()
        new = _lent_by({owner}, borrowers, owners) & outliving[owner]
        owners |= new
        waiting += sorted(new)
    for step in steps.values():
        name = _replaced(step.statement)
        step.is_uncounted = name in graph.definitions and name not in owners


def _replaced(statement: ir.Stmt) -> str | None:
    if isinstance(statement, ir.Assign):
        return str(statement.target.name)
    return str(statement.value) if isinstance(statement, ir.Del) else None


def _needed_before(statement: ir.Stmt, needed: frozenset[str]) -> frozenset[str]:
    shown = [statement.var.name] if isinstance(statement, Probe) and statement.var else []
    assigned = [statement.target.name] if isinstance(statement, ir.Assign) else []
    return needed.difference(assigned).union(reads(statement), shown)


def _lent_by(lenders: set[str], borrowers: dict[str, set[str]], owners: set[str]) -> set[str]:
    found, waiting = set[str](), list(lenders)
    while waiting:
        new = borrowers.get(waiting.pop(), set()) - owners - found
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
    is_part = position_in_tuple(graph, step.statement) is not None or is_column(graph, step.statement)
    return source.name if is_part or _is_own_attribute(typ, value, result) else None


def _is_own_attribute(owner: types.Type, value: ir.Expr, result: types.Type) -> bool:
    if value.op != "getattr":
        return False
    if isinstance(result, types.BoundFunction):
        return bool(result.this == owner)
    is_transpose = isinstance(owner, types.Array) and value.attr == "T"
    return is_transpose or isinstance(owner, types.ClassInstanceType) and isinstance(result, types.Array)


def _keep_counts(original: Original, function: Any, *args: Any, **kwargs: Any) -> Any:
    """Older versions remove all counting from a function that makes no array. That would leave the handover's."""
    return function if hasattr(function.module, "dap_parts") else original(function, *args, **kwargs)


with contextlib.suppress(ImportError):
    from numba.core import removerefctpass

    for _name in dir(removerefctpass):
        if _name.startswith("remove_unnecessary_nrt_"):
            around(removerefctpass, _name)(_keep_counts)
