"""A statement of our own in Numba's IR, which survives inlining, SSA and dead code removal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Union

from numba.core import ir, ir_utils, typeinfer

from .scopes import Variable


@dataclass(frozen=True)
class Enter:
    """A call begins."""

    scope: int


@dataclass(frozen=True)
class Leave:
    """A call returns the probe's value, if it has one."""

    scope: int


@dataclass(frozen=True)
class Line:
    """CPython would report a line event here."""

    scope: int
    line: int
    offset: int
    # A conditional event happens only on coming from another line, or from a later offset.
    conditional: bool = False
    first: bool = False
    # It is no event, but a call of breakpoint().
    halts: bool = False

    @property
    def kind(self) -> str:
        return "breakpoint" if self.halts else "first" if self.first else "line"


@dataclass(frozen=True)
class Store:
    """A variable takes the probe's value."""

    variable: Variable
    is_argument: bool = False


@dataclass(frozen=True)
class Load:
    """A variable is read. Only checks need to know."""

    variable: Variable


@dataclass(frozen=True)
class Label:
    """A variable takes something that cannot be held, so a text stands for it."""

    variable: Variable
    text: str
    # The text says why the value is unknown, not what it is.
    unavailable: bool = False


@dataclass(frozen=True)
class Unbind:
    variable: Variable


@dataclass(frozen=True)
class Lend:
    """The record's address goes into a variable of the IR, for a parallel loop's workers."""

    name: str


@dataclass(frozen=True)
class Inherit:
    """A worker receives that address, with the description of what lies there."""

    record: dict[str, Any]


Action = Union[Enter, Leave, Line, Store, Load, Label, Unbind, Lend, Inherit]


class Probe(ir.Stmt):
    def __init__(self, action: Action | None, loc: ir.Loc, var: ir.Var | None = None) -> None:
        self.action = action
        self.loc = loc
        self.var = var

    def __str__(self) -> str:
        return f"probe {self.action} {self.var or ''}"


def removed(store: Store) -> Label:
    reason = 'Numba has optimised it away; a breakpoint in the function, or "debugBuild": "always", keeps it'
    return Label(store.variable, reason, unavailable=True)


def probes_in(blocks: Iterable[ir.Block]) -> Iterator[Probe]:
    return (statement for block in blocks for statement in block.find_insts(Probe))


def strip(block: ir.Block) -> None:
    block.body = [statement for statement in block.body if not isinstance(statement, Probe)]


def _visit_var(probe: Probe, callback: Any, data: Any) -> None:
    probe.var = ir_utils.visit_vars_inner(probe.var, callback, data)


ir_utils.visit_vars_extensions[Probe] = _visit_var
typeinfer.typeinfer_extensions[Probe] = lambda probe, inferer: None
