"""Runs the console's statements. An assignment reaches the program; any other change to it is reported as lost."""

from __future__ import annotations

import ast
import contextlib
import operator
import sys
import textwrap
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from .holdings import is_array, span_of
from .link import Link, Refusal
from .names import Names
from .rows import Rows

NOTHING = object()  # what a statement gives

_FILE = "<console>"
_IN_PLACE = {
    **{"Add": "iadd", "Sub": "isub", "Mult": "imul", "Div": "itruediv", "FloorDiv": "ifloordiv", "Mod": "imod"},
    **{"Pow": "ipow", "MatMult": "imatmul", "LShift": "ilshift", "RShift": "irshift"},
    **{"BitAnd": "iand", "BitOr": "ior", "BitXor": "ixor"},
}


class _Echo:
    def __getitem__(self, index: Any) -> Any:
        return index


def _mentioned(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, (ast.Import, ast.ImportFrom)) and "matplotlib" in ast.dump(node):
            yield "matplotlib"


def _root(target: ast.expr) -> str:
    while isinstance(target, (ast.Subscript, ast.Attribute)):
        target = target.value
    return target.id if isinstance(target, ast.Name) else ""


class _Place:
    """A target whose owner and index have been evaluated."""

    def __init__(self, target: ast.expr, owner: Any, key: Any) -> None:
        self.target, self.owner, self.key = target, owner, key

    def get(self) -> Any:
        return getattr(self.owner, self.key) if isinstance(self.target, ast.Attribute) else self.owner[self.key]

    def set(self, value: Any) -> None:
        if isinstance(self.target, ast.Attribute):
            setattr(self.owner, self.key, value)
        else:
            self.owner[self.key] = value

    def array(self) -> Any:
        """Give the array whose elements this is, if any."""
        owner = self.owner.base if type(self.owner).__name__ == "flatiter" else self.owner
        if not is_array(owner):
            return None
        is_elements = (
            self.key in ("real", "imag", "flat", *(owner.dtype.names or ())) if type(self.key) is str else True
        )
        return owner if is_elements or isinstance(self.target, ast.Subscript) else None


