"""Plants probes while Numba turns a user's bytecode into IR.

Only here is it known which assignments the user wrote. But Numba's clean-ups of fresh IR match exact
runs of statements, so the probes wait in a copy of each block until those are done.
"""

from __future__ import annotations

import contextlib
import dis
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType
from typing import Any

import numba
from numba.core import interpreter, ir
from numba.core.unsafe import refcount

from . import closures, comprehensions, frozen, usercode
from .checks import kinds
from .hooks import Original, around
from .lines import LineEvents
from .probes import Enter, Leave, Load, Probe, Store, Unbind
from .scopes import Scope, Variable, body_lines, operands

# Numba puts an instruction of its own before the function's.
_OFFSET_SHIFT = 2
_COUNT_READERS = (refcount.get_refcount, refcount.dump_refcount)


@dataclass
class Planting:
    """What one compilation wants, and what it has been given."""

    wanted: bool
    wants_fast_copy: bool = False
    # No one is looking at the function. If it is parallel too, Numba rearranges it as if it had no probes.
    is_unwatched: bool = False
    rearranges: bool = False
    is_made_serial: bool = False
    # The calls of prange on these lines become calls of range.
    serial_lines: frozenset[int] = frozenset()
    checks: kinds.Check = kinds.NONE

    done: bool = False
    has_fast_copy: bool = False
    is_removing: bool = False


class _Current(threading.local):
    planting = Planting(wanted=False)


_current = _Current()


def current() -> Planting:
    return _current.planting


@contextlib.contextmanager
def planting(wanted: bool, **wishes: Any) -> Iterator[Planting]:
    outer, _current.planting = _current.planting, Planting(wanted, **wishes)
    try:
        yield _current.planting
    finally:
        _current.planting = outer


class _Planter:
    def __init__(self, reader: interpreter.Interpreter) -> None:
        code = reader.func_id.code
        self._reader = reader
        self._scope = Scope(code)
        self._scope.is_unwatched = _current.planting.is_unwatched
        self._lines = body_lines(code)
        self._instructions = {i.offset: i for i in dis.get_instructions(code)}
        self._loans = comprehensions.loans(list(self._instructions.values()))
        self._events = LineEvents(self._scope.number)
        # Each block's statements as they were first made, with the probes among them.
        self._bodies: dict[int, list[ir.Stmt]] = {}
        self._copied: dict[int, int] = {}
        self._offset = -1
        self._followed = _assigned_locals(code) if _current.planting.checks & kinds.SERIAL else set()

    def _add(self, probe: Probe | None = None) -> None:
        label, body = self._reader.current_block_offset, self._reader.current_block.body
        copy = self._bodies.setdefault(label, [])
        copy += body[self._copied.get(label, 0) :]
        self._copied[label] = len(body)
        if probe is not None:
            copy.append(probe)

    def enter(self) -> None:
        self._add(Probe(Enter(self._scope.number), self._reader.loc))

    def advance(self, shifted_offset: int) -> None:
        """Go through the block's instructions up to one. Numba skips those that only move the stack."""
        label, loc = self._reader.current_block_offset, self._reader.loc
        first, self._offset = max(self._offset + 1, label - _OFFSET_SHIFT), shifted_offset - _OFFSET_SHIFT
        for offset in range(first, self._offset + 1):
            found = self._instructions.get(offset)
            if found is None or found.opname == "END_FOR":  # CPython jumps over it
                continue
            self._add(self._events.before(label, offset, self._lines.get(offset, 0), loc))
            if found.opname == "DELETE_FAST":
                self._add(Probe(Unbind(Variable(self._scope.number, found.argval)), loc))
            for name in _loaded_by(found) if self._followed else ():
                if name in self._followed:
                    self._add(
                        Probe(Load(self._variable(name, offset)), loc.with_lineno(self._lines.get(offset, loc.line)))
                    )

    def _loans_at(self, name: str, offset: int) -> list[comprehensions.Loan]:
        return [loan for loan in self._loans if loan.name == name and loan.start < offset <= loan.end]

    def _variable(self, name: str, offset: int) -> Variable:
        loans = self._loans_at(name, offset)
        return Variable(self._scope.number, name, loans[-1].start if loans else 0)

    def stored(self, name: str, target: ir.Var) -> None:
        if self._offset < 0:
            # A comprehension's only argument is its iterator, which has no name in the source.
            written = name in self._scope.code.co_varnames
        else:
            instruction = self._instructions.get(self._offset)
            written = (
                instruction is not None
                and instruction.opname.startswith(("STORE_FAST", "STORE_DEREF"))
                and name in operands(instruction)
            )
        if not written:
            return
        loans, variable = self._loans_at(name, self._offset), self._variable(name, self._offset)
        if loans and loans[-1].end == self._offset:
            self._add(Probe(Unbind(variable), self._reader.loc))
        else:
            self._add(Probe(Store(variable, is_argument=self._offset < 0), self._reader.loc, target))

    def end_block(self) -> None:
        reader = self._reader
        if not reader.current_block.is_terminated:
            self.advance(min(label for label in reader.dfa.infos if label > reader.current_block_offset) - 1)
        self._add()

    def prepare(self, func_ir: ir.FunctionIR) -> None:
        """Complete the copies, before the clean-ups change the blocks' shape."""
        self._scope.frozen = frozen.collect(func_ir)
        self._scope.reads_reference_counts = any(
            isinstance(s.value, ir.Global) and any(s.value.value is reader for reader in _COUNT_READERS)
            for block in func_ir.blocks.values()
            for s in block.find_insts(ir.Assign)
        )
        for label, block in func_ir.blocks.items():
            body = self._bodies[label]
            if not body or body[-1] is not block.terminator:
                body.append(block.terminator)
            if isinstance(block.terminator, ir.Return):
                cast = body[-2]
                body.insert(-2, Probe(Leave(self._scope.number), cast.loc, cast.value.value))
        self._events.settle(self._bodies)

    def plant(self, func_ir: ir.FunctionIR) -> None:
        homes = {id(s): block for block in func_ir.blocks.values() for s in block.body}
        originals = {id(s) for body in self._bodies.values() for s in body}
        remade = {
            s.target.name: s
            for block in func_ir.blocks.values()
            for s in block.find_insts(ir.Assign)
            if id(s) not in originals
        }
        before: dict[int, list[Probe]] = {}
        for body in self._bodies.values():
            waiting: list[Probe] = []
            for statement in body:
                if isinstance(statement, Probe):
                    waiting.append(statement)
                    continue
                if id(statement) not in homes and isinstance(statement, ir.Assign):
                    if statement.target.is_temp:
                        statement = remade.get(statement.target.name, statement)
                if id(statement) in homes:
                    before.setdefault(id(statement), []).extend(waiting)
                    waiting = []
        for block in func_ir.blocks.values():
            block.body = [new for s in block.body for new in (*before.get(id(s), ()), s)]


