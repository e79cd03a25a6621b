"""Finds the prange loops that are to run serially, so that they step like range.

Those are the loops with a breakpoint in them or in a function that they call, and the loops after a breakpoint
in the same function, which the user is likely to step into.
"""

from __future__ import annotations

from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numba
from numba.core import analysis, compiler, cpu, ir, ir_utils, lowering, types

from . import channel, frontend, scopes, watching
from .checks import kinds
from .hooks import Original, around


class Way(NamedTuple):
    """How to compile a function, and what to tell the user if that works."""

    flags: compiler.Flags
    # The lines on which prange is to become range.
    serial_lines: frozenset[int] = frozenset()
    notice: str | None = None


def ways(function: Any, flags: compiler.Flags) -> list[Way]:
    """The last is as in a plain run."""
    settings = channel.settings()
    watched = settings.watched if settings.serial_if_watched and settings.watched else {}
    checks = kinds.wanted(settings)
    needs_one_thread = bool(checks & ~kinds.Check.NAN)
    is_checked = needs_one_thread or settings.serial_if_watched and bool(checks)
    if not flags.auto_parallel.enabled or not (settings.serial or watched or is_checked):
        return [Way(flags)]
    is_all = settings.serial or watched.get("everything") or is_checked
    serial, parallel = (frozenset[int](), frozenset[int]()) if is_all else _choose(function)
    if not is_all and not serial:
        return [Way(flags)]
    chosen = flags.copy()
    if not parallel:
        chosen.auto_parallel = cpu.ParallelOptions(False)
    where = "" if is_all else f" in {scopes.qualified_name(function.__code__)}, near a breakpoint"
    switch = 'To keep it parallel, set "parallel": "threads".'
    notice = f"prange runs on one thread{where}, so that it steps like range. {switch}"
    if needs_one_thread:
        notice = "prange runs on one thread while it is checked, so a race does not change its results."
    return [Way(chosen, serial, notice), Way(flags)]


@around(lowering.Lower, "lower_expr")
def _lower_expression(original: Original, lower: Any, wanted: types.Type, expression: ir.Expr) -> Any:
    """With locals=, Numba forgets to convert a tuple's member. Only its parallel passes make up for that."""
    if expression.op == "static_getitem" and frontend.current().is_made_serial and isinstance(expression.index, int):
        members = lower.typeof(expression.value.name)
        if isinstance(members, types.BaseTuple) and isinstance(own := members[expression.index], types.Number):
            return lower.context.cast(lower.builder, original(lower, own, expression), own, wanted)
    return original(lower, wanted, expression)


def _choose(function: Any) -> tuple[frozenset[int], frozenset[int]]:
    """Give the lines of the calls of prange that are near a breakpoint, and of the others."""
    with frontend.planting(wanted=False):
        func_ir = compiler.run_frontend(function)
    first_watched = watching.first_line(function.__code__)
    serial, parallel = set[int](), set[int]()
    for head, loop in analysis.compute_cfg_from_blocks(func_ir.blocks).loops().items():
        line = _prange_line(func_ir, func_ir.blocks[head])
        if line is None:
            continue
        statements = [statement for label in loop.body for statement in func_ir.blocks[label].body]
        follows = first_watched is not None and first_watched <= max(line, *(s.loc.line for s in statements))
        values = (_named_value(func_ir, s.target) for s in statements if isinstance(s, ir.Assign))
        (serial if follows or any(_leads_to_watched(value, set()) for value in values) else parallel).add(line)
    return frozenset(serial), frozenset(parallel)


def _definition(func_ir: ir.FunctionIR, var: ir.Var, operation: str) -> Any:
    found = ir_utils.guard(ir_utils.get_definition, func_ir, var)
    return found if isinstance(found, ir.Expr) and found.op == operation else None


def _named_value(func_ir: ir.FunctionIR, var: ir.Var) -> Any:
    """Give the global, or the module's attribute, that a variable holds."""
    if attribute := _definition(func_ir, var, "getattr"):
        owner = _named_value(func_ir, attribute.value)
        return vars(owner).get(attribute.attr) if isinstance(owner, ModuleType) else None
    found = ir_utils.guard(ir_utils.get_definition, func_ir, var)
    return found.value if isinstance(found, (ir.Global, ir.FreeVar)) else None


def _prange_line(func_ir: ir.FunctionIR, head: ir.Block) -> int | None:
    for step in head.find_exprs("iternext"):
        iterator = _definition(func_ir, step.value, "getiter")
        call = iterator and _definition(func_ir, iterator.value, "call")
        if call and _named_value(func_ir, call.func) is numba.prange:
            return int(func_ir.get_definition(call.func).loc.line)
    return None


def _leads_to_watched(value: Any, seen: set[CodeType]) -> bool:
    """Go by the names that each function mentions, since none of them has been typed yet."""
    function = value.py_func if isinstance(value, numba.core.dispatcher.Dispatcher) else value
    code = function.__code__ if isinstance(function, FunctionType) else None
    if code is None or code in seen or function.__module__ and function.__module__.startswith(("numba.", "numpy.")):
        return False
    seen.add(code)
    names = {name for part in (code, *scopes.nested_code(code)) for name in part.co_names}
    found = [function.__globals__.get(name) for name in names]
    found += [vars(module).get(name) for module in found if isinstance(module, ModuleType) for name in names]
    return watching.first_line(code) is not None or any(_leads_to_watched(other, seen) for other in found)