class Console:
    def __init__(self, names: Names, link: Link, rows: Rows) -> None:
        self._names, self._link, self._rows = names, link, rows

    def evaluate(self, text: str) -> Any:
        return self._run([ast.Expr(ast.parse(text.strip(), _FILE, "eval").body)])

    def execute(self, text: str) -> Any:
        """Give the value of the last statement, if it has one."""
        return self._run(ast.parse(textwrap.dedent(text).strip(), _FILE).body)

    def _run(self, statements: list[ast.stmt]) -> Any:
        result = NOTHING
        for statement in statements:
            self._names.prepare(_mentioned(statement))
            before = dict(self._names.namespace)
            try:
                result = self._run_one(statement, before)
            except NameError as error:
                name = str(error).partition("'")[2].partition("'")[0]
                if name in self._names.unavailable:
                    raise Refusal(f"{name} is unavailable in Python: {self._names.unavailable[name]}") from None
                raise
            finally:
                self._settle(before)
        return result

    def _run_one(self, statement: ast.stmt, before: dict[str, Any]) -> Any:
        if isinstance(statement, ast.Expr):
            return self._value(statement.value)
        if isinstance(statement, ast.Assign):
            value = self._value(statement.value)
            for target in statement.targets:
                result = self._assign(target, value, before)
            return result
        if isinstance(statement, ast.AugAssign):
            return self._update(statement, before)
        exec(compile(ast.Module([statement], []), _FILE, "exec", dont_inherit=True), self._names.namespace)
        return NOTHING

    def _value(self, node: ast.expr, extra: dict[str, Any] | None = None) -> Any:
        code = compile(ast.fix_missing_locations(ast.Expression(node)), _FILE, "eval", dont_inherit=True)
        return eval(code, self._names.namespace, extra)

    def _place(self, target: ast.expr) -> _Place:
        if isinstance(target, ast.Attribute):
            return _Place(target, self._value(target.value), target.attr)
        if isinstance(target, ast.Subscript):
            owner = self._value(target.value)
            index = ast.Subscript(ast.Name("<echo>", ast.Load()), target.slice, ast.Load())
            return _Place(target, owner, self._value(index, {"<echo>": _Echo()}))
        assert isinstance(target, ast.Name)
        return _Place(target, self._names.namespace, target.id)

    def _assign(self, target: ast.expr, value: Any, before: dict[str, Any]) -> Any:
        if not isinstance(target, (ast.Tuple, ast.List)):
            return self._store(self._place(target), value, before)
        # Python unpacks it, with its own errors.
        slots = [("*" if isinstance(part, ast.Starred) else "") + f"_{i}" for i, part in enumerate(target.elts)]
        parts = {"value": value}
        exec(f"[{', '.join(slots)}] = value", parts)
        for i, part in enumerate(target.elts):
            self._assign(part.value if isinstance(part, ast.Starred) else part, parts[f"_{i}"], before)
        return NOTHING

    def _update(self, statement: ast.AugAssign, before: dict[str, Any]) -> Any:
        place = self._place(statement.target)
        current = self._value(ast.Name(place.key, ast.Load())) if place.owner is self._names.namespace else place.get()
        operand = self._value(statement.value)
        apply = getattr(operator, _IN_PLACE[type(statement.op).__name__])
        if is_array(current) and self._names.holdings.owns(current):
            self._write_through(current, lambda: apply(current, operand), before)
            return current
        return self._store(place, apply(current, operand), before)

    def _store(self, place: _Place, value: Any, before: dict[str, Any]) -> Any:
        names, root, array = self._names, _root(place.target), place.array()
        is_name = isinstance(place.target, ast.Name)
        if array is not None and (names.holdings.owns(array) or array.size == 0):
            self._write_through(array, lambda: place.set(value), before)
        elif names.is_compiled(root):
            return self._store_number(place, value, before)
        elif is_name and names.is_own(root):
            raise Refusal(f"cannot set {root}: Python is frozen at this stop, so the write would be lost")
        elif is_name or root in names.made or isinstance(names.namespace.get(root), ModuleType):
            place.set(value)
            if not is_name and root not in names.made and names.is_programs(root):
                self._link.ask(
                    say=f"{ast.unparse(place.target)} has changed only in the console's copy of the program."
                )
        elif root:
            raise Refusal(
                f"cannot set {ast.unparse(place.target)}: Python is frozen at this stop, so the write would be lost"
            )
        else:
            raise Refusal(f"cannot set {ast.unparse(place.target)}: this value is not stored anywhere")
        return value if is_name else place.get()

    def _store_number(self, place: _Place, value: Any, before: dict[str, Any]) -> Any:
        """The adapter knows which variables can be set, and to what."""
        target = ast.unparse(place.target)
        if isinstance(place.target, ast.Subscript):
            key = place.key.item() if hasattr(place.key, "item") else place.key
            target = f"{ast.unparse(place.target.value)}[{key!r}]"
        scalar = None
        with contextlib.suppress(Exception):  # it is no number
            scalar = sys.modules["numpy"].array(value) if not hasattr(value, "__len__") or value.ndim == 0 else None
        if scalar is None or scalar.dtype.kind not in "biufc":
            advice = f": write {target}[...] = … to set its elements" if is_array(value) else ""
            raise Refusal(f"cannot set {target}: only numbers can be set{advice}")
        self._settle(before)
        self._names.refresh(self._link.ask(store={"target": target, "value": self._rows.row(scalar)})["frame"])
        before.update(self._names.namespace)
        return self._value(ast.parse(target, _FILE, "eval").body)

    def _write_through(self, array: Any, write: Callable[[], object], before: dict[str, Any]) -> None:
        self._settle(before)  # so that what the operands did on the way is left out
        write()
        start, end = span_of(array)
        self._link.ask(commit={"start": start, "end": end})

    def _settle(self, before: dict[str, Any]) -> None:
        """Have the copy agree with the program again, where it can, and say what was lost."""
        names = self._names
        for name in names.holdings.changed(list(names.used)):
            self._link.ask(say=f"{name} has changed only in the console's copy of the program.")
            if names.is_compiled(name):
                names.restore(name)
                before[name] = names.namespace[name]
        for name in names.rebound(before):
            if names.is_own(name):
                names.restore(name)
                self._link.ask(say=f"{name} is the program's, and keeps its value: only a plain assignment sets it.")
                continue
            if name not in names.made and names.is_programs(name):
                self._link.ask(say=f"{name} now names a value of the console's. The program's {name} is unchanged.")
            names.made.add(name)
        before.clear()
        before.update(names.namespace)
        self._link.ask(undo=names.holdings.spans_of(names.used))
