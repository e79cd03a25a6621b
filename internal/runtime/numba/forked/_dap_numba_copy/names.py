"""What each name means in a frame: its own variables, then its Python caller's, then its module's."""

from __future__ import annotations

import builtins
import ctypes
import importlib
import math
import os
import sys
from collections.abc import Iterable
from types import FrameType, FunctionType
from typing import Any

from . import compiled, foreign, pools
from .holdings import Holdings, attributes_of
from .link import Message

# These are imported on first use, unless the program means something else by them.
_MODULES = {"np": "numpy", "numpy": "numpy", "math": "math", "scipy": "scipy", "plt": "matplotlib.pyplot"}
_MISSING = object()


def _address_of(frame: FrameType) -> int:
    """From Python 3.11, the interpreter's frame is what a frame object points to after f_back."""
    is_own_object = sys.version_info[:2] < (3, 11)
    return id(frame) if is_own_object else ctypes.c_uint64.from_address(id(frame) + object.__basicsize__ + 8).value


def _find_frame(address: int) -> FrameType | None:
    for innermost in sys._current_frames().values() if address else ():
        frame: FrameType | None = innermost
        while frame is not None:
            if _address_of(frame) == address:
                return frame
            frame = frame.f_back
    return None


def _globals_of(file: str, caller: FrameType | None) -> dict[str, Any]:
    def is_that(path: object) -> bool:
        return isinstance(path, str) and os.path.abspath(path) == file

    while caller is not None:
        if is_that(caller.f_code.co_filename):
            return caller.f_globals
        caller = caller.f_back
    for module in list(sys.modules.values()):
        if is_that(attributes_of(module).get("__file__")):
            return vars(module)
    return {}


class Names:
    def __init__(self, frame: Message) -> None:
        caller = _find_frame(frame["caller"])
        self.is_interpreted: bool = frame["isInterpreted"]
        if self.is_interpreted and caller is None:
            raise LookupError("the interpreter was between two calls")
        self.locals: dict[str, Any] = dict(caller.f_locals) if caller else {}
        self.globals: dict[str, Any] = caller.f_globals if caller else {}
        if frame["file"]:
            self.globals = _globals_of(frame["file"], caller)
        self._unbound: set[str] = set(frame["unbound"] or ())
        if caller is not None and self.is_interpreted:
            self._unbound = {*caller.f_code.co_varnames, *caller.f_code.co_cellvars} - set(self.locals)
        elif caller is not None and caller.f_locals is caller.f_globals:  # a module, whose names must not hide ours
            self.locals = {name: value for name, value in self.locals.items() if name not in self.globals}
        self._outer = {
            name: value for name, value in {**self.globals, **self.locals}.items() if name not in self._unbound
        }
        self.namespace: dict[str, Any] = {"__name__": "__console__", "nan": math.nan, "inf": math.inf, **self._outer}
        # The program's names that have been mentioned, each with what it stands for.
        self.used: dict[str, Any] = {}
        self.made: set[str] = set()
        self.unavailable: dict[str, str] = {}
        self._variables: dict[str, Message] = {}
        self._catalogues: list[compiled.Catalogue] = []
        self._draws = False
        self.holdings = Holdings()
        self.refresh(frame)
        self.holdings.survey((name, value) for name, value in self._outer.items() if name not in self._variables)

    def refresh(self, frame: Message) -> None:
        """Take the compiled frame's variables as they now are."""
        self._catalogues = [compiled.Catalogue(descriptions) for descriptions in frame["catalogues"] or ()]
        self._variables = {variable["name"]: variable for variable in reversed(frame["variables"] or ())}
        for name, variable in self._variables.items():
            self.namespace.pop(name, None)
            self.holdings.add_spans(name, variable.get("spans") or ())
        for name in self._variables.keys() & self.used.keys():
            self._build(name)

    def is_compiled(self, name: str) -> bool:
        return name in self._variables

    def is_own(self, name: str) -> bool:
        return name in (self.locals if self.is_interpreted else self._variables)

    def is_programs(self, name: str) -> bool:
        return name in self._variables or name in self._outer or name in self._unbound

    def every(self) -> set[str]:
        return {*self.namespace, *self._variables, *_MODULES, *vars(builtins)}

    def prepare(self, mentioned: Iterable[str]) -> None:
        """Give some names their values. A compiled variable is built only now, since that may take long."""
        mentioned = set(mentioned)
        if mentioned & {"locals", "globals", "vars", "dir", "eval", "exec"}:
            mentioned |= self._variables.keys()
        if mentioned & {"plt", "matplotlib", "pyplot"} and not self._draws:
            self._draws = True
            pools.draw_off_screen()
        for name in mentioned - self.used.keys() - self.made:
            if name in self._variables:
                self._build(name)
            elif name in self._outer:
                self._use(name)
            elif name in _MODULES and name not in self.namespace and name not in self._unbound:
                self.namespace[name] = importlib.import_module(_MODULES[name])

    def _use(self, name: str) -> None:
        """A function that is called may change the globals that it names."""
        value = self.used[name] = self._outer[name]
        for other in value.__code__.co_names if type(value) is FunctionType else ():
            if other in self._outer and other not in self.used and other not in self._variables:
                self._use(other)

    def _build(self, name: str) -> None:
        variable = self._variables[name]
        self.used[name] = _MISSING
        try:
            if variable.get("unavailable"):
                raise LookupError(variable["unavailable"])
            if "element" in variable:
                value = foreign.value(variable)
            else:
                value = self._catalogues[variable["catalogue"]].value(variable["type"], variable["address"])
        except Exception as error:
            self.unavailable[name] = str(error).strip().partition("\n")[0]
            return
        self.namespace[name] = self.used[name] = value
        self.holdings.watch(name, value)

    def rebound(self, before: dict[str, Any]) -> list[str]:
        """Give the names that a statement has bound or deleted."""
        after = self.namespace
        names = {*before, *after} - {"__builtins__", "__warningregistry__", "__annotations__"}
        return sorted(name for name in names if before.get(name, _MISSING) is not after.get(name, _MISSING))

    def restore(self, name: str) -> None:
        if name in self._variables:
            self.namespace.pop(name, None)
            self._build(name)
        else:
            self.namespace[name] = self._outer[name]
