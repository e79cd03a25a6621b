"""Finds the integers that grow evenly as a flat loop turns."""

from __future__ import annotations

import contextlib
import operator
from typing import Any, NamedTuple

from numba.core import ir, types

from ..probes import Probe
from . import iterators
from .effects import position_in_tuple
from .graph import Graph, Loop, operation_of, source_of
from .invariants import Invariants, Unknown
from .terms import HUGE, Term, combine, mentions

_ARITHMETIC: dict[Any, str] = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}


class Linear(NamedTuple):
    """An integer's value on the first turn, and its growth with each turn of some loops, by their heads."""

    first: Term
    strides: tuple[tuple[int, Term], ...] = ()


def constant(value: Any) -> Linear:
    if type(value) is not int or abs(value) >= HUGE:
        raise Unknown
    return Linear(value)


def _apply(operation: str, left: Linear, right: Linear) -> Linear:
    first = combine(operation, left.first, right.first)
    if operation == "mul":
        if left.strides and right.strides:
            raise Unknown
        factor = right.first if left.strides else left.first
        return Linear(first, tuple((head, combine("mul", s, factor)) for head, s in left.strides + right.strides))
    ours, theirs = dict(left.strides), dict(right.strides)
    heads = sorted({*ours, *theirs})
    return Linear(first, tuple((head, combine(operation, ours.get(head, 0), theirs.get(head, 0))) for head in heads))


def _excess(term: Any, start: Term) -> Term:
    """Give what a sum adds to one of its parts."""
    if term == start:
        return 0
    if isinstance(term, tuple) and term[:2] in (("arithmetic", "add"), ("arithmetic", "sub")):
        _, operation, left, right = term
        if not mentions(right, start):
            return combine(operation, _excess(left, start), right)
        if operation == "add" and not mentions(left, start):
            return combine(operation, _excess(right, start), left)
    raise Unknown


