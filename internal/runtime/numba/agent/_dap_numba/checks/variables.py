"""Finds the reads of a local that is unbound, or whose value depends on the order of a prange loop's iterations."""

from __future__ import annotations

import operator
from typing import Any, NamedTuple

from llvmlite import ir as llvm
from numba.core import cgutils, ir

from .. import flow, machine
from ..machine import WORD
from ..naming import is_expression, unversioned
from ..probes import Enter, Label, Load, Probe, Store, Unbind
from ..scopes import Variable
from . import findings
from .findings import Hole, Related, Text
from .function import Function
from .kinds import Check
from .loops import Loop, Loops

# The operators by which Numba reduces. The first of each pair commutes.
_FAMILIES = ((operator.add, operator.sub), (operator.mul, operator.truediv))
_FOR_UNBOUND = "Assign it on every path. Python would raise UnboundLocalError here, but Numba goes on."
_FOR_CARRIED = (
    "Only +=, -=, *=, /=, min and max are reduced, and their result is for after the loop. Otherwise use range."
)
_FOR_LOST = "Reduce it with +=, min or max, or store it in an array."


class _Stamp(NamedTuple):
    """The words that say which iteration has assigned a variable."""

    turn: llvm.Value
    iteration: llvm.Value
    spot: llvm.Value
    is_reduced: llvm.Value


def _action(statement: ir.Stmt, kind: type) -> Any:
    return statement.action if isinstance(statement, Probe) and isinstance(statement.action, kind) else None


def _bound_after(statement: ir.Stmt, bound: frozenset[Variable]) -> frozenset[Variable]:
    action = statement.action if isinstance(statement, Probe) else None
    if isinstance(action, (Store, Label)):
        return bound if action.variable in bound else bound | {action.variable}
    if isinstance(action, Enter):
        return frozenset(variable for variable in bound if variable.scope != action.scope)
    return bound - {action.variable} if isinstance(action, Unbind) else bound


class Variables:
    def __init__(self, function: Function, loops: Loops) -> None:
        self._function = function
        self._loops = loops
        self._bound = flow.certain_before(function.lower.blocks, _bound_after)
        self._stamps: dict[Variable, _Stamp] = {}
        # By their ids: the loads and stores of reductions, and the expressions that reduce into an array.
        self._reducing: set[int] = set()
        for loop in loops.all:
            self._find_reductions(loop)

    def is_reduction(self, expression: ir.Expr) -> bool:
        return id(expression) in self._reducing

    def _find_reductions(self, loop: Loop) -> None:
        loads: dict[Variable, list[ir.Stmt]] = {}
        updates, private = [], set()
        for statement in loop.body:
            if load := _action(statement, Load):
                loads.setdefault(load.variable, []).append(statement)
            elif store := _action(statement, Store):
                if store.variable not in self._stamps:
                    self._stamps[store.variable] = _Stamp(*(self._function.variable() for _ in _Stamp._fields))
                value = self._function.names.definition(statement.var)
                if loads.get(store.variable) and self._is_update(value, unversioned(statement.var)):
                    self._reducing |= {id(statement), id(loads[store.variable].pop())}
                    updates.append((store.variable, value))
                else:
                    private.add(store.variable)
        self._reducing |= {id(value) for variable, value in updates if variable not in private}

    def _is_update(self, value: Any, name: str, family: tuple[Any, ...] | None = None) -> bool:
        names = self._function.names
        if is_expression(value, "binop", "inplace_binop"):
            operation = value.immutable_fn if value.op == "inplace_binop" else value.fn
            family = family or next((pair for pair in _FAMILIES if operation in pair), ())
            operands = [value.lhs, value.rhs][: len(family) - family.index(operation)] if operation in family else []
        elif (callee := names.callee(value)) in (min, max) and family in (None, (callee,)):
            family, operands = (callee,), value.args
        else:
            return False
        return any(unversioned(var) == name or self._is_update(names.definition(var), name, family) for var in operands)

    def probe(self, probe: Probe) -> None:
        action = probe.action
        if isinstance(action, Load):
            if action.variable not in self._bound.get(id(probe), [action.variable]):
                self._check_bound(action.variable)
            if action.variable in self._stamps and id(probe) not in self._reducing:
                self._check_order(action.variable.name, self._stamps[action.variable], self._loops.contain(probe))
        elif isinstance(action, Store) and action.variable in self._stamps:
            self._stamp(probe, self._stamps[action.variable])

    def _check_bound(self, variable: Variable) -> None:
        function, builder = self._function, self._function.builder
        call = function.recorder.record.calls.get(variable.scope)
        if call and variable in call.locals and function.looks_for(Check.UNINITIALIZED):
            state = function.recorder.memory.load(call.locals[variable].state_offset)
            with machine.if_rarely(builder, cgutils.is_null(builder, state)):
                message = [f"this line reads {variable.name}, which has not been assigned on this path"]
                findings.report(function, Check.UNINITIALIZED, message, _FOR_UNBOUND)

    def _stamp(self, probe: Probe, stamp: _Stamp) -> None:
        """An update keeps the stamp of the value that it builds on."""
        builder, loops, is_update = self._function.builder, self._loops, id(probe) in self._reducing
        if not loops.contain(probe):
            builder.store(WORD(0), stamp.turn)
            return
        is_first = builder.icmp_unsigned("<", builder.load(stamp.turn), builder.load(loops.first_turn))
        with builder.if_then(is_first if is_update else cgutils.true_bit):
            builder.store(builder.load(loops.turn), stamp.turn)
            builder.store(builder.load(loops.index), stamp.iteration)
            builder.store(WORD(self._function.here("assigned")), stamp.spot)
            builder.store(WORD(int(is_update)), stamp.is_reduced)

    def _check_order(self, name: str, stamp: _Stamp, is_in_loop: bool) -> None:
        function, builder, loops = self._function, self._function.builder, self._loops
        turn = builder.load(stamp.turn)
        other = Hole(builder.load(stamp.iteration))
        assignment = Related(["Iteration ", other, " assigned it"], builder.load(stamp.spot))
        is_this_loops = builder.icmp_unsigned(">=", turn, builder.load(loops.first_turn))
        if is_in_loop:
            is_earlier = builder.icmp_unsigned("<", turn, builder.load(loops.turn))
            with machine.if_rarely(builder, builder.and_(is_this_loops, is_earlier)):
                this = Hole(builder.load(loops.index))
                message: Text = ["iteration ", this, f" reads {name}, which carries a value from iteration ", other]
                findings.report(function, Check.RACE, message, _FOR_CARRIED, [assignment])
        is_private = builder.and_(
            cgutils.is_not_null(builder, turn), cgutils.is_null(builder, builder.load(stamp.is_reduced))
        )
        with machine.if_rarely(builder, builder.and_(is_private, builder.not_(is_this_loops))):
            lost = f"this line reads {name} after a prange loop that assigned it, and may get any or no thread's value"
            findings.report(function, Check.RACE, [lost], _FOR_LOST, [assignment])
