"""Gives a recorder to each function that has probes, while Numba turns its IR into LLVM's."""

from __future__ import annotations

import functools
from typing import Any

from numba.core import codegen, cpu, debuginfo, generators, ir, lowering

from . import exceptions, frontend, parallel, usercode
from .checks.checker import Checker, checker_of
from .fast import calls, linking, split  # noqa: F401
from .fast.copies import Copies
from .fast.graph import Graph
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
        linking.note_function(lower.library, record)
        exceptions.begin(lower.builder)
        counts = any(call.scope.reads_reference_counts for call in record.calls.values())
        planting = frontend.current()
        if planting.wants_fast_copy and not counts and split.is_possible(lower):
            planting.has_fast_copy = True
            _begin_split(lower, record, probes)
        else:
            _begin_marked(lower, record, probes)
    else:
        lower.builder.dap_is_foreign = not usercode.is_numbas(lower.func_ir.func_id.code)
    return original(lower)


def _begin_split(lower: Any, record: Record, probes: list[Probe]) -> None:
    graph = Graph(lower.blocks, lower.fndesc.typemap)
    lower.blocks = graph.blocks
    copies = Copies(lower.builder)
    recorder = lower.builder.dap_recorder = Recorder(lower, record, probes)
    lower.builder.dap_split = split.Split(lower, graph, recorder, copies)
    # Not through the hook below, which a subclass passes by for a parallel loop.
    lower.lower_inst = functools.partial(lower.builder.dap_split.lower, lower.lower_inst)


def _begin_marked(lower: Any, record: Record, probes: list[Probe]) -> None:
    lower.builder.dap_recorder = Recorder(lower, record, probes)
    lower.builder.dap_recorder.begin()
    if checks := frontend.current().checks:
        lower.builder.dap_checker = Checker(lower, lower.builder.dap_recorder, checks)
    function = lower.function
    function.attributes.discard("alwaysinline")
    function.attributes.add("noinline")
    for argument in function.args[2:]:  # the adapter may write to an array
        argument.attributes.discard("noalias")


@around(lowering.Lower, "lower_inst")
def _lower_statement(original: Original, lower: Any, statement: ir.Stmt) -> None:
    """Numba does not know our statement."""
    recorder = None if split.split_of(lower.builder) else recorder_of(lower.builder)

    def proceed() -> None:
        if not isinstance(statement, Probe):
            original(lower, statement)
        elif recorder:
            recorder.emit(statement)

    if checker := checker_of(lower.builder):
        checker.lower(statement, proceed)
    else:
        proceed()
    if recorder:
        recorder.after(statement)


def _finish(lower: Any) -> None:
    if splitting := split.split_of(lower.builder):
        splitting.finish()
    elif recorder := recorder_of(lower.builder):
        recorder.finish(functools.partial(_leave, recorder))


def _leave(recorder: Recorder, status: Any) -> None:
    if checker := checker_of(recorder.builder):
        checker.leave()
    exceptions.end(recorder, status)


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
