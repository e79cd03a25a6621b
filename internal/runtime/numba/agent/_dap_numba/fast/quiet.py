"""Decides whether a function can have a quiet copy. One that gives up must have changed nothing so far."""

from __future__ import annotations

from typing import Any, NamedTuple

from numba.core import ir, types

from .. import flow
from ..probes import Inherit, probes_in
from .effects import Effect, subscript
from .graph import Graph, operation_of
from .holding import refers_to_memory
from .steps import Step


class Conduct(NamedTuple):
    """What a call of a quiet copy does. With a loop, it gives up for a call that will take long."""

    effect: Effect
    has_loop: bool


def indexes_array(graph: Graph, step: Step) -> bool:
    indexed = subscript(step.statement)
    is_access = step.effect in (Effect.READ, Effect.WRITE)
    return is_access and indexed is not None and isinstance(graph.typemap[indexed[0].name], types.Array)


def is_conceivable(lower: Any, graph: Graph, steps: dict[int, Step]) -> bool:
    """Judge what can be judged before lowering."""
    is_worker = any(isinstance(probe.action, Inherit) for probe in probes_in(graph.blocks.values()))
    are_ranges = all(loop.is_flat and loop.bounds for loop in graph.loops)
    opaque = (step.statement for step in steps.values() if step.effect == Effect.OPAQUE)
    are_calls = all(operation_of(statement) == "call" for statement in opaque)  # perhaps of other quiet copies
    return are_ranges and are_calls and not is_worker and not refers_to_memory(lower.context, lower.fndesc.restype)


def conduct(lower: Any, graph: Graph, steps: dict[int, Step], failing: set[Step]) -> Conduct | None:
    """failing are the steps that can raise."""
    for step in steps.values():
        is_other_item = subscript(step.statement) and step.effect and not indexes_array(graph, step)
        # What another function returns comes with a reference, which a quiet copy would not give back.
        target = step.statement.target if step.calls_compiled and isinstance(step.statement, ir.Assign) else None
        if (
            step.effect == Effect.OPAQUE
            or is_other_item
            or target
            and refers_to_memory(lower.context, graph.typemap[target.name])
        ):
            return None
    has_loop = not all(loop.short_range for loop in graph.loops) or any(step.may_last for step in steps.values())
    effect = max(Effect.SLOW if has_loop else Effect.NONE, *(step.effect for step in steps.values()))
    if effect == Effect.WRITE and (graph.heads or _can_fail_after_writing(graph, steps, failing)):
        return None
    return Conduct(effect, has_loop)


def _can_fail_after_writing(graph: Graph, steps: dict[int, Step], failing: set[Step]) -> bool:
    """An access cannot fail if the same one has been made already."""
    elements = {
        key: tuple(_expression(graph, part) for part in subscript(step.statement) or ())
        for key, step in steps.items()
        if indexes_array(graph, step)
    }

    def checked_after(statement: ir.Stmt, known: frozenset[Any]) -> frozenset[Any]:
        return known | {elements[id(statement)]} if id(statement) in elements else known

    def has_written_after(statement: ir.Stmt, has_written: bool) -> bool:
        return has_written or steps[id(statement)].effect == Effect.WRITE

    checked = flow.certain_before(graph.blocks, checked_after)
    has_written = flow.forwards(graph.blocks, False, has_written_after, bool.__or__)
    return any(
        step in failing and has_written[key] and elements.get(key) not in checked[key] for key, step in steps.items()
    )


def _expression(graph: Graph, part: Any) -> Any:
    """Give something that is equal for two arrays, or two indexes, only if they are, in a function without loops."""
    if not isinstance(part, ir.Var):
        return repr(part)
    found = graph.definitions.get(part.name, ())
    value, operation = (found[0].value, operation_of(found[0])) if len(found) == 1 else (None, None)
    if value is None:
        return object()
    if isinstance(value, ir.Const):
        return repr(value.value)
    if operation == "getattr" and isinstance(graph.typemap[part.name], types.Array):
        return (_expression(graph, value.value), value.attr)
    if operation == "build_tuple":
        return tuple(_expression(graph, item) for item in value.items)
    return ("variable", part.name)
