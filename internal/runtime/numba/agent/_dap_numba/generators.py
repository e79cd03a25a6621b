"""Keeps a generator's locals across a yield, by moving them between its record and its state."""

from __future__ import annotations

from typing import Any

from numba.core import cgutils, generators, typed_passes, types

from . import machine
from .hooks import Original, around
from .probes import probes_in
from .record import COOKIE, LIVE, Record
from .recorder import Recorder, recorder_of, release_locals


@around(typed_passes.PreLowerStripPhis, "run_pass")
def _enlarge_state(original: Original, compiler_pass: Any, state: Any) -> Any:
    """This pass settles the generator's type."""
    changed = original(compiler_pass, state)
    probes = list(probes_in(state.func_ir.blocks.values()))
    if probes and state.func_ir.generator_info is not None and state.typemap is not None:
        size = Record(state.targetctx, state.typemap, probes, state.func_ir.func_id.code).root_size
        old = state.return_type
        kept = types.UniTuple(types.int64, size // 8)
        state.return_type = types.Generator(
            old.gen_func, old.yield_type, old.arg_types, [*old.state_types, kept], old.has_finalizer
        )
    return changed


def _kept(generator: Any, builder: Any, state: Any) -> machine.Memory:
    record, state_types = generator.dap_record, generator.gentype.state_types
    if len(state_types) <= len(generator.geninfo.state_vars) or 8 * len(state_types[-1]) < record.root_size:
        raise AssertionError("the generator's state has no room for its locals")
    return machine.Memory(generator.context, builder, cgutils.gep_inbounds(builder, state, 0, len(state_types) - 1))


def _kept_at(point: Any, recorder: Recorder) -> machine.Memory:
    point.genlower.dap_record = recorder.record
    return _kept(point.genlower, point.builder, point.gen_state_ptr)


@around(generators.LowerYield, "lower_yield_suspend")
def _suspend(original: Original, point: Any) -> None:
    """Numba saves only what it will need again."""
    original(point)
    if recorder := recorder_of(point.builder):
        recorder.memory.store(COOKIE, 0)
        machine.barrier(point.builder)
        _kept_at(point, recorder).move_from(recorder.memory, recorder.record.root_size)


@around(generators.LowerYield, "lower_yield_resume")
def _resume(original: Original, point: Any) -> None:
    """The reverse."""
    original(point)
    if recorder := recorder_of(point.builder):
        recorder.memory.move_from(_kept_at(point, recorder), recorder.record.root_size)
        machine.barrier(point.builder)
        recorder.memory.store(COOKIE, LIVE)


@around(generators.GeneratorLower, "lower_finalize_func_body")
def _finalize(original: Original, generator: Any, builder: Any, pointer: Any) -> None:
    """A generator that is dropped half-way still holds its locals."""
    record = getattr(generator, "dap_record", None)
    if record is not None and record.root is not None:
        kept = _kept(generator, builder, generator.get_state_ptr(builder, pointer))
        release_locals(kept, record.calls[record.root.number])
    original(generator, builder, pointer)
