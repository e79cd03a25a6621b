"""Finds where the fast code lets go of the memory that a local refers to.

Its record has no references of its own, so that arrays are freed as early as in a plain build. A local can be
shown for as long as one of Numba's variables, or the caller, is certain to keep its memory alive.
"""

from __future__ import annotations

from collections import defaultdict
from typing import Any, Union

from numba.core import ir, types

from .. import flow
from ..probes import Label, Probe, Store, Unbind
from ..record import Record
from ..scopes import Variable
from .effects import Effect, effect_of, subscript
from .graph import Graph, Junction, operation_of, source_of

_CALLER = "<caller>"
# The holders of each of Numba's variables and of each local. One that refers to nothing is missing.
_Holders = dict[Union[str, Variable], frozenset[str]]


def refers_to_memory(context: Any, typ: types.Type) -> bool:
    model = context.data_model_manager[typ]
    return bool(model.contains_nrt_meminfo()) or any(isinstance(part, types.Record) for part in model.traverse_types())


class Holding:
    def __init__(self, context: Any, graph: Graph, record: Record) -> None:
        self._context = context
        self._graph = graph
        self._record = record
        self._refers: dict[str, bool] = {}
        # The locals that are let go at each statement, by its id.
        self.released: dict[int, set[Variable]] = defaultdict(set)
        nothing: _Holders = {}
        before = flow.forwards(graph.blocks, nothing, self._after, _meet)
        for block in graph.blocks.values():
            for statement, following in zip(block.body, block.body[1:]):
                self._compare(before[id(statement)], before[id(following)], statement)
            for target in block.terminator.get_targets():
                first = next(s for s in graph.blocks[target].body if not isinstance(s, Junction))
                self._compare(before[id(block.terminator)], before[id(first)], first)

    def refers(self, var: ir.Var) -> bool:
        if var.name not in self._refers:
            self._refers[var.name] = refers_to_memory(self._context, self._graph.typemap[var.name])
        return self._refers[var.name]

    def _compare(self, earlier: _Holders, later: _Holders, statement: ir.Stmt) -> None:
        if earlier is not later:
            lost = (key for key, holders in later.items() if not holders and earlier.get(key))
            self.released[id(statement)].update(key for key in lost if isinstance(key, Variable))

    def _after(self, statement: ir.Stmt, known: _Holders) -> _Holders:
        if isinstance(statement, Probe):
            return self._after_probe(statement, known)
        if isinstance(statement, ir.Del):
            return _without(known, statement.value)
        if not isinstance(statement, ir.Assign) or not self.refers(statement.target):
            return known
        name = statement.target.name
        source, is_same = self._source(statement)
        inherited = known.get(source, frozenset([source])) if source else frozenset()
        if source == name:
            return known
        known = _without(known, name)
        if is_same:  # so whatever the source holds, this does too
            known = {key: holders | {name} if source in holders else holders for key, holders in known.items()}
        return {**known, name: inherited | {name}}

    def _after_probe(self, probe: Probe, known: _Holders) -> _Holders:
        if not isinstance(probe.action, (Store, Label, Unbind)):
            return known
        owners = self._record.owners(probe.action.variable)
        if isinstance(probe.action, Store) and probe.var is not None and self.refers(probe.var):
            return {**known, **dict.fromkeys(owners, known.get(probe.var.name, frozenset([probe.var.name])))}
        return {key: h for key, h in known.items() if key not in owners} if known.keys() & owners else known

    def _source(self, assignment: ir.Assign) -> tuple[str | None, bool]:
        """Give a holder of what is assigned, and whether that holds nothing else."""
        value, typemap = assignment.value, self._graph.typemap
        if isinstance(value, (ir.Arg, ir.Const, ir.Global, ir.FreeVar)):
            return _CALLER, False
        operation, source = operation_of(assignment), source_of(assignment)
        if source is None:
            return None, False
        typ, result = typemap[source.name], typemap[assignment.target.name]
        are_arrays = isinstance(typ, types.Array) and isinstance(result, types.Array)
        if operation in (None, "cast"):
            return (source.name, True) if are_arrays or typ == result else (None, False)
        is_part = subscript(assignment) is not None and effect_of(self._graph, assignment) != Effect.OPAQUE
        if is_part or are_arrays and operation == "getattr" and value.attr == "T":
            return source.name, are_arrays
        is_unpacked = operation == "exhaust_iter" and isinstance(typ, types.BaseTuple) or operation == "pair_first"
        is_row = operation in ("getiter", "iternext") and isinstance(typ, (types.Array, types.ArrayIterator))
        return (source.name, False) if is_unpacked or is_row else (None, False)


def _without(known: _Holders, name: str) -> _Holders:
    if not any(key == name or name in holders for key, holders in known.items()):
        return known
    return {key: holders - {name} for key, holders in known.items() if key != name}


def _meet(ours: _Holders, theirs: _Holders) -> _Holders:
    return {**theirs, **{key: holders & theirs.get(key, holders) for key, holders in ours.items()}}
