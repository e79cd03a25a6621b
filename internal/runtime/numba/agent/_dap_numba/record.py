"""The layout of the record: the block of a call's stack frame from which the adapter reads it.

Numba frees a variable after its last use, and splits one name into many. So the record has its own
copy of each local, with its own reference, and a state that says which copy is current.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from numba.core import types

from . import cpython, frozen, scopes
from .describe import Catalogue, Description
from .probes import Enter, Inherit, Label, Leave, Line, Probe, Store, Unbind
from .scopes import Variable

# The header's 64-bit words. record.go has the same list.
COOKIE, SITE, EXCEPTION, BAD_INDEX, BAD_LENGTH, BAD_AXIS, PARENT, WRITTEN, HEADER_SIZE = range(0, 72, 8)
# The record is valid only while its first word holds this.
LIVE = 0x6461706E756D6261
# A variable's state is one of these, or else the number of one of its states, from 1.
UNBOUND, CHANGING = 0, -1
# Or the fast code has let its memory go, or has not followed it through a loop.
LET_GO, NOT_KEPT = -2, -3
# The room after a record, for a compiled condition's sums and for the indexes at which a NaN was stored.
SCRATCH_WORDS = 8


@dataclass
class Slot:
    type: types.Type
    offset: int


@dataclass
class Local:
    state_offset: int
    slots: dict[types.Type, Slot] = field(default_factory=dict)
    states: list[Description] = field(default_factory=list)
    is_settable: bool = False

    def states_of(self, slot: Slot) -> list[int]:
        """Give those in which a slot is current."""
        return [number for number, state in enumerate(self.states, 1) if state.get("offset") == slot.offset]


@dataclass
class Call:
    """The part of a record that belongs to one scope."""

    scope: scopes.Scope
    caller_offset: int  # holds the site that it was called from
    position_offset: int  # holds the line and offset of its last event
    locals: dict[Variable, Local] = field(default_factory=dict)
    frozen: dict[str, Slot] = field(default_factory=dict)


def held_type(typ: types.Type) -> types.Type:
    return typ.literal_type if isinstance(typ, (types.IntegerLiteral, types.BooleanLiteral)) else typ


class Record:
    def __init__(self, context: Any, typemap: Mapping[str, types.Type], probes: list[Probe], root: Any) -> None:
        """Lay out what some probes need. root is the code of the function that they are in."""
        self.identity = os.urandom(8).hex()
        # Empty unless the function has a fast copy.
        self.fast: Description = {}
        self.size = HEADER_SIZE
        self.calls: dict[int, Call] = {}
        self.parent: Description | None = None
        self._catalogue = Catalogue(context)
        self._typemap = typemap
        self.sites: list[Description] = []
        numbers = sorted({_scope_of(probe) for probe in probes} - {None})
        self._scopes = [scopes.numbered(number) for number in numbers]
        self.root = next((scope for scope in self._scopes if scope.code is root), None)
        # The function's own part comes first, for a generator to keep between calls.
        if self.root is not None:
            self._add_call(self.root, probes)
        self.root_size = self.size
        for scope in self._scopes:
            if scope is not self.root:
                self._add_call(scope, probes)
        # Holds the address of the fast copy's record, by which the adapter knows a call in each of its copies.
        self.origin = self._reserve(8)
        for probe in probes:
            if isinstance(probe.action, Inherit):
                self.parent = probe.action.record

    def _add_call(self, scope: scopes.Scope, probes: list[Probe]) -> None:
        call = self.calls[scope.number] = Call(scope, self._reserve(8), self._reserve(8))
        for probe in probes:
            action = probe.action
            if isinstance(action, Enter) and action.scope == scope.number and not call.frozen:
                call.frozen = {name: self.slot(frozen.type_of(value)) for name, value in scope.frozen.items()}
            if not isinstance(action, (Store, Label, Unbind)):
                continue
            for variable in self.owners(action.variable):
                if variable.scope != scope.number:
                    continue
                if variable not in call.locals:
                    call.locals[variable] = Local(self._reserve(8))
                slots = call.locals[variable].slots
                if probe.var is not None and (typ := held_type(self._typemap[probe.var.name])) not in slots:
                    slots[typ] = self.slot(typ)

    def owners(self, variable: Variable) -> list[Variable]:
        """A nonlocal variable belongs to an enclosing function."""
        inner = scopes.numbered(variable.scope)
        if variable.name not in inner.code.co_freevars or variable.comprehension:
            return [variable]
        return [
            Variable(scope.number, variable.name)
            for scope in self._scopes
            if variable.name in scope.code.co_cellvars and scope.encloses(inner)
        ]

    def locals_for(self, variable: Variable) -> list[Local]:
        return [self.calls[owner.scope].locals[owner] for owner in self.owners(variable)]

    def all_locals(self) -> Iterator[Local]:
        return (local for call in self.calls.values() for local in call.locals.values())

    def _reserve(self, size: int) -> int:
        offset = self.size
        self.size += max(size + -size % 8, 8)  # an offset names one thing, even if that is empty
        return offset

    @property
    def scratch(self) -> int:
        return self.size

    def slot(self, typ: types.Type) -> Slot:
        return Slot(typ, self._reserve(self._catalogue.size(typ)))

    def place(self, slot: Slot) -> Description:
        return {"type": self._catalogue.number(slot.type), "offset": slot.offset}

    def holding(self, local: Local, slot: Slot, refusal: str) -> int:
        """Give the state in which a slot is current. refusal says why it cannot be set, if so."""
        return _number_in(local.states, {**self.place(slot), "refusal": refusal})

    def labelled(self, local: Local, label: Label) -> int:
        return _number_in(local.states, {"type": self._catalogue.text(label.text, label.unavailable)})

    def site(self, kind: str, scope: int = -1, **details: Any) -> int:
        """Number a place at which the code can stop."""
        self.sites.append({"kind": kind, "scope": scope, **details})
        return len(self.sites)

    @property
    def next_site(self) -> int:
        return len(self.sites) + 1

    def caller_of(self, place: int) -> int:
        return int(self.sites[place - 1]["caller"])

    def describe(self) -> Description:
        calls = [self._describe_call(call) for call in self.calls.values()]
        return {
            "version": 2 if self.fast else 1,  # as in version.go
            "id": self.identity,
            "fast": dict(self.fast) or None,
            "scopes": calls,
            "sites": self.sites,
            "types": self._catalogue.descriptions,
            "parent": self.parent,
            "scratch": self.scratch,
            "python": cpython.layout(),
        }

    def _describe_call(self, call: Call) -> Description:
        code = call.scope.code
        order = (*code.co_varnames, *code.co_cellvars)
        variables = sorted(call.locals, key=lambda v: (order.index(v.name), v.comprehension))
        return {
            **scopes.source_of(code),
            "number": call.scope.number,
            "caller": call.caller_offset,
            "generator": scopes.is_generator(code),
            "free": code.co_freevars,
            "enclosing": [scope.number for scope in self._scopes if scope.encloses(call.scope)],
            "frozen": [{"name": name, **self.place(slot)} for name, slot in call.frozen.items()],
            "variables": [
                {
                    "name": variable.name,
                    "state": local.state_offset,
                    "states": local.states,
                    "settable": local.is_settable,
                }
                for variable in variables
                for local in [call.locals[variable]]
            ],
        }


def _scope_of(probe: Probe) -> Any:
    action = probe.action
    if isinstance(action, (Enter, Leave, Line)):
        return action.scope
    return action.variable.scope if isinstance(action, (Store, Label, Unbind)) else None


def _number_in(states: list[Description], state: Description) -> int:
    if state not in states:
        states.append(state)
    return states.index(state) + 1
