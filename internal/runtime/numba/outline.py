"""Reads a module from standard input, and writes as JSON which of its functions Numba's decorators replace.

The adapter runs this in a Python of its own, and none of the module runs. A function counts as replaced
only if the module proves it: taking one for interpreted costs no more than starting debugpy.
"""

from __future__ import annotations

import ast
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

# Not register_jitable or overload, which leave the function for Python to call.
REPLACING = {
    *(f"numba.{name}" for name in ("jit", "njit", "cfunc", "vectorize", "guvectorize", "stencil", "jitclass")),
    *(f"numba.core.decorators.{name}" for name in ("jit", "njit", "cfunc")),
    "numba.experimental.jitclass",
}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
UNKNOWN = "?"


def nodes_in(scope: ast.AST) -> Iterator[ast.AST]:
    """Give each node before its children, leaving out what is within a definition."""
    for node in ast.iter_child_nodes(scope):
        yield node
        if not isinstance(node, DEFINITIONS):
            yield from nodes_in(node)


class Names:
    """All that each name is bound to, on any branch, in a scope and in those around it."""

    def __init__(self, scope: ast.AST, outer: Names | None) -> None:
        self._outer = outer
        self._bindings: dict[str, list[str | ast.expr]] = defaultdict(list)
        self._starred: list[str] = outer._starred if outer else []
        for node in ast.walk(scope):
            for name in node.names if isinstance(node, (ast.Global, ast.Nonlocal)) else ():
                self._bindings[name].append(UNKNOWN)
        assigned: dict[ast.AST, ast.expr] = {}
        for node in nodes_in(scope):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                self._note_import(node)
            elif isinstance(node, ast.Assign):
                assigned.update((target, node.value) for target in node.targets)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._bindings[node.id].append(assigned.get(node, UNKNOWN))
            elif isinstance(node, ast.arg):
                self._bindings[node.arg].append(UNKNOWN)
            elif isinstance(node, DEFINITIONS):
                self._bindings[node.name].append(UNKNOWN)

    def _note_import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                top = alias.name.partition(".")[0]
                self._bindings[alias.asname or top].append(alias.name if alias.asname else top)
                continue
            origin = "." * node.level + (node.module or "")
            if alias.name == "*":
                self._starred.append(origin)
            else:
                self._bindings[alias.asname or alias.name].append(f"{origin}.{alias.name}")

    def _bindings_of(self, name: str) -> list[str | ast.expr]:
        return self._bindings.get(name, []) + (self._outer._bindings_of(name) if self._outer else [])

    def meanings(self, node: ast.expr, pending: frozenset[str] = frozenset()) -> set[str]:
        """Give the full names that an expression may stand for. A decorator with its options stands for itself."""
        if isinstance(node, ast.Attribute):
            return {f"{owner}.{node.attr}" for owner in self.meanings(node.value, pending)}
        if isinstance(node, ast.Call) and not any(map(forces_objects, node.keywords)):
            called = self.meanings(node.func, pending)
            return self.meanings(node.args[0], pending) if called == {"functools.partial"} and node.args else called
        if not isinstance(node, ast.Name) or node.id in pending:
            return {UNKNOWN}
        found: set[str] = set()
        for binding in self._bindings_of(node.id) or [f"{origin}.{node.id}" for origin in self._starred]:
            found |= {binding} if isinstance(binding, str) else self.meanings(binding, pending | {node.id})
        return found or {UNKNOWN}


def forces_objects(option: ast.keyword) -> bool:
    return option.arg == "forceobj" and not (isinstance(option.value, ast.Constant) and not option.value.value)


def leaves_compiled_code(block: ast.With, names: Names) -> bool:
    return any(name.endswith(".objmode") for item in block.items for name in names.meanings(item.context_expr))


def parts_of(scope: ast.AST, outer: Names | None = None) -> Iterator[dict[str, Any]]:
    """Give each function, each class and each objmode block, an outer one before those within it."""
    names = Names(scope, outer)
    for node in nodes_in(scope):
        if isinstance(node, DEFINITIONS):
            # Any other decorator that sees the function first may keep it, and call it.
            replaced = bool(node.decorator_list) and names.meanings(node.decorator_list[-1]) <= REPLACING
            first = min(part.lineno for part in (node, *node.decorator_list))
            kind = "function" if isinstance(node, FUNCTIONS) else "class"
            yield {"kind": kind, "name": node.name, "first": first, "last": node.end_lineno, "replaced": replaced}
            yield from parts_of(node, names)
        elif isinstance(node, ast.With) and leaves_compiled_code(node, names):
            yield {"kind": "objmode", "first": node.lineno, "last": node.end_lineno}


json.dump(list(parts_of(ast.parse(sys.stdin.buffer.read().decode(errors="replace")))), sys.stdout)
