"""Keeps probes from getting in the way when Numba inlines inner functions and comprehensions."""

from __future__ import annotations

from typing import Any

from numba.core import inline_closurecall, ir, ir_utils

from .hooks import Original, around
from .probes import Label, Probe, Store, probes_in, removed
from .scopes import numbered, qualified_name


def _source(func_ir: ir.FunctionIR, var: ir.Var | None) -> Any:
    """Give the expression that a variable's value comes from, if there is only one."""
    found: Any = var and ir_utils.guard(ir_utils.get_definition, func_ir, var)
    return _source(func_ir, found.value) if getattr(found, "op", None) == "cast" else found


def release_functions(func_ir: ir.FunctionIR) -> None:
    """An inner function that has been inlined can be dropped only if nothing refers to it."""
    for probe in probes_in(func_ir.blocks.values()):
        source = _source(func_ir, probe.var)
        if getattr(source, "op", None) == "make_function":
            probe.var = None
            if isinstance(probe.action, Store):
                probe.action = Label(probe.action.variable, f"<function {qualified_name(source.code)}>")


@around(inline_closurecall, "dead_code_elimination")
def _drop_inlined(original: Original, func_ir: ir.FunctionIR, *rest: Any, **more: Any) -> Any:
    """Only now is it known that an argument was an inner function."""
    release_functions(func_ir)
    return original(func_ir, *rest, **more)


@around(inline_closurecall, "_inline_const_arraycall")
def _build_in_place(original: Original, block: ir.Block, func_ir: ir.FunctionIR, *rest: Any) -> Any:
    """np.array(items) does without the list, if nothing else reads that."""
    stores = [probe for probe in block.find_insts(Probe) if isinstance(probe.action, Store)]
    unwatched = [probe for probe in stores if numbered(probe.action.variable.scope).is_unwatched]
    aside = [(p, p.var) for p in unwatched if getattr(_source(func_ir, p.var), "op", None) == "build_list"]
    for probe, _ in aside:
        probe.var = None
    body = None
    try:
        body = original(block, func_ir, *rest)
        return body
    finally:
        assigned = {s.target.name for s in body or block.body if isinstance(s, ir.Assign)}
        for probe, var in aside:
            if var.name in assigned:
                probe.var = var
            else:
                probe.action = removed(probe.action)


@around(inline_closurecall, "_find_arraycall")
def _find_array_call(original: Original, func_ir: ir.FunctionIR, block: ir.Block) -> Any:
    """np.array([... for ...]) is built without a list, but only if the statements form an exact run."""
    plain = ir.Block(block.scope, block.loc)
    plain.body = [statement for statement in block.body if not isinstance(statement, Probe)]
    items, position, keywords = original(func_ir, plain)
    built = _source(func_ir, items)
    holders = [
        probe for probe in probes_in(func_ir.blocks.values()) if probe.var and _source(func_ir, probe.var) is built
    ]
    named = [probe.action for probe in holders if isinstance(probe.action, Store)]
    ir_utils.require(all(numbered(store.variable.scope).is_unwatched for store in named))
    for probe in holders:
        probe.var = None
        if isinstance(probe.action, Store):
            probe.action = removed(probe.action)
    return items, next(i for i, s in enumerate(block.body) if s is plain.body[position]), keywords
