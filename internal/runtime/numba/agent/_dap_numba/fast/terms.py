"""What can be computed before a loop starts, and the code that does so."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, Union

from llvmlite import ir as llvm
from numba.core import cgutils, types

from ..machine import WORD
from . import iterators

# A number, or the name of a method of Values with its operands. A holder is a term for a value of any type.
Term = Union[int, tuple[Any, ...]]
# Sums of two numbers below this do not wrap.
HUGE = 1 << 62


def combine(operation: str, left: Term, right: Term) -> Term:
    if isinstance(left, int) and isinstance(right, int):
        folded: int = getattr(operator, operation)(left, right)
        if abs(folded) < HUGE:
            return folded
    return ("arithmetic", operation, left, right)


def mentions(term: Any, part: Term) -> bool:
    return term == part or isinstance(term, tuple) and any(mentions(operand, part) for operand in term)


class Values:
    """Computes each term once."""

    def __init__(self, lower: Any) -> None:
        self._lower = lower
        self._builder = lower.builder
        self._context = lower.context
        self._known: dict[Term, Any] = {}

    def of(self, term: Term) -> Any:
        if term not in self._known:
            self._known[term] = WORD(term) if isinstance(term, int) else getattr(self, term[0])(*term[1:])
        return self._known[term]

    def arithmetic(self, operation: str, left: Term, right: Term) -> llvm.Value:
        return getattr(self._builder, operation)(self.of(left), self.of(right))

    def clamped(self, function: str, number: Term, bound: Term) -> llvm.Value:
        value, limit = self.of(number), self.of(bound)
        is_within = self._builder.icmp_signed("<" if function == "min" else ">", value, limit)
        return self._builder.select(is_within, value, limit)

    def integer(self, holder: Term) -> llvm.Value:
        return self._context.cast(self._builder, *self.of(holder), types.intp)

    def length(self, holder: Term, axis: int) -> llvm.Value:
        value, typ = self.of(holder)
        if isinstance(typ, types.Buffer):
            return self._builder.extract_value(self._context.make_helper(self._builder, typ, value).shape, axis)
        length = self._context.get_function(len, types.intp(typ))
        if isinstance(typ, types.List):
            return self._if_bound(value, typ, lambda: length(self._builder, [value]))
        return length(self._builder, [value])

    def turns_left(self, iterator: Term) -> llvm.Value:
        return iterators.turns_left(self._context, self._builder, *self.of(iterator))

    def counter(self, iterator: Term, which: str) -> llvm.Value:
        value, typ = self.of(iterator)
        return iterators.counter(self._context, self._builder, value, typ, which)

    def turns_below(self, low: Term, high: Term, extra: int, stride: int) -> llvm.Value:
        """Count the turns for which low < high + extra, as the two close by a stride. Give HUGE if one may wrap."""
        builder, ends = self._builder, (self.of(low), self.of(high))
        gap = builder.add(builder.sub(ends[1], ends[0]), WORD(extra))
        turns = builder.udiv(builder.add(gap, WORD(stride - 1)), WORD(stride))
        turns = builder.select(builder.icmp_signed(">", gap, WORD(0)), turns, WORD(0))
        for end in ends:
            is_moderate = builder.icmp_unsigned("<", builder.add(end, WORD(HUGE // 2)), WORD(HUGE))
            turns = builder.select(is_moderate, turns, WORD(HUGE))
        return turns

    def variable(self, name: str) -> tuple[llvm.Value, types.Type]:
        return self._lower.loadvar(name), self._lower.typeof(name)

    def item(self, holder: Term, position: int) -> tuple[llvm.Value, types.Type]:
        value, typ = self.of(holder)
        return self._builder.extract_value(value, position), typ[position]

    def inner(self, iterator: Term, position: int) -> tuple[llvm.Value, types.Type]:
        value, typ = self.of(iterator)
        return iterators.inner(self._context, self._builder, value, typ, position)

    def field(self, holder: Term, name: str, result: types.Type) -> tuple[llvm.Value, types.Type]:
        value, typ = self.of(holder)

        def read() -> llvm.Value:
            found = self._context.get_getattr(typ, name)(self._context, self._builder, typ, value, name)
            self._context.nrt.decref(self._builder, result, found)  # the object keeps it alive
            return found

        return self._if_bound(value, typ, read), result

    def _if_bound(self, owner: llvm.Value, typ: types.Type, read: Callable[[], llvm.Value]) -> llvm.Value:
        """A variable that is not bound is null, which the loop may never find out. It gives zeros."""
        builder = self._builder
        is_bound = cgutils.is_not_null(builder, self._context.make_helper(builder, typ, owner).meminfo)
        before = builder.block
        with cgutils.if_likely(builder, is_bound):
            found, inside = read(), builder.block
        joined = builder.phi(found.type)
        joined.add_incoming(found, inside)
        joined.add_incoming(found.type(None), before)
        return joined
