"""Lets Numba fuse the loops of a parallel function that no one is looking at, and drop what it does not use.

Probes would keep both from happening. So they stand aside, and afterwards record whatever is left.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from numba.core import ir, ir_utils
from numba.parfors import parfor

from . import channel, frontend
from .hooks import Original, around
from .probes import Probe, Store, removed


def _statements(blocks: dict[int, ir.Block]) -> Iterator[ir.Stmt]:
    for block in blocks.values():
        for statement in block.body:
            yield statement
            if isinstance(statement, parfor.Parfor):
                yield from _statements({-1: statement.init_block, **statement.loop_body})


def _writes(blocks: dict[int, ir.Block]) -> Counter[str]:
    return Counter(s.target.name for s in _statements(blocks) if isinstance(s, (ir.Assign, ir.SetItem)))


def _remove_dead(original: Original, blocks: Any, arguments: Any, func_ir: Any, typemap: Any = None, *rest: Any) -> Any:
    """A variable is shown only if all that assigned or filled it is still there."""
    planting = frontend.current()
    if not planting.rearranges or planting.is_removing:
        return original(blocks, arguments, func_ir, typemap, *rest)
    statements = list(_statements(blocks))
    constants = {s.target.name for s in statements if isinstance(s, ir.Assign) and isinstance(s.value, ir.Const)}
    before = _writes(blocks)
    aside = [(s, s.var) for s in statements if isinstance(s, Probe) and isinstance(s.action, Store) and s.var]
    aside = [(probe, var) for probe, var in aside if var.name not in constants or before[var.name] > 1]
    aliases, _ = ir_utils.find_potential_aliases(blocks, arguments, typemap, func_ir) if typemap else ({}, None)
    for probe, _ in aside:
        probe.var = None
    planting.is_removing = True  # Numba comes here again for each loop's body
    try:
        return original(blocks, arguments, func_ir, typemap, *rest)
    finally:
        planting.is_removing = False
        _put_back(aside, blocks, before - _writes(blocks), statements, aliases)


def _put_back(aside: list[Any], blocks: Any, lost: Counter[str], earlier: list[ir.Stmt], aliases: Any) -> None:
    left = {id(statement) for statement in _statements(blocks)}
    unfilled = {s.target.name for s in earlier if isinstance(s, ir.SetItem) and id(s) not in left}
    gone = set(lost).union(*(aliases.get(name, ()) for name in unfilled))
    for probe, var in aside:
        if var.name in gone:
            probe.action = removed(probe.action)
        else:
            probe.var = var


for _module in (ir_utils, parfor):
    around(_module, "remove_dead")(_remove_dead)


@around(parfor, "_can_reorder_stmts")
def _can_reorder(original: Original, first: Any, second: Any, *rest: Any) -> bool:
    """A line must not begin before the loop on the line above has run."""
    return not isinstance(first, Probe) and not isinstance(second, Probe) and bool(original(first, second, *rest))


@around(parfor, "maximize_fusion")
def _stand_aside(original: Original, func_ir: Any, blocks: dict[int, ir.Block], *args: Any, **kwargs: Any) -> Any:
    """Numba fuses only loops that it can bring next to each other."""
    for block in blocks.values():
        loops = [position for position, statement in enumerate(block.body) if isinstance(statement, parfor.Parfor)]
        if not loops or not any(isinstance(statement, Probe) for statement in block.body[loops[0] : loops[-1]]):
            continue
        if frontend.current().rearranges:
            block.dap_body = block.body
            block.body = [statement for statement in block.body if not isinstance(statement, Probe)]
        elif channel.settings().serial_if_watched:
            channel.send(
                notice=f"The parallel loops of {func_ir.func_id.func_qualname} are not fused, so that its lines run in "
                'order. They are if it has no breakpoint as it is compiled, with "debugBuild": "auto".'
            )
    return original(func_ir, blocks, *args, **kwargs)


@around(getattr(parfor, "ParforFusionPass", parfor.ParforPass), "fuse_parfors")
def _come_back(original: Original, compiler_pass: Any, analysis: Any, blocks: dict[int, ir.Block], *rest: Any) -> Any:
    """Each probe goes after all that it followed before."""
    result = original(compiler_pass, analysis, blocks, *rest)
    for block in blocks.values():
        if earlier := vars(block).pop("dap_body", None):
            block.body = _with_probes(block.body, earlier)
    return result


def _with_probes(body: list[ir.Stmt], earlier: list[ir.Stmt]) -> list[ir.Stmt]:
    positions = {id(statement): position for position, statement in enumerate(body)}
    if all(isinstance(statement, Probe) or id(statement) in positions for statement in earlier):
        return earlier  # nothing was fused, so nothing need have moved
    following: dict[int, list[ir.Stmt]] = {}
    last = -1
    for statement in earlier:
        if isinstance(statement, Probe):
            following.setdefault(last, []).append(statement)
        else:
            last = max(last, positions.get(id(statement), -1))
    return [*following.get(-1, ()), *(s for i, own in enumerate(body) for s in (own, *following.get(i, ())))]
