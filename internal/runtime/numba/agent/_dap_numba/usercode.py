"""Decides which code is the user's, and so is built for debugging."""

from __future__ import annotations

import os
from types import CodeType
from typing import NamedTuple

import numba

from . import channel, generated
from .checks import kinds

_STANDARD_LIBRARY = os.path.realpath(os.path.dirname(os.__file__)) + os.sep
_NUMBA = os.path.realpath(os.path.dirname(numba.__file__)) + os.sep
# The program may change directory before it compiles a function with a relative file name.
_START = os.getcwd()


def _absolute(filename: str) -> str:
    return os.path.normpath(os.path.join(_START, filename))


def _generated(code: CodeType) -> generated.Found | None:
    return None if os.path.isfile(_absolute(code.co_filename)) else generated.find(code)


def path_of(code: CodeType) -> str:
    found = _generated(code)
    return found.path if found else _absolute(code.co_filename)


class Looks(NamedTuple):
    """The files and the functions that have breakpoints, and the checks that are on."""

    files: tuple[str, ...]
    functions: tuple[str, ...]
    checks: kinds.Check

    def include(self, code: CodeType) -> bool:
        return os.path.realpath(path_of(code)) in self.files or (self.name(code) and not is_numbas(code))

    def name(self, code: CodeType) -> bool:
        """Match a name with any of its qualifiers, as the adapter does."""
        module = path_of(code).removesuffix(".py").removesuffix("/__init__").replace(os.sep, ".")
        full = f"{module}.{getattr(code, 'co_qualname', code.co_name)}"
        endings = tuple("." + name for name in self.functions)
        return full.endswith(endings) or full.replace(".<locals>", "").endswith(endings)


def looks() -> Looks:
    settings = channel.settings()
    functions = tuple((settings.watched or {}).get("functions", ()))
    # The nan filter works on stores in every build.
    return Looks(tuple(settings.breakpoint_files), functions, kinds.wanted(settings) & ~kinds.Check.NAN)


def is_users(code: object, looked_at: Looks | None = None) -> bool:
    # Numba gives the functions that it generates the file of the code that they stand for.
    if not isinstance(code, CodeType) or code.co_name.startswith("__numba_") or not os.path.isfile(path_of(code)):
        return False
    is_own = not is_numbas(code) and not (is_installed(_origin(code)) and channel.settings().just_my_code)
    return is_own or (looked_at or looks()).include(code)


def _origin(code: CodeType) -> str:
    """Give the file that a function belongs to: for one made by exec, the file that called that."""
    found = _generated(code)
    return os.path.realpath(_absolute(found.maker if found and found.maker else code.co_filename))


def is_numbas(code: CodeType) -> bool:
    origin = _origin(code)
    return origin.startswith(_NUMBA) and not origin.startswith(_NUMBA + "tests" + os.sep)


def is_installed(path: str) -> bool:
    return path.startswith(_STANDARD_LIBRARY) or bool({"site-packages", "dist-packages"} & set(path.split(os.sep)))
