"""Finds what a flat loop leaves alone: values, and the lengths of arrays, though it may fetch them on each turn."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from numba.core import ir, types

from .effects import Effect, axes, effect_of, is_column, position_in_tuple, subscript
from .graph import Graph, Loop, operation_of
from .terms import Term, combine


class Unknown(Exception):
    pass


def _fields(typ: types.Type) -> Any:
    """Give a jitclass's or a StructRef's, and None for any other type."""
    if isinstance(typ, types.ClassInstanceType):
        return typ.struct
    return typ.field_dict if isinstance(typ, types.StructRef) else None


class Invariants:
    def __init__(self, graph: Graph, loop: Loop) -> None:
        self._graph = graph
        self._loop = loop

    def typeof(self, var: ir.Var) -> Any:
        return self._graph.typemap[var.name]

    def assignments(self, var: ir.Var) -> list[ir.Assign]:
        """Give a variable's, in the loop."""
        found = self._graph.definitions.get(var.name, ())
        return [assignment for assignment in found if self._graph.labels[id(assignment)] in self._loop.body]

    def inside(self, var: ir.Var) -> Any:
        """Give the expression that sets a variable in the loop, or None if the loop leaves it alone."""
        found = self.assignments(var)
        if found and len(self._graph.definitions[var.name]) > 1:
            raise Unknown
        return found[0].value if found else None

    @cached_property
    def is_closed(self) -> bool:
        """Say whether all that the loop does is in sight, so that no list changes its size."""
        return not any(map(self._runs_other_code, self._graph.statements(self._loop)))

    def _runs_other_code(self, statement: ir.Stmt) -> bool:
        if isinstance(statement, ir.SetAttr):
            fields, name = _fields(self.typeof(statement.target)), statement.attr
        elif operation_of(statement) == "getattr":
            fields, name = _fields(self.typeof(statement.value.value)), statement.value.attr
        else:
            fields, name = None, ""
        is_property = fields is not None and name not in fields
        return is_property or effect_of(self._graph, statement) == Effect.OPAQUE

    def holder(self, var: ir.Var) -> Term:
        value, typ = self.inside(var), self.typeof(var)
        if value is None:
            return ("variable", var.name)
        if isinstance(value, ir.Var) and self.typeof(value) == typ:
            return self.holder(value)
        position = position_in_tuple(self._graph, self.assignments(var)[0])
        if position is not None:
            return ("item", self.holder(value.value), position)
        if getattr(value, "op", None) == "getattr" and (_fields(self.typeof(value.value)) or {}).get(value.attr) == typ:
            stores = (store for store in self._graph.statements(self._loop) if isinstance(store, ir.SetAttr))
            if self.is_closed and not any(store.attr == value.attr for store in stores):
                return ("field", self.holder(value.value), value.attr, typ)
        raise Unknown

    def size(self, array: ir.Var) -> Term:
        if not isinstance(self.typeof(array), types.Array):
            raise Unknown
        size: Term = 1
        for axis in range(self.typeof(array).ndim):
            size = combine("mul", size, self.length(array, axis))
        return size

    def length(self, var: ir.Var, axis: int) -> Term:
        typ = self.typeof(var)
        is_steady_list = isinstance(typ, types.List) and self.is_closed
        if not is_steady_list and not isinstance(typ, (types.Buffer, types.NumpyFlatType)):
            raise Unknown
        value = self.inside(var)
        if isinstance(value, ir.Var):
            return self.length(value, axis)
        if isinstance(value, (ir.Global, ir.FreeVar)):
            return int(value.value.shape[axis]) if axis else len(value.value)
        if getattr(value, "op", None) in ("getattr", "getitem", "static_getitem"):
            if isinstance(self.typeof(value.value), types.Array):
                return self._length_of_view(self.assignments(var)[0], axis)
            if isinstance(self.typeof(value.value), types.Record) and isinstance(typ, types.NestedArray):
                return int(typ.shape[axis])
        return ("length", self.holder(var), axis)

    def _length_of_view(self, assignment: ir.Assign, axis: int) -> Term:
        array = assignment.value.value
        attribute = assignment.value.attr if operation_of(assignment) == "getattr" else None
        rank = self.typeof(array).ndim
        if attribute == "flat":
            return self.size(array)
        if attribute == "T":
            return self.length(array, rank - 1 - axis)
        if is_column(self._graph, assignment) and axis < rank:
            return self.length(array, axis)
        indexed = subscript(assignment)
        integers = indexed and axes(self._graph, *indexed[1:])
        if not integers or not all(integers):
            raise Unknown
        return self.length(array, axis + len(integers))  # of a row