def _assigned_locals(code: CodeType) -> set[str]:
    stores = (one for one in dis.get_instructions(code) if one.opname.startswith(("STORE_FAST", "STORE_DEREF")))
    return {name for store in stores for name in operands(store)} - set(code.co_freevars)


def _loaded_by(instruction: dis.Instruction) -> tuple[str, ...]:
    """A pair that stores first is passed over, as its probe would come before the store."""
    is_load = instruction.opname.startswith(("LOAD_FAST", "LOAD_DEREF")) and instruction.opname != "LOAD_FAST_AND_CLEAR"
    return operands(instruction) if is_load else ()


def _planter(reader: interpreter.Interpreter) -> _Planter | None:
    return getattr(reader, "dap_planter", None)


@around(interpreter.Interpreter, "init_first_block")
def _begin(original: Original, reader: interpreter.Interpreter) -> None:
    """This comes before the arguments are stored."""
    if _current.planting.wanted and usercode.is_users(reader.func_id.code):
        _current.planting.done = True
        reader.dap_planter = _Planter(reader)
        reader.dap_planter.enter()
    original(reader)


@around(interpreter.Interpreter, "_dispatch")
def _dispatch(original: Original, reader: interpreter.Interpreter, inst: Any, kws: Any) -> Any:
    """Many instructions, and so some whole lines, leave nothing in the IR."""
    if planter := _planter(reader):
        planter.advance(inst.offset)
    return original(reader, inst, kws)


@around(interpreter.Interpreter, "store")
def _store(
    original: Original, reader: interpreter.Interpreter, value: Any, name: str, *args: Any, **kwargs: Any
) -> ir.Var:
    """The IR's name for a variable differs from one assignment to the next."""
    target = original(reader, value, name, *args, **kwargs)
    if planter := _planter(reader):
        planter.stored(name, target)
    return target


@around(interpreter.Interpreter, "_remove_unused_temporaries")
def _end_block(original: Original, reader: interpreter.Interpreter) -> None:
    """This is the first of the clean-ups."""
    if planter := _planter(reader):
        planter.end_block()
    original(reader)


@around(interpreter.Interpreter, "post_process")
def _finish(
    original: Original, reader: interpreter.Interpreter, peepholes: Any, func_ir: ir.FunctionIR
) -> ir.FunctionIR:
    """These are the last of them."""
    planter = _planter(reader)
    if planter is None:
        return original(reader, peepholes, func_ir)
    planter.prepare(func_ir)
    func_ir = original(reader, peepholes, func_ir)
    planter.plant(func_ir)
    closures.release_functions(func_ir)
    _make_serial(func_ir, _current.planting.serial_lines)
    return func_ir


def _make_serial(func_ir: ir.FunctionIR, lines: frozenset[int]) -> None:
    for block in func_ir.blocks.values() if lines else ():
        for statement in block.find_insts(ir.Assign):
            value = statement.value
            is_attribute = isinstance(value, ir.Expr) and value.op == "getattr" and value.attr == "prange"
            is_named = isinstance(value, (ir.Global, ir.FreeVar)) and value.value is numba.prange
            if (is_attribute or is_named) and value.loc.line in lines:
                statement.value = ir.Global("range", range, value.loc)
                func_ir._definitions[statement.target.name] = [statement.value]
