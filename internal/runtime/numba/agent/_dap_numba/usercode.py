"""Decides which code is the user's, and so is built for debugging."""

from __future__ import annotations

import os
from types import CodeType

import numba

from . import channel

_STANDARD_LIBRARY = os.path.realpath(os.path.dirname(os.__file__)) + os.sep
_NUMBA = os.path.realpath(os.path.dirname(numba.__file__)) + os.sep
# The program may change directory before it compiles a function with a relative file name.
_START = os.getcwd()


def path_of(code: CodeType) -> str:
    return os.path.normpath(os.path.join(_START, code.co_filename))


def is_users(code: object) -> bool:
    # Numba gives the functions that it generates the file of the code that they stand for.
    if not isinstance(code, CodeType) or code.co_name.startswith("__numba_"):
        return False
    path = os.path.realpath(path_of(code))
    settings = channel.settings()
    if path in settings.breakpoint_files:
        return True
    if path.startswith(_NUMBA) and not path.startswith(_NUMBA + "tests" + os.sep):
        return False
    installed = path.startswith(_STANDARD_LIBRARY) or bool({"site-packages", "dist-packages"} & set(path.split(os.sep)))
    return os.path.isfile(path) and not (installed and settings.just_my_code)
