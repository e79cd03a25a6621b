"""Tests before a loop that its indexes will all be in range, so that the loop itself needs no checks.

An index qualifies if it is linear in the loop's counter, and in those of the short loops inside. It is then in
range if it is at the corners. Where the test fails, the marked copy runs the loop.
"""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable
from typing import Any, NamedTuple, Union

from llvmlite import ir as llvm
from numba.core import cgutils, ir, types
from numba.parfors.parfor import Parfor

from ..machine import WORD
from .effects import Effect, axes, effect_of, subscript
from .graph import Graph, Loop

# Something that can be computed before the loop: a number, or the name of an operation with its operands.
_Term = Union[int, tuple[Any, ...]]
_ARITHMETIC: dict[Any, str] = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}
_MOST_COUNTERS = 3


class _Linear(NamedTuple):
    """An integer's value on the first turn, and its growth with each turn of some loops, by their heads."""

    first: _Term
    strides: tuple[tuple[int, _Term], ...] = ()


class _Claim(NamedTuple):
    value: _Linear
    length: _Term
    wraps: bool


class _Unknown(Exception):
    pass


def _combine(operation: str, left: _Term, right: _Term) -> _Term:
    if isinstance(left, int) and isinstance(right, int):
        folded: int = getattr(operator, operation)(left, right)
        if abs(folded) < 1 << 62:
            return folded
    return (operation, left, right)


def _apply(operation: str, left: _Linear, right: _Linear) -> _Linear:
    first = _combine(operation, left.first, right.first)
    if operation == "mul":
        if left.strides and right.strides:
            raise _Unknown
        factor = right.first if left.strides else left.first
        return _Linear(first, tuple((head, _combine("mul", s, factor)) for head, s in left.strides + right.strides))
    ours, theirs = dict(left.strides), dict(right.strides)
    heads = sorted({*ours, *theirs})
    return _Linear(first, tuple((head, _combine(operation, ours.get(head, 0), theirs.get(head, 0))) for head in heads))


