"""Works back from a variable of Numba's IR to what the user wrote."""

from __future__ import annotations

from collections import defaultdict
from types import ModuleType
from typing import Any

from numba.core import ir

from .probes import Probe, Store


class Names:
    def __init__(self, lower: Any) -> None:
        self._lower = lower
        self._values: dict[str, list[Any]] = defaultdict(list)
        self._written: dict[str, str] = {}
        for block in lower.blocks.values():
            for statement in block.body:
                if isinstance(statement, ir.Assign):
                    self._values[statement.target.name].append(statement.value)
                elif isinstance(statement, Probe) and isinstance(statement.action, Store) and statement.var:
                    self._written[unversioned(statement.var)] = statement.action.variable.name

    def assigned(self, var: ir.Var) -> Any:
        """Give None unless the variable has just one assignment."""
        values = self._values.get(var.name, ())
        return values[0] if len(values) == 1 else None

    def definition(self, var: ir.Var) -> Any:
        """The same, through any copies."""
        seen = set()
        value: Any = var
        while isinstance(value, ir.Var) and value.name not in seen:
            seen.add(value.name)
            value = self.assigned(value)
        return value

    def constant(self, var: ir.Var) -> Any:
        """Give the global, or the module's attribute, that a variable holds."""
        value = self.definition(var)
        if is_expression(value, "getattr"):
            owner = self.constant(value.value)
            return vars(owner).get(value.attr) if isinstance(owner, ModuleType) else None
        return value.value if isinstance(value, (ir.Global, ir.FreeVar)) else None

    def callee(self, value: Any) -> Any:
        """Give the Python object that an expression calls, or else what Numba knows it by."""
        if not is_expression(value, "call"):
            return None
        named = self.constant(value.func)
        return getattr(self._lower.typeof(value.func.name), "typing_key", None) if named is None else named

    def receiver(self, call: ir.Expr) -> str:
        """Write the object whose method is called."""
        method = self.definition(call.func)
        return self.of(method.value) if is_expression(method, "getattr") else UNNAMED

    def of(self, var: ir.Var) -> str:
        """Write a value, as far as the IR still says what it is."""
        value = self.assigned(var)
        if not var.is_temp:
            return self._written.get(unversioned(var), unversioned(var))
        if isinstance(value, (ir.Global, ir.FreeVar)):
            return str(value.name)
        if is_expression(value, "getattr"):
            return f"{self.of(value.value)}.{value.attr}"
        if is_expression(value, "getitem", "static_getitem"):
            return f"{self.of(value.value)}[…]"
        if is_expression(value, "getiter"):
            return self.of(value.value)
        return self.of(value) if isinstance(value, ir.Var) and value.name != var.name else UNNAMED


UNNAMED = "(…)"


def unversioned(var: ir.Var) -> str:
    return var.name.partition(".")[0]


def is_expression(value: Any, *operations: str) -> bool:
    return isinstance(value, ir.Expr) and value.op in operations
