"""Makes breakpoint(), which Numba does not know, compile to a place where the adapter always stops."""

from __future__ import annotations

import builtins
import dis
import functools
import os
from types import CodeType
from typing import Any

from numba.core import imputils, interpreter, ir, ir_utils, types
from numba.core.typing import templates

from . import scopes, usercode
from .hooks import Original, around
from .probes import Enter, Line, Probe, probes_in

# It takes the builtin's place, so that a library's call still fails to compile. In an objmode block it is the builtin.
_STAND_IN = functools.partial(breakpoint)


class _Typing(templates.ConcreteTemplate):
    key = _STAND_IN
    cases = (templates.signature(types.none),)


templates.infer_global(_STAND_IN, types.Function(_Typing))


@imputils.lower_builtin(_STAND_IN)
def _lower(context: Any, *_: Any) -> Any:
    return context.get_dummy_value()


def lines_in(code: CodeType) -> list[int]:
    """Give the lines of a user's function, and of those within it, that name breakpoint()."""
    return [
        scopes.body_lines(part).get(instruction.offset, code.co_firstlineno)
        for part in (code, *scopes.nested_code(code))
        if "breakpoint" in part.co_names and usercode.is_users(code) and _is_enabled()
        for instruction in dis.get_instructions(part)
        if instruction.opname == "LOAD_GLOBAL" and instruction.argval == "breakpoint"
    ]


def _is_enabled() -> bool:
    return os.environ.get("PYTHONBREAKPOINT") != "0"


@around(interpreter.Interpreter, "interpret")
def _interpret(original: Original, reader: interpreter.Interpreter, bytecode: Any) -> ir.FunctionIR:
    """By now the IR is complete, and has its probes."""
    func_ir = original(reader, bytecode)
    code = func_ir.func_id.code
    if "breakpoint" in code.co_names and usercode.is_users(code):
        _replace_builtin(func_ir)
        if _is_enabled():
            _mark_calls(func_ir)
    return func_ir


def _replace_builtin(func_ir: ir.FunctionIR) -> None:
    for block in func_ir.blocks.values():
        for statement in block.find_insts(ir.Assign):
            if isinstance(statement.value, ir.Global) and statement.value.value is builtins.breakpoint:
                statement.value.value = _STAND_IN


def _mark_calls(func_ir: ir.FunctionIR) -> None:
    entered = [probe.action.scope for probe in probes_in(func_ir.blocks.values()) if isinstance(probe.action, Enter)]
    if not entered:  # a build without probes
        return
    for block in func_ir.blocks.values():
        for call in [statement for statement in block.find_insts(ir.Assign) if _is_halt(func_ir, statement.value)]:
            halt = Probe(Line(entered[0], call.loc.line, offset=0, halts=True), call.loc)
            block.body.insert(next(i for i, statement in enumerate(block.body) if statement is call), halt)


def _is_halt(func_ir: ir.FunctionIR, value: Any) -> bool:
    if not isinstance(value, ir.Expr) or value.op != "call":
        return False
    callee = ir_utils.guard(ir_utils.get_definition, func_ir, value.func)
    return isinstance(callee, ir.Global) and callee.value is _STAND_IN
