"""Installs the hooks once the program has imported Numba: all of them, or none."""

from __future__ import annotations

import platform

import numba

from . import bytecode, channel, hooks


def install() -> None:
    try:
        # Each registers its hooks as it is imported.
        from . import (  # noqa: F401
            caches,
            compiling,
            exceptions,
            flat,
            frontend,
            generated,
            generators,
            halts,
            libraries,
            lowering,
            objmode,
            originals,
            rearranging,
        )
        from .checks import kinds, library
    except Exception as error:
        versions = f"Numba {getattr(numba, '__version__', '?')} on Python {platform.python_version()}"
        channel.send(unsupported=f"{versions} is not supported ({type(error).__name__}: {error})")
        return
    hooks.apply()
    if kinds.wanted():  # before Numba's runtime starts
        library.start()
    generated.remember_texts()
    from . import cpython, reentry

    channel.send(
        hooked=True, jit_disabled=bool(numba.config.DISABLE_JIT), python=cpython.layout(), reentry=reentry.describe()
    )
    if numba.config.DISABLE_JIT:
        originals.report("")
    bytecode.keep()
