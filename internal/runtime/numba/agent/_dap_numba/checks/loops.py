"""Finds the loops that a plain run would share among threads, and follows their iterations."""

from __future__ import annotations

from typing import NamedTuple

import numba
from numba.core import analysis, cgutils, ir, types

from .. import flow
from ..machine import WORD
from ..naming import is_expression
from . import library, races
from .function import Function


class Loop(NamedTuple):
    step: ir.Assign  # takes the next index
    body: list[ir.Stmt]


def _parallel_loops(function: Function) -> list[Loop]:
    """Numba leaves a loop serial if it is within another, or if it can be left early."""
    blocks, names = function.lower.blocks, function.names
    found = {}
    for head, loop in analysis.compute_cfg_from_blocks(blocks).loops().items():
        for step in blocks[head].find_insts(ir.Assign):
            if not is_expression(step.value, "iternext"):
                continue
            iterator = names.definition(step.value.value)
            callee = names.callee(names.definition(iterator.value)) if is_expression(iterator, "getiter") else None
            if (callee is numba.prange or callee is numba.pndindex) and len(loop.entries) == len(loop.exits) == 1:
                found[head] = (step, loop.body)
    order = flow.in_order(blocks)
    return [
        Loop(step, [statement for label in order if label in body for statement in blocks[label].body])
        for head, (step, body) in found.items()
        if not any(head in other and other is not body for _, other in found.values())
    ]


class Loops:
    def __init__(self, function: Function, is_parallel: bool) -> None:
        self._function = function
        self.all = _parallel_loops(function) if is_parallel else []
        self._steps = {id(loop.step) for loop in self.all}
        self._within = {id(statement) for loop in self.all for statement in loop.body}
        # The library follows one loop at a time.
        self._is_followed = function.variable()
        # The call's iterations are counted on from one loop to the next, from 1.
        self.turn, self.first_turn = function.variable(), function.variable(1)
        self.index = function.variable()

    def contain(self, statement: ir.Stmt) -> bool:
        return id(statement) in self._within

    def after(self, statement: ir.Stmt) -> None:
        if id(statement) not in self._steps:
            return
        function, builder = self._function, self._function.builder
        pair = function.operand(statement.target)
        with builder.if_else(function.context.pair_second(builder, pair.value, pair.type)) as (goes_on, ends):
            with goes_on:
                index = builder.sub(builder.add(builder.load(self.turn), WORD(1)), builder.load(self.first_turn))
                if isinstance(pair.type.first_type, types.Integer):
                    first = function.context.pair_first(builder, pair.value, pair.type)
                    index = function.context.cast(builder, first, pair.type.first_type, types.int64)
                builder.store(index, self.index)
                self._begin_iteration()
            with ends:
                builder.store(builder.add(builder.load(self.turn), WORD(1)), self.first_turn)
                self.end()

    def _begin_iteration(self) -> None:
        builder = self._function.builder
        builder.store(builder.add(builder.load(self.turn), WORD(1)), self.turn)
        with builder.if_then(cgutils.is_null(builder, builder.load(self._is_followed)), likely=False):
            builder.store(library.call(builder, "begin_loop", builder.load(self.index)), self._is_followed)
        with builder.if_then(cgutils.is_not_null(builder, builder.load(self._is_followed)), likely=True):
            races.advance(builder)

    def end(self) -> None:
        """An exception may end a loop too."""
        builder = self._function.builder
        if self.all:
            with builder.if_then(cgutils.is_not_null(builder, builder.load(self._is_followed))):
                library.call(builder, "end_loop")
                builder.store(WORD(0), self._is_followed)
