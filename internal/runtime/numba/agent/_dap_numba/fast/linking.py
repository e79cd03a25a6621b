"""Puts the copies of a function into LLVM modules.

Numba links a function's module into each of its callers', and compiles it again there. So only the fast copy
stays in it. The marked and the resumed copy get a companion module, which is compiled once.
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import llvmlite.binding
from llvmlite import ir as llvm
from numba.core import cgutils, codegen

from .. import usercode
from ..hooks import Original, around
from ..record import Record
from .copies import FAST, MARKED, QUIET
from .names import Names
from .quiet import Conduct

# A companion takes in a function with so few blocks, to inline it. It calls any other where that already is.
_SMALL = 24


class Quiet:
    """A quiet copy. It passes for a library, and is parsed only if something calls it."""

    _reload_init: frozenset[Any] = frozenset()

    def __init__(self, conduct: Conduct, text: str, needs: list[Any]) -> None:
        self.conduct = conduct
        self.text = text
        self.needs = needs
        self._module: Any = None

    def _ensure_finalized(self) -> None:
        pass

    def _get_module_for_linking(self) -> Any:
        if self._module is None:
            self._module = llvmlite.binding.parse_assembly(cgutils.normalize_ir_text(self.text))
        return self._module


@dataclass
class Built:
    """A function that has been split, as its callers see it."""

    symbol: str
    names: Names
    quiet: Quiet | None = None


@dataclass
class Parts:
    """A function that has been split, on its way to its library."""

    function: llvm.Function
    names: Names
    # Prints the definition of a copy. For the marked one, that of the resumed one follows.
    definition: Callable[[int], str]
    # The handover and the flags.
    rest: llvm.Module
    conduct: Conduct | None


class Origin(NamedTuple):
    files: list[str]
    companion: Any = None


_built: dict[str, Built] = {}
# Those of the user's functions that have been compiled, by their ids.
origins: dict[str, Origin] = {}


def note_function(library: Any, record: Record) -> None:
    library.dap_own = [*getattr(library, "dap_own", ()), record.identity]
    origins[record.identity] = Origin([usercode.path_of(call.scope.code) for call in record.calls.values()])


def built_as(symbol: str) -> Built | None:
    return _built.get(symbol)


def publish(built: Built) -> None:
    _built[built.symbol] = built


def users_functions(library: Any) -> frozenset[str]:
    """Give the ids of those in a library, and in all that it links."""
    if "dap_reaches" in vars(library):
        return frozenset(library.dap_reaches)
    linked = (users_functions(other) for other in getattr(library, "_linking_libraries", ()))
    found = frozenset(getattr(library, "dap_own", ())).union(*linked)
    if getattr(library, "_finalized", False):
        library.dap_reaches = found
    return found


@contextlib.contextmanager
def _printed_as(function: llvm.Function, text: str) -> Iterator[None]:
    function.descr = lambda pieces: pieces.append(text)
    try:
        yield
    finally:
        del function.descr


@around(codegen.CPUCodeLibrary, "add_ir_module")
def _add_module(original: Original, library: Any, module: Any) -> None:
    """This is where a module is printed."""
    for quiet in getattr(module, "dap_quiet", ()):  # a function is linked only if what came before refers to it
        library._linking_libraries += [quiet, *quiet.needs]
    parts: Parts | None = getattr(module, "dap_parts", None)
    if parts is None:
        original(library, module)
        return
    with _printed_as(parts.function, parts.definition(FAST)):
        original(library, module)
    companion = library.codegen.create_library(parts.names.marked)
    companion._optimize_functions = lambda module: None
    companion._optimize_final_module = lambda: _optimise_once(companion)
    with _printed_as(parts.function, parts.definition(MARKED)):
        original(companion, module)
    original(companion, parts.rest)
    companion._linking_libraries = [other for other in _last_of_each(library) if _is_worth_inlining(other)]
    companion.dap_needs = _last_of_each(library)
    origins[parts.names.identity] = origins[parts.names.identity]._replace(companion=companion)
    built = Built(parts.function.name, parts.names)
    if parts.conduct is not None:
        with _printed_as(parts.function, parts.definition(QUIET)):
            built.quiet = Quiet(parts.conduct, str(module), _last_of_each(library))
    library.dap_companions = [*getattr(library, "dap_companions", ()), (built, companion)]


def _optimise_once(library: Any) -> None:
    """Numba's three rounds are for pruning the reference counts of what has been inlined."""
    made = library.codegen._module_pass_manager()
    manager, *more = made if isinstance(made, tuple) else (made,)
    manager.run(library._final_module, *more)


def _last_of_each(library: Any) -> list[Any]:
    return list(dict.fromkeys(reversed(library._linking_libraries)))[::-1]


def _is_worth_inlining(library: Any) -> bool:
    if isinstance(library, Quiet):
        return True
    if "dap_is_small" not in vars(library):
        defined = (function for function in library._get_module_for_linking().functions if not function.is_declaration)
        blocks = itertools.islice(next(defined).blocks, _SMALL + 1)
        library.dap_is_small = not users_functions(library) and len(list(blocks)) <= _SMALL
    return bool(library.dap_is_small)


@around(codegen.CPUCodeLibrary, "finalize")
def _finalize(original: Original, library: Any) -> None:
    """Numba links each library the first time that it is listed, but a quiet copy may need it later."""
    if any(isinstance(other, Quiet) for other in library._linking_libraries):
        library._linking_libraries = _last_of_each(library)
    original(library)


@around(codegen.CPUCodeLibrary, "_finalize_final_module")
def _add_to_engine(original: Original, library: Any) -> None:
    """A function and its companion refer to each other, so the engine must have both before it links either."""
    companions = getattr(library, "dap_companions", ())
    for _, companion in companions:
        _wait_for_partner(companion)
        companion.finalize()
    original(library)
    for built, _ in companions:
        publish(built)


def _wait_for_partner(companion: Any) -> None:
    generator = companion.codegen
    companion._verify_declare_only_symbols = lambda: None
    companion._finalize_specific = lambda: generator._rtlinker.scan_unresolved_symbols(
        companion._final_module, generator._engine
    )
