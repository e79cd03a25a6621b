"""Loads the C library that checked code calls, and numbers the things that it counts.

Its source is in the folder shadow, beside the agent's. It is loaded only when it is needed.
"""

from __future__ import annotations

import ctypes
import functools
import json
import os
from typing import Any

import llvmlite.binding
from llvmlite import ir as llvm
from numba.core import cgutils, codegen
from numba.core.runtime import _nrt_python, rtsys

from .. import channel
from ..folder import own
from ..hooks import Original, around
from ..machine import WORD

# As in shadow.h.
SPOT_BITS = 20
_GAPS = (
    "Races in a prange loop that ran inside another, or while another thread was in one.",
    "Races in some memory, as a prange loop touched more than 500 million elements.",
    "Races in memory that Numba does not own, as from carray.",
    "Reads of unset elements in an array of over 4 GiB.",
)
_REPLACED_IN_RUNTIME = {"MemInfo_call_dtor": "free", "adapt_ndarray_to_python_acqref": "box"}


@functools.cache
def loaded() -> ctypes.CDLL:
    return ctypes.PyDLL(os.path.join(os.path.dirname(__file__), "shadow.so"))


def address_of(name: str) -> int:
    return ctypes.addressof(ctypes.c_char.in_dll(loaded(), "dap_numba_" + name))


def call(builder: llvm.IRBuilder, name: str, *arguments: llvm.Value | int) -> llvm.Value:
    """Every argument is a word, and so is the result if there is one."""
    words = [WORD(argument) if isinstance(argument, int) else argument for argument in arguments]
    llvmlite.binding.add_symbol("dap_numba_" + name, address_of(name))
    signature = llvm.FunctionType(WORD, [WORD] * len(words))
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, "dap_numba_" + name), words)


class _Ledger:
    def __init__(self) -> None:
        self.spots: dict[str, int] = {}
        # Before an exec, this process may have been another program.
        with open(own("events"), "a+b") as events:
            events.seek(0)
            self.first_spot = 1 + len(_GAPS) + sum(line.startswith(b'{"spot"') for line in events)
        for number, sentence in enumerate(_GAPS, 1):
            channel.send(spot={"number": number, "unchecked": sentence})
        loaded().dap_numba_make_tables.restype = loaded().dap_numba_open_ledger.restype = ctypes.c_bool
        if not self._open() or not loaded().dap_numba_make_tables():
            raise MemoryError("there is no address space for the checks' tables")
        os.register_at_fork(after_in_child=self._open)
        self.is_late = bool(rtsys._init)
        _come_between_runtime()

    def _open(self) -> bool:
        return bool(loaded().dap_numba_open_ledger(os.fsencode(own("ledger"))))


def _come_between_runtime() -> None:
    """Numba reads this table as it first compiles. If it has, code that is linked from now on gets the symbols."""
    for theirs, ours in _REPLACED_IN_RUNTIME.items():
        ctypes.c_void_p.in_dll(loaded(), "dap_numba_original_" + ours).value = _nrt_python.c_helpers[theirs]
        _nrt_python.c_helpers[theirs] = address_of(ours)
        llvmlite.binding.add_symbol("NRT_" + theirs, address_of(ours))


@functools.cache
def start() -> _Ledger:
    return _Ledger()


@around(codegen.CPUCodeLibrary, "_finalize_final_module")
def _keep_own_decref(original: Original, library: Any) -> None:
    """The engine shares its first NRT_decref among all libraries. One from before the checks frees memory unseen."""
    if start.cache_info().currsize and start().is_late:
        for function in library._final_module.functions:
            if function.name == "NRT_decref" and not function.is_declaration:
                function.linkage = "internal"
    original(library)


def spot(**description: Any) -> int:
    """Number something that the adapter may have to show or to count: see spots.go."""
    ledger, key = start(), json.dumps(description)
    if key not in ledger.spots:
        number = ledger.first_spot + len(ledger.spots)
        if number >= 1 << SPOT_BITS:
            raise OverflowError("the program has too many places to check")
        ledger.spots[key] = number
        channel.send(spot={"number": number, **description})
    return ledger.spots[key]


def note(**description: Any) -> None:
    """Put something in the summary."""
    loaded().dap_numba_note(ctypes.c_uint64(spot(**description)))