class Proof:
    """That of one flat loop."""

    def __init__(self, graph: Graph, loop: Loop) -> None:
        self._graph = graph
        self._loop = loop
        self._claims: dict[_Claim, None] = {}
        # The ids of the statements whose indexes it covers.
        self.covered: set[int] = set()
        if any(isinstance(statement, Parfor) for statement in graph.statements(loop)):
            return  # what it assigns is not among the graph's definitions
        is_guarded = any(self._may_guard(graph.blocks[label]) for label in loop.body - graph.heads.keys())
        for statement in graph.statements(loop):
            if not is_guarded or graph.is_on_every_turn(graph.labels[id(statement)], loop):
                self._cover(statement)

    @property
    def bounds_the_loop(self) -> bool:
        """Say whether the loop has no more turns than some array has elements, give or take."""
        strides = (dict(claim.value.strides).get(self._loop.head) for claim in self._claims)
        return any(isinstance(stride, int) and stride != 0 for stride in strides)

    def _inside(self, var: ir.Var) -> Any:
        """Give the expression that sets a variable in the loop, or None if the loop leaves it alone."""
        found = self._graph.definitions.get(var.name, [])
        if all(self._graph.labels[id(assignment)] not in self._loop.body for assignment in found):
            return None
        if len(found) > 1:
            raise _Unknown
        return found[0].value

    def _may_guard(self, block: ir.Block) -> bool:
        """A branch that does not depend on the data, as in `if i > 0`, may be there to keep an index in range."""
        waiting, seen = block.terminator.list_vars(), set()
        while waiting:
            var = waiting.pop()
            if isinstance(self._graph.typemap[var.name], (types.Float, types.Complex)):
                return False
            for assignment in self._graph.definitions.get(var.name, ()) if var.name not in seen else ():
                if self._graph.labels[id(assignment)] not in self._loop.body:
                    continue
                if effect_of(self._graph, assignment) == Effect.READ:
                    return False
                waiting += assignment.list_vars()
            seen.add(var.name)
        return isinstance(block.terminator, ir.Branch)

    def _cover(self, statement: ir.Stmt) -> None:
        indexed = subscript(statement)
        if indexed is None or not isinstance(self._graph.typemap[indexed[0].name], types.Array):
            return
        array, index, value = indexed
        integers = axes(self._graph, index, value)
        if integers is None or effect_of(self._graph, statement) == Effect.OPAQUE:
            return
        try:
            claims = [self._claim(array, axis, index, value) for axis, is_one in enumerate(integers) if is_one]
        except _Unknown:
            return
        self._claims.update(dict.fromkeys(claims))
        self.covered.add(id(statement))

    def _claim(self, array: ir.Var, axis: int, index: Any, value: Any) -> _Claim:
        length = self._length(array, axis)
        if value is not None:
            return _Claim(self._constant(value[axis] if isinstance(value, tuple) else value), length, True)
        typ = self._graph.typemap[index.name]
        is_tuple = isinstance(typ, types.BaseTuple)
        linear = self._member(index, axis) if is_tuple else self._linear(index)
        if len(linear.strides) > _MOST_COUNTERS:
            raise _Unknown
        return _Claim(linear, length, (typ[axis] if is_tuple else typ).signed)

    def _constant(self, value: Any) -> _Linear:
        if type(value) is not int or abs(value) >= 1 << 62:
            raise _Unknown
        return _Linear(value)

    def _length(self, array: ir.Var, axis: int) -> _Term:
        if not isinstance(self._graph.typemap[array.name], types.Array):
            raise _Unknown
        value = self._inside(array)
        if value is None:
            return ("length", array.name, axis)
        if isinstance(value, ir.Var):
            return self._length(value, axis)
        if isinstance(value, (ir.Global, ir.FreeVar)):
            return int(value.value.shape[axis])
        indexed = subscript(self._graph.definitions[array.name][0])
        integers = indexed and axes(self._graph, *indexed[1:])
        if not indexed or not integers or not all(integers):
            raise _Unknown
        return self._length(indexed[0], axis + len(integers))  # of a row

    def _member(self, var: ir.Var, position: int) -> _Linear:
        value = self._inside(var)
        if value is None:
            return _Linear(("member", var.name, position))
        if isinstance(value, ir.Var) and self._graph.typemap[value.name] == self._graph.typemap[var.name]:
            return self._member(value, position)
        if getattr(value, "op", None) == "build_tuple":
            return self._widened(value.items[position], self._graph.typemap[var.name][position])
        if getattr(value, "op", None) == "getattr" and value.attr == "shape":
            return _Linear(self._length(value.value, position))
        raise _Unknown

    def _widened(self, var: ir.Var, typ: types.Type) -> _Linear:
        """Arithmetic that wraps at 64 bits stays linear. Any narrower would not."""
        if typ.bitwidth != 64 and typ != self._graph.typemap[var.name]:
            raise _Unknown
        return self._linear(var)

    def _linear(self, var: ir.Var) -> _Linear:
        typ = self._graph.typemap[var.name]
        if not isinstance(typ, types.Integer):
            raise _Unknown
        value = self._inside(var)
        operation = getattr(value, "op", None)
        if value is None:
            return _Linear(("variable", var.name))
        if isinstance(value, ir.Var):
            return self._widened(value, typ)
        if operation == "pair_first":
            return self._counter(value.value, typ)
        if typ.bitwidth != 64:
            raise _Unknown
        if isinstance(value, (ir.Const, ir.Global, ir.FreeVar)):
            return self._constant(value.value)
        if operation in ("binop", "inplace_binop"):
            function = value.fn if operation == "binop" else value.immutable_fn
            if function in _ARITHMETIC:
                return _apply(_ARITHMETIC[function], self._linear(value.lhs), self._linear(value.rhs))
        if operation in ("getitem", "static_getitem"):
            members = self._graph.typemap[value.value.name]
            position = value.index if operation == "static_getitem" else self._linear(value.index)
            position = position.first if isinstance(position, _Linear) and not position.strides else position
            if isinstance(members, types.BaseTuple) and isinstance(position, int) and abs(position) < len(members):
                return self._member(value.value, position % len(members))
        if operation == "call" and getattr(self._graph.typemap[value.func.name], "typing_key", None) is len:
            return _Linear(self._length(value.args[0], 0))
        raise _Unknown

    def _counter(self, pair: ir.Var, typ: types.Type) -> _Linear:
        origin = self._graph.origin(pair.name)
        loop = self._graph.heads.get(self._graph.labels[id(origin)]) if origin else None
        if loop is None or loop.bounds is None or self._graph.typemap[pair.name].first_type != typ:
            raise _Unknown
        if loop is self._loop:
            return _Linear(("next",), ((loop.head, loop.bounds[2] or ("step",)),))
        if loop.short_range is None:
            raise _Unknown
        return _Linear(loop.short_range.start, ((loop.head, loop.short_range.step),))

    def emit(self, lower: Any, counter: Callable[[str], llvm.Value]) -> llvm.Value:
        """Give whether it holds. counter gives the range's "next" value, its "step", or the "count" of turns left."""
        builder, values = lower.builder, _Values(lower, counter)
        holds = cgutils.true_bit
        for index, length, wraps in self._claims:
            spans: list[tuple[_Term, _Term]] = []
            for head, stride in index.strides:
                turns: Any = ("count",) if head == self._loop.head else len(self._graph.heads[head].short_range or ())
                last = _combine("sub", turns, 1)
                if stride not in (1, -1):
                    product = builder.smul_with_overflow(values.of(stride), values.of(last))
                    holds = builder.and_(holds, builder.not_(builder.extract_value(product, 1)))
                spans.append((0, _combine("mul", stride, last)))
            corner: tuple[_Term, ...]
            for corner in itertools.product(*spans):
                value, limit = index.first, length
                for span in corner:
                    value = _combine("add", value, span) if span else value
                if wraps:
                    value, limit = _combine("add", value, length), _combine("add", length, length)
                holds = builder.and_(holds, builder.icmp_unsigned("<", values.of(value), values.of(limit)))
        if self._claims and self._loop.bounds:
            holds = builder.or_(holds, builder.icmp_signed("<=", values.of(("count",)), WORD(0)))
        return holds


class _Values:
    """Computes each term once."""

    def __init__(self, lower: Any, counter: Callable[[str], llvm.Value]) -> None:
        self._lower = lower
        self._counter = counter
        self._known: dict[_Term, llvm.Value] = {}

    def of(self, term: _Term) -> llvm.Value:
        if term not in self._known:
            self._known[term] = WORD(term) if isinstance(term, int) else self._compute(*term)
        return self._known[term]

    def _compute(self, operation: str, *operands: Any) -> llvm.Value:
        builder, context = self._lower.builder, self._lower.context
        if not operands:
            return self._counter(operation)
        if operation in _ARITHMETIC.values():
            return getattr(builder, operation)(*map(self.of, operands))
        value, typ = self._lower.loadvar(operands[0]), self._lower.typeof(operands[0])
        if operation == "length":
            return builder.extract_value(context.data_model_manager[typ].get(builder, value, "shape"), operands[1])
        if operation == "member":
            value, typ = builder.extract_value(value, operands[1]), typ[operands[1]]
        return context.cast(builder, value, typ, types.intp)
