"""Tests before a loop that its indexes will all be in range, so that the loop itself needs no checks.

An index qualifies if it is linear in the loop's turns, and in those of the short loops inside. It is then in
range if it is at the corners, and so is a min or max of it. A remainder is in range if its divisor allows no more.
Where the test fails, the marked copy runs the loop.
"""

from __future__ import annotations

import contextlib
import itertools
from collections import defaultdict
from typing import Any, NamedTuple

from llvmlite import ir as llvm
from numba.core import cgutils, ir, types
from numba.parfors.parfor import Parfor

from ..machine import WORD
from .effects import Effect, axes, effect_of, subscript
from .graph import Graph, Loop
from .invariants import Unknown
from .linear import Integers, Linear, constant
from .terms import Term, Values, combine
from .turns import turns_of

_MOST_COUNTERS = 3
_INDEXED = (types.Buffer, types.NumpyFlatType, types.List)


class _Claim(NamedTuple):
    value: Linear
    length: Term
    wraps: bool
    # Each "min" or "max" that is then applied to the value, with its other operand.
    clamps: tuple[tuple[str, Term], ...] = ()


class Proof:
    """That of one flat loop."""

    def __init__(self, graph: Graph, loop: Loop, is_private: bool) -> None:
        self._graph = graph
        self._loop = loop
        self._integers = Integers(graph, loop, is_private)
        # By the number of turns for which they must hold.
        self._claims: dict[Term, dict[_Claim, None]] = defaultdict(dict)
        # The ids of the statements whose indexes it covers.
        self.covered: set[int] = set()
        if any(isinstance(statement, Parfor) for statement in graph.statements(loop)):
            return  # what it assigns is not among the graph's definitions
        branching = loop.body.difference(graph.heads, loop.tests) | ({loop.head} - set(loop.tests))
        is_guarded = any(self._may_guard(graph.blocks[label]) for label in branching)
        for statement in graph.statements(loop):
            if self._is_field(statement):
                self.covered.add(id(statement))
            elif not is_guarded or graph.is_on_every_turn(graph.labels[id(statement)], loop):
                with contextlib.suppress(Unknown):
                    self._cover(statement)

    @property
    def bounds_the_loop(self) -> bool:
        """Say whether the loop has no more turns than some array has elements, give or take."""
        claims = itertools.chain.from_iterable(self._claims.values())
        strides = (dict(claim.value.strides).get(self._loop.head) for claim in claims if not claim.clamps)
        return any(isinstance(stride, int) and stride != 0 for stride in strides)

    def _may_guard(self, block: ir.Block) -> bool:
        """A branch that does not depend on the data, as in `if i > 0`, may be there to keep an index in range."""
        waiting, seen = block.terminator.list_vars(), set()
        while waiting:
            var = waiting.pop()
            if isinstance(self._graph.typemap[var.name], (types.Float, types.Complex)):
                return False
            for assignment in self._integers.invariants.assignments(var) if var.name not in seen else ():
                if effect_of(self._graph, assignment) == Effect.READ:
                    return False
                waiting += assignment.list_vars()
            seen.add(var.name)
        return isinstance(block.terminator, ir.Branch)

    def _is_field(self, statement: ir.Stmt) -> bool:
        """A field of a record or an object has no index to get wrong."""
        indexed = subscript(statement)
        is_of_record = indexed is not None and isinstance(self._graph.typemap[indexed[0].name], types.Record)
        is_named = is_of_record or isinstance(statement, ir.SetAttr)
        return is_named and effect_of(self._graph, statement) != Effect.OPAQUE

    def _cover(self, statement: ir.Stmt) -> None:
        indexed = subscript(statement)
        if indexed is None or not isinstance(self._graph.typemap[indexed[0].name], _INDEXED):
            return
        array, index, value = indexed
        integers = axes(self._graph, index, value)
        if integers is None or effect_of(self._graph, statement) == Effect.OPAQUE:
            return
        claims = [self._claim(array, axis, index, value) for axis, is_one in enumerate(integers) if is_one]
        self._claims[self._turns(statement, claims)].update(dict.fromkeys(claims))
        self.covered.add(id(statement))

    def _turns(self, statement: ir.Stmt, claims: list[_Claim]) -> Term:
        try:
            return turns_of(self._graph, self._loop, self._integers, self._graph.labels[id(statement)])
        except Unknown:
            if self._loop.source is None or any(self._loop.head in dict(claim.value.strides) for claim in claims):
                raise
        return 1  # each turn has the same index

    def _claim(self, array: ir.Var, axis: int, index: Any, value: Any) -> _Claim:
        length = self._integers.invariants.length(array, axis)
        may_wrap = not isinstance(self._graph.typemap[array.name], types.NumpyFlatType)
        if value is not None:
            return _Claim(constant(value[axis] if isinstance(value, tuple) else value), length, may_wrap)
        typ = self._graph.typemap[index.name]
        if not isinstance(typ, types.BaseTuple):
            claim = self._claim_of(index, length, may_wrap and typ.signed)
        elif getattr(parts := self._integers.invariants.inside(index), "op", None) == "build_tuple":
            if self._graph.typemap[parts.items[axis].name] != typ[axis] and typ[axis].bitwidth != 64:
                raise Unknown
            claim = self._claim_of(parts.items[axis], length, typ[axis].signed)
        else:
            claim = _Claim(self._integers.member(index, axis), length, typ[axis].signed)
        if len(claim.value.strides) > _MOST_COUNTERS:
            raise Unknown
        return claim

    def _claim_of(self, index: ir.Var, length: Term, wraps: bool) -> _Claim:
        integers = self._integers
        if divisor := integers.divisor(index):
            return _Claim(Linear(combine("sub", divisor, 1)), length, False)
        if clamp := integers.clamp(index):
            function, operand, bound = clamp
            if integers.divisor(operand):
                raise Unknown
            inner = self._claim_of(operand, length, wraps)
            return inner._replace(clamps=(*inner.clamps, (function, bound)))
        return _Claim(integers.linear(index), length, wraps)

    def emit(self, lower: Any) -> llvm.Value:
        """Give whether it holds."""
        builder, values = lower.builder, Values(lower)
        holds = cgutils.true_bit
        for turns, claims in self._claims.items():
            all_hold = cgutils.true_bit
            for claim in claims:
                all_hold = builder.and_(all_hold, self._emit_claim(builder, values, claim, turns))
            holds = builder.and_(holds, builder.or_(all_hold, builder.icmp_signed("<=", values.of(turns), WORD(0))))
        return holds

    def _emit_claim(self, builder: llvm.IRBuilder, values: Values, claim: _Claim, turns: Term) -> llvm.Value:
        holds = cgutils.true_bit
        spans: list[tuple[Term, Term]] = []
        for head, stride in claim.value.strides:
            count = turns if head == self._loop.head else len(self._graph.heads[head].short_range or ())
            last = combine("sub", count, 1)
            if stride not in (1, -1):
                product = builder.smul_with_overflow(values.of(stride), values.of(last))
                holds = builder.and_(holds, builder.not_(builder.extract_value(product, 1)))
            spans.append((0, combine("mul", stride, last)))
        corner: tuple[Term, ...]
        for corner in itertools.product(*spans):
            value, limit = claim.value.first, claim.length
            for span in corner:
                value = combine("add", value, span) if span else value
            for function, bound in claim.clamps:
                value = ("clamped", function, value, bound)
            if claim.wraps:
                value, limit = combine("add", value, limit), combine("add", limit, limit)
            holds = builder.and_(holds, builder.icmp_unsigned("<", values.of(value), values.of(limit)))
        return holds
