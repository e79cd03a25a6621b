"""Makes a number that the user sets reach the code that reads it, or finds out why it cannot.

Numba keeps a variable in several homes, one for each version of it. These move into the record, where
the adapter can write them all, and the code must read them again after every marker.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import Any

from llvmlite import ir as llvm
from numba.core import base, ir, ir_utils, types

from . import machine, scopes
from .hooks import Original, around
from .probes import Inherit, Probe, Store
from .record import Record, held_type
from .scopes import Variable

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
        if self._is_parallel:
            return
        self._index_statements()
        for probe in probes:
            if isinstance(probe.action, Store) and probe.var is not None:
                self._owners[probe.var.name].update(record.owners(probe.action.variable))
        self._stored = set(self._owners)
        for name in self._stored:
            self._follow_copies(name)
        for name, owners in self._owners.items():
            typ = held_type(lower.typeof(name))
            if isinstance(typ, (types.Number, types.Boolean)):
                slot = record.slot(typ)
                for owner in owners:
                    record.calls[owner.scope].locals[owner].homes[name] = slot

    def _index_statements(self) -> None:
        for block in self._lower.blocks.values():
            for statement in block.body:
                if isinstance(statement, ir.Assign):
                    self._writers[statement.target.name].append(statement)
                for name in _reads(statement):
                    self._readers[name].append(statement)

    def _follow_copies(self, name: str) -> None:
        """Where two paths meet, Numba copies each one's version into a new one."""
        for reader in self._readers[name]:
            if self._is_merge(reader) and not self._owners[name] <= self._owners[reader.target.name]:
                self._owners[reader.target.name] |= self._owners[name]
                self._follow_copies(reader.target.name)

    def _is_merge(self, statement: ir.Stmt) -> bool:
        return (
            isinstance(statement, ir.Assign)
            and isinstance(statement.value, ir.Var)
            and not statement.target.is_temp
            and statement.target.name not in self._stored
        )

    def move_into(self, memory: machine.Memory) -> None:
        for call in self._record.calls.values():
            for local in call.locals.values():
                for name, slot in local.homes.items():
                    self._lower._singly_assigned_vars.discard(name)  # or it would stay in a register
                    self._lower.varmap[name] = memory.slot(slot)
                    self._lower.varmap[name].dap_home = True

    def refusal(self, probe: Probe) -> str:
        """Say why the value that a probe stores cannot be changed afterwards, or give ""."""
        assert isinstance(probe.action, Store) and probe.var is not None
        if self._is_parallel:
            return _PARALLEL
        if not isinstance(held_type(self._lower.typeof(probe.var.name)), (types.Number, types.Boolean)):
            return ""
        owners = set(self._record.owners(probe.action.variable))
        homes = [name for name, found in self._owners.items() if found & owners]
        if any(self._owners[name] != owners for name in homes):
            return _MERGED
        constant = [name for name in homes if self._is_constant(name)]
        if probe.var.name not in constant:
            return ""
        is_read = all(self._reads_at_run_time(s, name) for name in constant for s in self._readers[name])
        return "" if is_read and self._keeps_every_read(probe.action.variable, homes) else _FOLDED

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
            return statement.value.name == name and _reads(statement).count(name) == 1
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

    def _keeps_every_read(self, variable: Variable, homes: list[str]) -> bool:
        """A read that was folded away, as in a branch that is never taken, leaves no trace."""
        scope = scopes.numbered(variable.scope)
        if variable.name in (*scope.code.co_cellvars, *scope.code.co_freevars):
            return False
        kept = Counter(s.loc.line for name in homes for s in self._readers[name] if not self._is_merge(s))
        return not scope.loads(variable.name) - kept


def _reads(statement: ir.Stmt) -> list[str]:
    if isinstance(statement, Probe):
        return []
    if not isinstance(statement, ir.Assign):
        return [var.name for var in statement.list_vars()]
    if isinstance(statement.value, ir.Var):
        return [statement.value.name]
    return [var.name for var in statement.value.list_vars()] if isinstance(statement.value, ir.Inst) else []


@around(base.BaseContext, "cast")
def _cast(original: Original, context: Any, builder: Any, val: Any, fromty: Any, toty: Any) -> Any:
    """After `x = 5`, Numba would use 5 itself wherever it needs x as a number."""
    from_home = isinstance(val, llvm.LoadInstr) and getattr(val.operands[0], "dap_home", False)
    if from_home and isinstance(toty, (types.Number, types.Boolean)) and not isinstance(toty, types.Literal):
        fromty = held_type(fromty)
    return original(context, builder, val, fromty, toty)
