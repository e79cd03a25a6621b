"""What a cache must keep of a library besides its own object code."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, NamedTuple

import llvmlite.binding

from . import linking, stack
from .effects import Effect
from .names import Names
from .quiet import Conduct


class Unstorable(Exception):
    pass


class OutOfDate(Exception):
    pass


class _Function(NamedTuple):
    # The time and size of each of its source files. Numba looks only at that of the function which is cached.
    stamps: dict[str, tuple[int, int]]
    # The object code of its companion, with all that it calls, if it has one.
    companion: bytes | None


# The functions by their ids; the symbol, id and quiet copy of the library's own; and whether any may be recursive.
# All are plain tuples, since a pickle must not name our classes.
_Packed = tuple[dict[str, tuple[Any, ...]], list[tuple[Any, ...]], bool]
_functions: dict[str, _Function] = {}


def _stamp(path: str) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_mtime_ns, status.st_size


def _whole(module: Any, needs: list[Any]) -> Any:
    whole = module.clone()
    for library in needs:
        whole.link_in(library._get_module_for_linking(), preserve=True)
    return whole


def _function(identity: str, generator: Any) -> _Function:
    if identity not in _functions:
        files, companion = linking.origins[identity]
        code = None
        if companion is not None:
            module = _whole(companion._final_module, companion.dap_needs)
            if any(variable.name.startswith(generator._rtlinker.PREFIX) for variable in module.global_variables):
                raise Unstorable  # functions that call each other
            code = generator._tm.emit_object(module)
        _functions[identity] = _Function({path: _stamp(path) for path in files}, code)
    return _functions[identity]


def pack(library: Any) -> _Packed:
    functions = {identity: _function(identity, library.codegen)[:] for identity in linking.users_functions(library)}
    callables = []
    for built, _ in getattr(library, "dap_companions", ()):
        quiet = None
        if built.quiet:
            text = str(_whole(built.quiet._get_module_for_linking(), built.quiet.needs))
            quiet = (int(built.quiet.conduct.effect), built.quiet.conduct.has_loop, text)
        callables.append((built.symbol, built.names.identity, quiet))
    return functions, callables, stack.has_made_room()


def unpack(packed: _Packed, generator: Any, load_library: Callable[[], Any]) -> Any:
    functions = {identity: _Function(*parts) for identity, parts in packed[0].items()}
    for function in functions.values():
        if any(not os.path.exists(path) or _stamp(path) != stamp for path, stamp in function.stamps.items()):
            raise OutOfDate
    for identity, function in functions.items():
        if function.companion and identity not in _functions:
            generator._engine._ee.add_object_file(llvmlite.binding.ObjectFileRef.from_data(function.companion))
        _functions[identity] = function
    library = load_library()
    library.dap_reaches = frozenset(functions)
    for symbol, identity, quiet in packed[1]:
        built = linking.Built(symbol, Names(identity))
        if quiet:
            effect, has_loop, text = quiet
            built.quiet = linking.Quiet(Conduct(Effect(effect), has_loop), text, [])
        linking.publish(built)
    if packed[2]:
        stack.make_room()
    return library
