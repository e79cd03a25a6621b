"""Finds where the code keeps each number that the user may set, or why setting it would not work.

Numba keeps a variable in several homes, one for each version of it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import Any

from numba.core import ir, ir_utils, types

from . import scopes
from .probes import Inherit, Probe, Store
from .record import Local, Record, held_type
from .scopes import Variable

NUMBERS = (types.Number, types.Boolean)

_FOLDED = "the compiler has built its constant value into the code"
_MERGED = "the compiler has merged it with another variable"
_PARALLEL = 'the compiler rearranges a parallel function; launch with "parallel": "serial"'


class Homes:
    def __init__(self, lower: Any, record: Record, probes: list[Probe]) -> None:
        self._lower = lower
        self._record = record
        self._is_parallel = lower.flags.auto_parallel.enabled or any(isinstance(p.action, Inherit) for p in probes)
        self._owners: dict[str, set[Variable]] = defaultdict(set)
        self._readers: dict[str, list[ir.Stmt]] = defaultdict(list)
        self._writers: dict[str, list[ir.Assign]] = defaultdict(list)
        self._merged: dict[Variable, bool] = {}
        self._folded: dict[Variable, bool] = {}
        self._stored: set[str] = set()
        self._shared: set[str] = set()
        self._homes: dict[Variable, list[str]] = defaultdict(list)
        # The variable that each home is of.
        self.locals: dict[str, Local] = {}
        if self._is_parallel:
            return
        self._index_statements()
        for probe in probes:
            if isinstance(probe.action, Store) and probe.var is not None:
                self._owners[probe.var.name].update(record.owners(probe.action.variable))
        self._stored = set(self._owners)
        self._follow_copies()
        self._find_shared()
        for name, owners in self._owners.items():
            for owner in owners:
                self._homes[owner].append(name)
            if isinstance(held_type(lower.typeof(name)), NUMBERS) and name not in self._shared:
                (owner,) = owners
                local = self.locals[name] = record.calls[owner.scope].locals[owner]
                local.is_settable = True

    def _find_shared(self) -> None:
        """Find the homes that may hold something other than the value of one variable."""

        def is_foreign(value: Any) -> bool:
            return value.name not in self._owners if isinstance(value, ir.Var) else not _is_undefined(value)

        waiting = [
            name
            for name, owners in self._owners.items()
            if len(owners) != 1 or name not in self._stored and any(is_foreign(w.value) for w in self._writers[name])
        ]
        while waiting:
            name = waiting.pop()
            if name not in self._shared:
                self._shared.add(name)
                waiting += [reader.target.name for reader in self._readers[name] if self.is_merge(reader)]

    def _index_statements(self) -> None:
        for block in self._lower.blocks.values():
            for statement in block.body:
                if isinstance(statement, ir.Assign):
                    self._writers[statement.target.name].append(statement)
                for name in reads(statement):
                    self._readers[name].append(statement)

    def _follow_copies(self) -> None:
        """Where two paths meet, Numba copies each one's version into a new one."""
        waiting = list(self._stored)
        while waiting:
            name = waiting.pop()
            for reader in self._readers[name]:
                if self.is_merge(reader) and not self._owners[name] <= self._owners[reader.target.name]:
                    self._owners[reader.target.name] |= self._owners[name]
                    waiting.append(reader.target.name)

    def is_merge(self, statement: ir.Stmt) -> bool:
        return (
            isinstance(statement, ir.Assign)
            and isinstance(statement.value, ir.Var)
            and not statement.target.is_temp
            and statement.target.name not in self._stored
        )

    def refusal(self, probe: Probe) -> str:
        """Say why the value that a probe stores cannot be changed afterwards, or give ""."""
        assert isinstance(probe.action, Store) and probe.var is not None
        variable = probe.action.variable
        if self._is_parallel:
            return _PARALLEL
        if not isinstance(held_type(self._lower.typeof(probe.var.name)), NUMBERS):
            return ""
        if variable not in self._merged:
            self._merged[variable] = not self._shared.isdisjoint(self._homes_of(variable))
        if self._merged[variable]:
            return _MERGED
        if not self._is_constant(probe.var.name):
            return ""
        if variable not in self._folded:
            self._folded[variable] = self._is_folded(variable)
        return _FOLDED if self._folded[variable] else ""

    def _homes_of(self, variable: Variable) -> set[str]:
        return {name for owner in self._record.owners(variable) for name in self._homes[owner]}

    def _is_folded(self, variable: Variable) -> bool:
        homes = self._homes_of(variable)
        constant = filter(self._is_constant, homes)
        is_read = all(self._reads_at_run_time(s, name) for name in constant for s in self._readers[name])
        return not is_read or not self._keeps_every_read(variable, homes)

    def _is_constant(self, name: str) -> bool:
        if isinstance(self._lower.typeof(name), types.Literal):
            return True
        value = self._definition(name)
        if isinstance(value, ir.Arg):
            return isinstance(self._lower.typeof("arg." + value.name), types.Omitted)
        while isinstance(value, ir.Expr) and value.op == "getattr":  # such as np.pi
            value = self._definition(value.value.name)
        return isinstance(value, (ir.Const, ir.Global, ir.FreeVar))

    def _definition(self, name: str) -> Any:
        seen = set()
        while len(self._writers[name]) == 1 and name not in seen:
            seen.add(name)
            value = self._writers[name][0].value
            if not isinstance(value, ir.Var):
                return value
            name = value.name
        return None

    def _reads_at_run_time(self, statement: ir.Stmt, name: str) -> bool:
        if isinstance(statement, (ir.SetItem, ir.StaticSetItem, ir.SetAttr)):
            return statement.value.name == name and reads(statement).count(name) == 1
        if not isinstance(statement, ir.Assign):
            return False
        value, target = statement.value, statement.target.name
        operation = getattr(value, "op", None)
        if isinstance(value, ir.Var) or operation == "cast":
            return target not in self._stored and not isinstance(self._lower.typeof(target), types.Literal)
        if operation == "call":
            callee = ir_utils.guard(ir_utils.get_definition, self._lower.func_ir, value.func)
            is_dynamic = getattr(callee, "value", None) not in (bool, slice)  # Numba evaluates these itself
        elif operation in ("binop", "inplace_binop"):
            is_dynamic = value.static_rhs is ir.UNDEFINED
        else:
            is_dynamic = operation in ("unary", "getitem")
        return is_dynamic and not any(isinstance(t, types.Literal) for t in self._lower.fndesc.calltypes[value].args)

    def _keeps_every_read(self, variable: Variable, homes: set[str]) -> bool:
        """A read that was folded away, as in a branch that is never taken, leaves no trace."""
        scope = scopes.numbered(variable.scope)
        if variable.name in (*scope.code.co_cellvars, *scope.code.co_freevars):
            return False
        kept = Counter(s.loc.line for name in homes for s in self._readers[name] if not self.is_merge(s))
        return not scope.loads(variable.name) - kept


def _is_undefined(value: Any) -> bool:
    return isinstance(value, ir.Expr) and value.op in ("null", "undef")


def reads(statement: ir.Stmt) -> list[str]:
    if isinstance(statement, (Probe, ir.Del)):
        return []
    if not isinstance(statement, ir.Assign):
        return [var.name for var in statement.list_vars()]
    if isinstance(statement.value, ir.Var):
        return [statement.value.name]
    return [var.name for var in statement.value.list_vars()] if isinstance(statement.value, ir.Inst) else []
