"""Gives a recorder to each function that has probes, while Numba turns its IR into LLVM's."""

from __future__ import annotations

from typing import Any

from numba.core import codegen, cpu, debuginfo, generators, ir, lowering

from . import exceptions, parallel
from .hooks import Original, around
from .probes import Probe, probes_in
from .record import Record
from .recorder import Recorder, recorder_of


def _is_recorded(lower: Any) -> bool:
    return (
        isinstance(lower, lowering.Lower)
        and isinstance(lower.context, cpu.CPUContext)
        and any(probes_in(lower.blocks.values()))
    )


@around(lowering.BaseLower, "lower")
def _lower(original: Original, lower: Any) -> None:
    """With debug=True, Numba's own debug information would clash with ours."""
    if _is_recorded(lower):
        lower.debuginfo = debuginfo.DummyDIBuilder.__new__(debuginfo.DummyDIBuilder)
    original(lower)


@around(lowering.BaseLower, "lower_function_body")
def _lower_body(original: Original, lower: Any) -> Any:
    """This begins in the entry block of a function, or of a generator's next()."""
    if _is_recorded(lower):
        loops = parallel.prepare_loops(lower)
        probes = list(probes_in([*lower.blocks.values(), *(loop.init_block for loop in loops)]))
        root = None if parallel.is_worker(probes) else lower.func_ir.func_id.code
        record = Record(lower.context, lower.fndesc.typemap, probes, root)
        lower.builder.dap_recorder = Recorder(lower, record, probes)
        exceptions.begin(lower.builder)
        _keep_own_frame(lower.function)
    return original(lower)


def _keep_own_frame(function: Any) -> None:
    function.attributes.discard("alwaysinline")
    function.attributes.add("noinline")
    for argument in function.args[2:]:  # the adapter may write to an array
        argument.attributes.discard("noalias")


@around(lowering.Lower, "lower_inst")
def _lower_statement(original: Original, lower: Any, statement: ir.Stmt) -> None:
    """Numba does not know our statement."""
    recorder = recorder_of(lower.builder)
    if not isinstance(statement, Probe):
        original(lower, statement)
    elif recorder:
        recorder.emit(statement)
        parallel.after_probe(recorder.record, statement)
    if recorder:
        recorder.after(statement)


def _finish(lower: Any) -> None:
    if recorder := recorder_of(lower.builder):
        recorder.finish(lambda status: exceptions.end(recorder, status))


@around(lowering.BaseLower, "lower_normal_function")
def _lower_function(original: Original, lower: Any, fndesc: Any) -> None:
    """Only at its end are all the ways out known."""
    original(lower, fndesc)
    _finish(lower)


@around(generators.BaseGeneratorLower, "lower_next_func")
def _lower_generator(original: Original, generator: Any, lower: Any) -> None:
    """The same, for a generator."""
    original(generator, lower)
    _finish(lower)


@around(codegen.CPUCodeLibrary, "add_ir_module")
def _add_module(original: Original, library: Any, module: Any) -> None:
    """LLVM leaves out the unwind table of a function that cannot throw, which would cut the stack short."""
    for function in module.functions:
        if function.blocks:
            function.attributes.add("uwtable")
    original(library, module)
