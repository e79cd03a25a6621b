"""Numba moves the body of a parallel loop into a function for its workers.

A worker keeps its own record of the variables that the body assigns, and reads the rest from the
record of the call that started the loop.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from numba.core import ir, types
from numba.parfors import parfor

from .probes import Inherit, Label, Lend, Probe, Store, probes_in

_LEFT_BEHIND = "each worker of the parallel loop had its own"


def is_worker(probes: list[Probe]) -> bool:
    return any(isinstance(probe.action, Inherit) for probe in probes)


def _blocks_within(loop: parfor.Parfor) -> Iterator[ir.Block]:
    for block in loop.loop_body.values():
        yield block
        for inner in block.find_insts(parfor.Parfor):
            yield inner.init_block
            yield from _blocks_within(inner)


def prepare_loops(lower: Any) -> list[parfor.Parfor]:
    """Put probes around each parallel loop of a function that is about to be lowered."""
    loops = []
    for block in lower.blocks.values():
        body = []
        for statement in block.body:
            is_loop = isinstance(statement, parfor.Parfor)
            inside = list(probes_in(_blocks_within(statement))) if is_loop else []
            if is_loop:
                loops.append(statement)
            body += [_lend(lower, statement), statement, *_catch_up(statement, inside)] if inside else [statement]
        block.body = body
    return loops


def _lend(lower: Any, loop: parfor.Parfor) -> Probe:
    address = ir.Var(loop.init_block.scope, f"$dap_parent{loop.id}", loop.loc)
    lower.fndesc.typemap[address.name] = types.intp
    loop.params = type(loop.params)([*loop.params, address.name])
    lend = Probe(Lend(address.name), loop.loc)
    lend.description = {}  # filled in when the record is laid out
    loop.loop_body[min(loop.loop_body)].prepend(Probe(Inherit(lend.description), loop.loc, address))
    return lend


def _catch_up(loop: parfor.Parfor, inside: list[Probe]) -> list[Probe]:
    """After the loop, a reduction has its total. Whatever else the body assigned is gone."""
    totals = {}
    for name in loop.redvars:
        nodes = getattr(loop.reddict[name], "reduce_nodes", None) or loop.reddict[name][1]
        for version in (name, *(node.target.name for node in nodes)):
            totals[version] = ir.Var(loop.init_block.scope, name, loop.loc)
    updates: dict[Any, Probe] = {}
    for probe in inside:
        action = probe.action
        if isinstance(action, Store) and probe.var is not None and probe.var.name in totals:
            updates[action.variable] = Probe(action, loop.loc, totals[probe.var.name])
        elif isinstance(action, (Store, Label)):
            updates.setdefault(action.variable, Probe(Label(action.variable, _LEFT_BEHIND, True), loop.loc))
    return list(updates.values())