class Integers:
    """Those of one loop. Each method raises Unknown where it cannot tell."""

    def __init__(self, graph: Graph, loop: Loop, is_private: bool) -> None:
        """is_private says that nothing but the loop itself can move its iterator on."""
        self._is_private = is_private
        self._graph = graph
        self._loop = loop
        self.invariants = Invariants(graph, loop)
        self._typeof = self.invariants.typeof
        # The variables whose growth is being worked out.
        self._assumed: set[str] = set()

    def iterator(self) -> tuple[Term, types.Type]:
        """Give a for loop's, with its type."""
        if not self._is_private:
            raise Unknown
        name = self._graph.iterator_of(self._loop)
        return ("variable", name), self._graph.typemap[name]

    def linear(self, var: ir.Var) -> Linear:
        typ = self._typeof(var)
        if not isinstance(typ, types.Integer):
            raise Unknown
        if self.invariants.assignments(var) and len(self._graph.definitions[var.name]) > 1:
            return self._carried(var)
        value = self.invariants.inside(var)
        operation = getattr(value, "op", None)
        if isinstance(value, ir.Var):
            return self._widened(value, typ)
        if operation == "pair_first":
            return self._yielded(var, ())
        if value is not None and typ.bitwidth == 64 and (found := self._computed(value, typ)):
            return found
        return Linear(("integer", self.invariants.holder(var)))

    def _computed(self, value: Any, typ: types.Type) -> Linear | None:
        operation = getattr(value, "op", None)
        if isinstance(value, (ir.Const, ir.Global, ir.FreeVar)):
            return constant(value.value)
        if operation in ("binop", "inplace_binop"):
            function = value.fn if operation == "binop" else value.immutable_fn
            if function in _ARITHMETIC:
                return _apply(_ARITHMETIC[function], self.linear(value.lhs), self.linear(value.rhs))
        if operation in ("getitem", "static_getitem") and isinstance(self._typeof(value.value), types.BaseTuple):
            count = len(self._typeof(value.value))
            position = constant(value.index) if operation == "static_getitem" else self.linear(value.index)
            if not position.strides and isinstance(position.first, int) and abs(position.first) < count:
                return self.member(value.value, position.first % count)
        if operation == "getattr" and value.attr == "size" and isinstance(self._typeof(value.value), types.Array):
            return Linear(self.invariants.size(value.value))
        if operation == "call" and len(value.args) == 1:
            callee = self._typeof(value.func)
            if getattr(callee, "typing_key", None) is len:
                return Linear(self.invariants.length(value.args[0], 0))
            if isinstance(callee, types.NumberClass) or getattr(callee, "typing_key", None) is int:
                return self._widened(value.args[0], typ)
        return None

    def _signed_expression(self, var: ir.Var) -> Any:
        """Give what makes a variable in the loop, by way of copies, if that is an int64 from signed operands."""
        if self._typeof(var) != types.int64 or len(self._graph.definitions.get(var.name, ())) != 1:
            return None
        value = self.invariants.inside(var)
        if isinstance(value, ir.Var):
            return self._signed_expression(value)
        operation = getattr(value, "op", None)
        operands = value.args if operation == "call" else [value.lhs, value.rhs] if operation == "binop" else []
        return value if len(operands) == 2 and all(map(self.is_signed, operands)) else None

    def is_signed(self, var: ir.Var) -> bool:
        return isinstance(self._typeof(var), types.Integer) and self._typeof(var).signed

    def divisor(self, var: ir.Var) -> Term | None:
        """Give the n of `x % n`, and None for any other kind of variable."""
        value = self._signed_expression(var)
        if value is None or value.op != "binop" or value.fn is not operator.mod:
            return None
        divisor = self.linear(value.rhs)
        if divisor.strides:
            raise Unknown
        return divisor.first

    def clamp(self, var: ir.Var) -> tuple[str, ir.Var, Term] | None:
        """Give the parts of `min(x, bound)` or of such a max, and None for any other kind of variable."""
        value = self._signed_expression(var)
        function = getattr(self._typeof(value.func), "typing_key", None) if value and value.op == "call" else None
        if function not in (min, max):
            return None
        for operand, other in (value.args, value.args[::-1]):
            with contextlib.suppress(Unknown):
                if not (bound := self.linear(other)).strides:
                    return function.__name__, operand, bound.first
        raise Unknown

    def member(self, var: ir.Var, position: int) -> Linear:
        """Give one of a tuple's."""
        typ, value = self._typeof(var), self.invariants.inside(var)
        operation = getattr(value, "op", None)
        if isinstance(value, ir.Var) and self._typeof(value) == typ:
            return self.member(value, position)
        if operation == "build_tuple":
            return self._widened(value.items[position], typ[position])
        if operation == "getattr" and value.attr == "shape" and isinstance(self._typeof(value.value), types.Buffer):
            return Linear(self.invariants.length(value.value, position))
        if operation == "exhaust_iter" and self._typeof(value.value) == typ:
            return self.member(value.value, position)
        if operation == "pair_first":
            return self._yielded(var, (position,))
        if operation == "static_getitem" and isinstance(self._typeof(value.value), types.BaseTuple):
            return self._yielded(var, (position,))
        return Linear(("integer", ("item", self.invariants.holder(var), position)))

    def _widened(self, var: ir.Var, typ: types.Type) -> Linear:
        """Arithmetic that wraps at 64 bits stays linear. Any narrower would not."""
        if typ.bitwidth != 64 and typ != self._typeof(var):
            raise Unknown
        return self.linear(var)

    def _carried(self, var: ir.Var) -> Linear:
        """Follow a variable that each turn leaves for the next, as `k += 1` does."""
        start = ("integer", ("variable", var.name))
        if var.name in self._assumed:
            return Linear(start)
        update, *others = self.invariants.assignments(var)
        if others or self._typeof(var).bitwidth != 64 or not self._ends_each_turn(update):
            raise Unknown
        self._assumed.add(var.name)
        try:
            following = self.linear(update.value)
        finally:
            self._assumed.remove(var.name)
        if following.strides:
            raise Unknown
        return Linear(start, ((self._loop.head, _excess(following.first, start)),))

    def _ends_each_turn(self, update: ir.Assign) -> bool:
        """Say whether it is a copy that is made once on each turn, after all that reads its target."""
        graph, label = self._graph, self._graph.labels[id(update)]
        if not isinstance(update.value, ir.Var) or not graph.is_on_every_turn(label, self._loop):
            return False
        later = graph.after(label, self._loop)
        body = graph.blocks[label].body
        rest = body[next(at for at, statement in enumerate(body) if statement is update) + 1 :]
        rest += [statement for other in later for statement in graph.blocks[other].body]
        readers = (statement for statement in rest if not isinstance(statement, (Probe, ir.Del)))
        name = update.target.name
        return label not in later and not any(var.name == name for s in readers for var in s.list_vars())

    def _yielded(self, var: ir.Var, path: tuple[int, ...]) -> Linear:
        """Give the number at some positions within a variable, if that is part of what a loop's iterator yields."""
        if self.invariants.inside(var) is None:
            raise Unknown
        (assignment,) = self.invariants.assignments(var)
        operation, source = operation_of(assignment), source_of(assignment)
        if source is None:
            raise Unknown
        position = position_in_tuple(self._graph, assignment)
        if position is not None:
            return self._yielded(source, (position, *path))
        if operation == "pair_first" and self._typeof(source).first_type == self._typeof(var):
            return self._counter(source, path)
        if operation in (None, "exhaust_iter") and self._typeof(source) == self._typeof(var):
            return self._yielded(source, path)
        raise Unknown

    def _counter(self, pair: ir.Var, path: tuple[int, ...]) -> Linear:
        origin = self._graph.origin(pair.name)
        loop = self._graph.heads.get(self._graph.labels[id(origin)]) if origin else None
        if loop and loop is not self._loop and loop.short_range:
            return Linear(loop.short_range.start, ((loop.head, loop.short_range.step),))
        if loop is not self._loop:
            raise Unknown
        iterator, typ = self.iterator()
        while path and path[0] in iterators.inner_types(typ):
            iterator, typ, path = ("inner", iterator, path[0]), iterators.inner_types(typ)[path[0]], path[1:]
        step: Term
        if isinstance(typ, types.EnumerateType) and path == (0,):
            step = 1
        elif isinstance(typ, types.RangeIteratorType):
            step = loop.bounds and loop.bounds[2] or ("counter", iterator, "step")
        else:
            raise Unknown
        return Linear(("counter", iterator, "next"), ((loop.head, step),))
