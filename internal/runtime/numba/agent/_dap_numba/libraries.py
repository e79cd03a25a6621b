"""Lets a library's function be stopped in, even if it was compiled or cached before it had a breakpoint.

The same goes for a function that was compiled before a check was switched on.
It is then compiled again, and so is each function that has it linked in. A call in progress keeps the old code.
"""

from __future__ import annotations

import os
import threading
import warnings
import weakref
from types import FunctionType
from typing import Any, NamedTuple

from numba.core import caching, callconv, dispatcher, types
from numba.core.compiler_lock import global_compiler_lock

from . import channel, reach, scopes, usercode
from .checks import kinds, library
from .hooks import Original, around


class _Build(NamedTuple):
    """How things stood when a dispatcher's code was compiled."""

    frozen: dict[str, tuple[Any, int]]
    looks: set[usercode.Looks]


class _Compiling(threading.local):
    def __init__(self) -> None:
        self.functions: list[FunctionType] = []


_compiling = _Compiling()
_builds: weakref.WeakKeyDictionary[dispatcher.Dispatcher, _Build] = weakref.WeakKeyDictionary()
# Whether each of the libraries' functions may call one that can be stopped in, by its symbol.
_leads_to_user: dict[str, bool] = {}
# Replaced code may still be running, and needs its environment.
_retired: list[Any] = []
_is_due = False


@around(dispatcher.Dispatcher, "compile")
def _compile(original: Original, function: dispatcher.Dispatcher, signature: Any) -> Any:
    """Every specialisation is asked for through this, whether it exists, is cached or is new."""
    source = function.py_func
    if not isinstance(source, FunctionType):
        return original(function, signature)
    if _compiling.functions:
        reach.note_call(_compiling.functions[-1], source)
    looks = usercode.looks()
    if function not in _builds:
        _builds[function] = _Build({} if usercode.is_numbas(source.__code__) else reach.frozen_by(source), set())
        _explain(source, looks)
    _builds[function].looks.add(looks)
    _compiling.functions.append(source)
    try:
        return _compile_for(looks, original, function, signature)
    finally:
        _compiling.functions.pop()
        if _is_due:
            rebuild()


def _explain(function: FunctionType, looks: usercode.Looks) -> None:
    """Say why a function cannot be stopped in, if the user may expect to."""
    code = function.__code__
    if not os.path.isfile(usercode.path_of(code)):
        # Numba makes such functions too, but only while it compiles, or in modules of its own.
        is_programs = not _compiling.functions and function.__globals__.get("__name__", "__main__") == "__main__"
        if is_programs or looks.name(code):
            _report(function, "cannot be debugged: it has no file, and its text was not seen after Numba was imported.")
    elif looks.name(code) and usercode.is_numbas(code):
        _report(function, "is part of Numba. To stop in it, put the breakpoint on one of its lines.", notice=False)


def _compile_for(looks: usercode.Looks, original: Original, function: dispatcher.Dispatcher, signature: Any) -> Any:
    source, cache = function.py_func, function._cache
    if usercode.is_numbas(source.__code__) or usercode.is_users(source.__code__, looks):
        return original(function, signature)
    if kinds.wanted():
        package = (source.__module__ or "").partition(".")[0]
        library.note(unchecked=f'The functions of the installed package {package}. "justMyCode": false includes them.')
    may_matter = looks.functions or any(usercode.is_installed(file) for file in looks.files)
    if may_matter and any(looks.include(callee.__code__) for callee in reach.functions_from(source)):
        function._cache = caching.NullCache()  # it has their plain code linked in
    try:
        return original(function, signature)
    finally:
        function._cache = cache
        _note_symbols(function)


def _note_symbols(function: dispatcher.Dispatcher) -> None:
    for result in function.overloads.values():
        symbol = result.fndesc.llvm_func_name
        if symbol not in _leads_to_user:
            passed = [typ.dispatcher.py_func for typ in result.signature.args if isinstance(typ, types.Dispatcher)]
            callees = (*passed, *reach.compiled_within(function.py_func))
            takes_pointer = any(isinstance(typ, types.FunctionType) for typ in result.signature.args)
            _leads_to_user[symbol] = takes_pointer or any(usercode.is_users(callee.__code__) for callee in callees)


@around(callconv.CPUCallConv, "call_function")
def _call(original: Original, convention: Any, builder: Any, callee: Any, *args: Any, **more: Any) -> Any:
    """Inlined, a library's function would be missing from the stack of one that it calls."""
    if _leads_to_user.get(getattr(callee, "name", "")) and len(args) == 3:
        more["attrs"] = (*(more.get("attrs") or ()), "noinline")
    return original(convention, builder, callee, *args, **more)


def rebuild() -> None:
    """Bring the code into line with the breakpoints. This may interrupt anything, even a compilation."""
    global _is_due
    _is_due = bool(_compiling.functions) or global_compiler_lock.is_locked()
    looks = usercode.looks()
    if _is_due or all(build.looks == {looks} for build in list(_builds.values())):
        return
    try:
        with global_compiler_lock, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the program has had them
            _update_all(looks)
    except Exception as error:  # it would be raised in the program
        channel.send(notice=f"A breakpoint in a library may not bind: {type(error).__name__}: {error}")


def _update_all(looks: usercode.Looks) -> None:
    inside = {function: reach.functions_from(function.py_func) for function in list(_builds) if function.overloads}
    wanted = {callee for callee in set().union(*inside.values()) if looks.checks or looks.include(callee.__code__)}
    # A function reaches more than any that it calls, so this puts it after them.
    for function in sorted(inside, key=lambda function: len(inside[function])):
        build = _builds[function]
        missing = [callee for callee in inside[function] & wanted if _lacks(build, callee, looks)]
        if not missing:
            continue
        if obstacle := _recompile(function):
            name = scopes.qualified_name(function.py_func.__code__)
            for callee in missing:
                _report(callee, f"will not stop in a call of {name}, which cannot be compiled again: {obstacle}.")
        else:
            _builds[function] = _Build(build.frozen, {looks})


def _lacks(build: _Build, callee: FunctionType, looks: usercode.Looks) -> bool:
    code = callee.__code__
    has_all = (usercode.is_users(code, earlier) and looks.checks in earlier.checks for earlier in build.looks)
    return usercode.is_users(code, looks) and not all(has_all)


def _recompile(function: dispatcher.Dispatcher) -> str:
    """Say why not, if the old code has to stay. Other threads may call it until the new code is complete."""
    if changed := reach.changed_since(function.py_func, _builds[function].frozen):
        return f"{', '.join(sorted(changed))} changed after it was compiled, so its results might too"
    old = list(function.overloads.values())
    try:
        new = [
            function._compiler.compile(
                result.signature.args, None if function._can_compile else result.signature.return_type
            )
            for result in old
        ]
    except Exception as error:
        return f"that fails with {type(error).__name__}"
    _retired.extend(old)
    function._reset_overloads()
    for result in new:
        function.add_overload(result)
    if not usercode.is_users(function.py_func.__code__):
        _note_symbols(function)
    return ""


def _report(function: FunctionType, trouble: str, notice: bool = True) -> None:
    text = f"{scopes.qualified_name(function.__code__)} {trouble}"
    channel.send(source=scopes.source_of(function.__code__), trouble=text)
    if notice:
        channel.send(notice=text)
