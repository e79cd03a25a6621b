"""A `with objmode` block is cut out of its function and run by the interpreter."""

from __future__ import annotations

from typing import Any

from numba.core import ir, transforms, withcontexts

from . import probes
from .hooks import Original, around
from .probes import Label, Probe, Store, probes_in

_LEFT_BEHIND = "it was set in an objmode block, and compiled code never uses it"


@around(transforms, "_legalize_with_head")
def _check_head(original: Original, block: ir.Block) -> None:
    """Numba allows nothing else in the block that enters a context."""
    probes.strip(block)
    original(block)


def _cut_out(
    original: Original, context: Any, func_ir: Any, blocks: Any, start: int, end: int, body: Any, *rest: Any
) -> Any:
    """The block's assignments go with it, so the variables must catch up after the call that replaces it."""
    inside = [blocks[label] for label in body]
    assigned: dict[Any, list[ir.Var]] = {}
    for probe in probes_in(inside):
        if isinstance(probe.action, (Store, Label)):
            assigned.setdefault(probe.action.variable, []).extend([probe.var] if probe.var else [])
    for block in inside:
        probes.strip(block)
    result = original(context, func_ir, blocks, start, end, body, *rest)
    call = blocks[start]
    outputs = {statement.target.name for statement in call.find_insts(ir.Assign)}
    for variable, versions in assigned.items():
        returned = [version for version in versions if version.name in outputs]
        action = Store(variable) if returned else Label(variable, _LEFT_BEHIND, unavailable=True)
        call.insert_before_terminator(Probe(action, call.loc, returned[-1] if returned else None))
    return result


for _context in (withcontexts._ObjModeContextType, withcontexts._CallContextType):
    around(_context, "mutate_with_body")(_cut_out)
