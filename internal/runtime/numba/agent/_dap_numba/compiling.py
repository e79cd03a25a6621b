"""Chooses how each function is compiled, and falls back to a plain build if ours fails."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Callable
from types import CodeType
from typing import Any

from numba.core import compiler, cpu, errors, options
from numba.stencils import stencil

from . import channel, failures, frontend, prange, scopes, typing_errors, untraced, usercode, watching
from .checks import kinds, library
from .hooks import Original, around
from .probes import probes_in


class _Nest(threading.local):
    """The compilations in progress: a function's callees are compiled while it is being typed."""

    def __init__(self) -> None:
        self.depth = 0
        # Without this memory, a user's error would be retried twice at each level of the nest.
        self.hopeless: set[tuple[CodeType, Any]] = set()


_nest = _Nest()
# The most Python calls that the hooks add to a level of the nest. They must not use up the program's.
_HOOK_FRAMES = 16


@around(options.TargetOptions, "parse_as_flags")
def _parse_options(original: Original, cls: type, flags: compiler.Flags, given: dict[str, Any]) -> Any:
    """Keep boundscheck=False apart from no choice at all."""
    result = original(cls, flags, given)
    if given.get("boundscheck") is None and not flags.boundscheck:
        flags.discard("boundscheck")
    return result


@around(compiler, "compile_extra")
def _compile(
    original: Original,
    typingctx: Any,
    targetctx: Any,
    func: Any,
    args: Any,
    return_type: Any,
    flags: compiler.Flags,
    *rest: Any,
    **more: Any,
) -> Any:
    """Every decorator compiles through this."""

    def build(chosen: compiler.Flags) -> Any:
        return original(typingctx, targetctx, func, args, return_type, chosen, *rest, **more)

    code = getattr(func, "__code__", None)
    if not isinstance(code, CodeType) or not isinstance(targetctx, cpu.CPUContext):
        with frontend.planting(wanted=False):
            return build(flags)
    _nest.depth += 1
    sys.setrecursionlimit(sys.getrecursionlimit() + _HOOK_FRAMES)
    try:
        with untraced.compiler() if _nest.depth == 1 else contextlib.nullcontext():
            return _compile_for_cpu(func, tuple(args), flags, build)
    except Exception as error:
        if _nest.depth == 1:
            with failures.Contained("show a typing error"):
                typing_errors.show(error)
        raise
    finally:
        sys.setrecursionlimit(sys.getrecursionlimit() - _HOOK_FRAMES)
        _nest.depth -= 1
        if _nest.depth == 0:
            _nest.hopeless.clear()
            typing_errors.forget()


def _compile_for_cpu(
    function: Any, args: tuple[Any, ...], flags: compiler.Flags, build: Callable[[compiler.Flags], Any]
) -> Any:
    code = function.__code__
    is_users = usercode.is_users(code)
    cause = None
    if not flags.force_pyobject and (code, args) not in _nest.hopeless:
        result, cause = _compile_with_probes(function, flags, build)
        if result is not None:
            return result
    with frontend.planting(wanted=False):
        try:
            result = build(flags)
        except errors.ForceLiteralArg:
            raise
        except Exception as error:
            _nest.hopeless.add((code, args))
            if is_users:
                typing_errors.note(code, args, error)
                _report(code, "failed to compile: " + _summary(error), notice=False)
            raise
    if is_users and result.objectmode:
        _report(code, "runs in object mode, so it cannot be debugged.")
    elif cause is not None:
        _report_plain(code, cause)
    return result


def _compile_with_probes(
    function: Any, flags: compiler.Flags, build: Callable[[compiler.Flags], Any]
) -> tuple[Any, str | None]:
    """Give the result, or else why there is none."""
    code, settings = function.__code__, channel.settings()
    checks = kinds.wanted(settings)
    always = settings.always_debug or bool(checks)
    is_users = usercode.is_users(code)
    # A library's function gets probes too, where it inlines one of the user's.
    wanted = is_users or not flags.enable_pyobject
    is_unwatched = not always and not (is_users and watching.first_line(code))
    cause = None
    for way in prange.ways(function, _debug_flags(flags)) if is_users else [prange.Way(flags)]:
        for is_optimised in (False,) if always else (True, False):
            with frontend.planting(
                wanted,
                wants_fast_copy=is_optimised,
                is_unwatched=is_unwatched,
                rearranges=is_optimised and is_unwatched and way.flags.auto_parallel.enabled,
                is_made_serial=way.notice is not None,
                serial_lines=way.serial_lines,
                checks=checks,
            ) as planting:
                try:
                    result = build(way.flags)
                except Exception as error:
                    if not planting.done or isinstance(error, errors.ForceLiteralArg):
                        raise
                    cause = _summary(error)
                    if planting.has_fast_copy or planting.rearranges:
                        continue
                    break
            if way.notice:
                channel.send(notice=way.notice)
            if not always and not is_optimised:
                channel.send(
                    notice=f"{scopes.qualified_name(code)} runs slower, as it has no optimised copy ({cause})."
                )
            return result, None
    return None, cause


def _debug_flags(flags: compiler.Flags) -> compiler.Flags:
    flags = flags.copy()
    flags.enable_pyobject = False  # or a failure of ours would end in object mode
    if channel.settings().bounds_check and not flags.is_set("boundscheck"):
        flags.boundscheck = True
    return flags


def _summary(error: Exception) -> str:
    lines = [line.strip() for line in str(error).splitlines()]
    causes = [line for line in lines if line and not line.startswith("Failed in ")]
    return f"{type(error).__name__}: {causes[0][:200]}" if causes else type(error).__name__


def _report(code: CodeType, trouble: str, notice: bool = True) -> None:
    text = f"{scopes.qualified_name(code)} {trouble}"
    channel.send(source=scopes.source_of(code), trouble=text)
    if notice:
        channel.send(notice=text)
    if notice and kinds.wanted():
        library.note(unchecked=text)


def _report_plain(code: CodeType, cause: str) -> None:
    _report(code, f"is not debuggable: it compiles only without the debugger's hooks ({cause}).")


@around(stencil.StencilFunc, "_stencil_wrapper")
def _compile_stencil(original: Original, function: stencil.StencilFunc, *args: Any) -> Any:
    """A kernel's bytecode is read when it is decorated, outside any compilation."""
    plain = function.kernel_ir
    kernel = plain.func_id.func
    if any(probes_in(plain.blocks.values())) or not usercode.is_users(kernel.__code__):
        return original(function, *args)
    try:
        settings = channel.settings()
        checks = kinds.wanted(settings)
        with frontend.planting(wanted=True, wants_fast_copy=not (checks or settings.always_debug), checks=checks):
            function.kernel_ir = compiler.run_frontend(kernel)
            return original(function, *args)
    except Exception as error:
        cause = _summary(error)
    finally:
        function.kernel_ir = plain
    result = original(function, *args)
    _report_plain(kernel.__code__, cause)
    return result
