"""Stops the program where Numba has failed to type one of the user's functions, and says why in the user's terms."""

from __future__ import annotations

import ctypes
import json
import re
import threading
from collections.abc import Iterator
from types import CodeType
from typing import Any

from numba.core import errors, ir, typeinfer, types

from . import scopes, usercode
from .checks import library
from .hooks import Original, around
from .naming import is_expression, unversioned

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_CANNOT_UNIFY = re.compile(r"Cannot unify (.*) for '([^'.]+)[^']*', defined at")
_NO_IMPLEMENTATION = re.compile(r"No implementation of function .* found for signature:\s*>>> (.*)")


class _Failure:
    """A function that could not be typed."""

    def __init__(self, code: CodeType, arguments: tuple[Any, ...], error: errors.TypingError) -> None:
        self.code = code
        self.text = _COLOUR.sub("", str(error))
        self._arguments = arguments
        self._inferer = _state.inferers.get(code)
        loc = error.loc
        is_inside = loc is not None and loc.filename == code.co_filename and loc.line in scopes.source_of(code)["lines"]
        self._line = loc.line if is_inside else code.co_firstlineno
        if clashing := self._clashing() or self._clashing_returns():  # Numba blames where the paths meet, or nowhere
            self._line = clashing[-1][0].loc.line

    @property
    def first_line(self) -> str:
        lines = (line.strip() for line in self.text.splitlines())
        return next((line for line in lines if line and not line.startswith("Failed in ")), "")

    def _assignments(self) -> Iterator[tuple[ir.Assign, types.Type | None]]:
        if self._inferer is None:
            return
        for block in self._inferer.blocks.values():
            for statement in block.find_insts(ir.Assign):
                if not is_expression(statement.value, "phi", "null", "undef"):
                    variable = dict.get(self._inferer.typevars, statement.target.name)
                    yield statement, types.unliteral(variable.type) if variable and variable.defined else None

    def _typed(self) -> list[tuple[ir.Assign, types.Type]]:
        typed = ((statement, typ) for statement, typ in self._assignments() if typ is not None)
        return sorted(typed, key=lambda pair: pair[0].loc.line)

    def _clashing(self) -> list[tuple[ir.Assign, types.Type]]:
        """Give the assignments of a variable that has no one type."""
        unify = _CANNOT_UNIFY.match(self.first_line)
        is_named = unify is not None and not unify[2].startswith("$")
        return [pair for pair in self._typed() if unify and is_named and unversioned(pair[0].target) == unify[2]]

    def _clashing_returns(self) -> list[tuple[ir.Assign, types.Type]]:
        if not self.first_line.startswith("Can't unify return type"):
            return []
        return [(statement, typ) for statement, typ in self._typed() if is_expression(statement.value, "cast")]

    def explain(self) -> str:
        arguments = ", ".join(f"{name}: {typ}" for name, typ in zip(self.code.co_varnames, self._arguments))
        return "\n".join([f"{scopes.qualified_name(self.code)}({arguments}) cannot be compiled.", *self._causes()])

    def _causes(self) -> list[str]:
        if clashing := self._clashing():
            given = [
                f"  it is passed as {typ}" if isinstance(s.value, ir.Arg) else f"  line {s.loc.line} gives it {typ}"
                for s, typ in clashing
            ]
            return [f"{unversioned(clashing[0][0].target)} must have one type, but:", *dict.fromkeys(given)]
        if clashing := self._clashing_returns():
            returned = [f"  line {statement.loc.line} returns {typ}" for statement, typ in clashing]
            return ["Its result must have one type, but:", *dict.fromkeys(returned)]
        if unify := _CANNOT_UNIFY.match(self.first_line):
            return [f"This expression must have one type, but has {unify[1]}."]
        if self.first_line.startswith("No implementation") and (call := _NO_IMPLEMENTATION.search(self.text)):
            return [f"Numba has no {call[1].strip()}."]
        return [self.first_line]

    def describe(self) -> dict[str, Any]:
        found: dict[str, dict[str, None]] = {name: {} for name in (*self.code.co_varnames, *self.code.co_cellvars)}
        for statement, typ in self._assignments():
            if typ is not None and unversioned(statement.target) in found:
                found[unversioned(statement.target)][str(typ)] = None
        return {
            "name": scopes.qualified_name(self.code),
            "file": usercode.path_of(self.code),
            "line": self._line,
            "locals": [{"name": name, "types": list(inferred)} for name, inferred in found.items()],
        }


class _State(threading.local):
    def __init__(self) -> None:
        self.inferers: dict[CodeType, typeinfer.TypeInferer] = {}
        self.failures: list[_Failure] = []


_state = _State()


class _Text(ctypes.Structure):
    _fields_ = (("bytes", ctypes.c_char_p), ("length", ctypes.c_uint64))


@around(typeinfer.TypeInferer, "build_constraint")
def _begin_typing(original: Original, inferer: typeinfer.TypeInferer) -> None:
    """The error does not lead back to the types that were known."""
    if usercode.is_users(inferer.func_id.code):
        _state.inferers[inferer.func_id.code] = inferer
    original(inferer)


def note(code: CodeType, arguments: tuple[Any, ...], error: Exception) -> None:
    if isinstance(error, errors.TypingError):
        _state.failures.append(_Failure(code, arguments, error))


def show(error: Exception) -> None:
    """Come as an error leaves the outermost compilation. A callee's has a part in it only if it is quoted there."""
    text = _COLOUR.sub("", str(error))
    chain = {failure.code: failure for failure in _state.failures if failure.first_line in text}
    if not chain or not isinstance(error, errors.TypingError):
        return
    failures = list(chain.values())
    description = {"message": failures[0].explain(), "text": text, "calls": [one.describe() for one in failures]}
    data = json.dumps(description).encode()
    published = _Text.in_dll(library.loaded(), "dap_numba_typing_error")
    published.bytes, published.length = data, len(data)
    library.loaded().dap_numba_fail_typing()


def forget() -> None:
    _state.inferers.clear()
    _state.failures.clear()
