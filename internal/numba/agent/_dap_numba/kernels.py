"""Has PoCL 7.1 keep kernels' variables in a program that runs with no debugger.

The adapter would patch LLVM before the first build. Here the agent does, from the list that
`dap-numba exec` has left.
"""

from __future__ import annotations

import base64
import contextlib
import ctypes
import functools
import json
import os
import sys
from typing import Any

from .boot import HOME


def install() -> None:
    program = sys.modules["pyopencl"].Program
    create = program.__init__

    # By then there is a context, so LLVM has set itself up, but it has built nothing.
    @functools.wraps(create)
    def patch_and_create(*args: Any, **kwargs: Any) -> None:
        with contextlib.suppress(OSError, ValueError):  # the adapter will say that variables are unavailable
            if _patch_llvm():
                program.__init__ = create
        create(*args, **kwargs)

    program.__init__ = patch_and_create


def _patch_llvm() -> bool:
    with open(os.path.join(os.path.dirname(HOME), "llvm.json"), encoding="utf-8") as file:
        wanted = json.load(file)
    path = _loaded(wanted["llvm"])
    if path is None or _loaded(wanted["pocl"]) is None:
        return False
    llvm, patches = ctypes.CDLL(path, os.RTLD_NOLOAD), wanted["patches"]
    addresses = [ctypes.addressof(ctypes.c_char.in_dll(llvm, patch["symbol"])) + patch["offset"] for patch in patches]
    for address, patch in zip(addresses, patches):
        before = base64.b64decode(patch["before"])
        if ctypes.string_at(address, len(before)) != before:
            return False
    with open("/proc/self/mem", "r+b", 0) as memory:  # which can write to code
        for address, patch in zip(addresses, patches):
            os.pwrite(memory.fileno(), base64.b64decode(patch["after"]), address)
    return True


def _loaded(prefix: str) -> str | None:
    with open("/proc/self/maps", "rb") as maps:
        paths = (os.fsdecode(line.rstrip(b"\n").split(maxsplit=5)[-1]) for line in maps)
        return next((path for path in paths if os.path.basename(path).startswith(prefix)), None)
