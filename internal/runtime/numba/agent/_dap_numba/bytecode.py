"""Fills the cache that bytecode.go links to, where Python has been told to write no bytecode, as in many containers."""

from __future__ import annotations

import contextlib
import os
import sys


def keep() -> None:
    """The program's own modules are left as that setting asks."""
    ours = [module for name, module in list(sys.modules.items()) if name.partition(".")[0] == __package__]
    with contextlib.suppress(OSError):
        for module in ours:
            spec = module.__spec__
            if spec and spec.origin and spec.cached and _is_wanted(spec.cached):
                import py_compile

                py_compile.compile(spec.origin, spec.cached)


def _is_wanted(path: str) -> bool:
    return os.path.islink(os.path.dirname(path)) and not os.path.exists(path)
