"""Answers the adapter's requests: see messages.go."""

from __future__ import annotations

import os
import sys
import traceback
from types import ModuleType
from typing import IO, Any

from . import isolation, lookups, pools
from .link import Link, Message, Refusal
from .names import Names
from .rows import Rows, Scope
from .statements import NOTHING, Console


def serve(stream: IO[bytes], output: int, lifeline: int) -> None:
    link, pid = Link(stream), os.getpid()
    frame = link.receive()["frame"]
    try:
        isolation.isolate(stream.fileno(), output, lifeline)
        pools.run_alone()
        server = _Server(Names(frame), link)
    except Exception as error:
        link.send(error=_describe(error))
        return
    answer: Message = {}
    while os.getpid() == pid:  # the console may have forked
        isolation.flush()
        link.send(**answer)
        answer = server.answer(link.receive())


def _describe(error: BaseException) -> str:
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    return "".join(traceback.format_exception_only(type(error), error)).strip()[:4000]


class _Server:
    def __init__(self, names: Names, link: Link) -> None:
        self._names = names
        self._rows = Rows(names.holdings)
        self._console = Console(names, link, self._rows)

    def answer(self, request: Message) -> Message:
        try:
            if request.get("frame"):
                self._names.refresh(request["frame"])
            self._rows.restyle(request["hex"])
            answer = getattr(self, "_" + request["do"])(request)
        except BaseException as error:  # exit() too
            answer = {"error": _describe(error)}
        return {**answer, "made": sorted(self._names.made)}

    def _shown(self, value: Any, request: Message) -> Message:
        return {"rows": [{"text": ""} if value is NOTHING else self._rows.row(value, request["width"])]}

    def _execute(self, request: Message) -> Message:
        return self._shown(self._console.execute(request["text"]), request)

    def _evaluate(self, request: Message) -> Message:
        return self._shown(self._console.evaluate(request["text"]), request)

    def _hover(self, request: Message) -> Message:
        return {"rows": [self._rows.row(lookups.look_up(self._names, request["text"]), runs_code=False)]}

    def _test(self, request: Message) -> Message:
        return {"holds": bool(self._console.evaluate(request["text"]))}

    def _print(self, request: Message) -> Message:
        return {"rows": [{"text": str(self._console.evaluate(request["text"]))[: request["width"]]}]}

    def _open(self, request: Message) -> Message:
        value = self._rows.value(request["handle"]) if request["handle"] else self._console.evaluate(request["text"])
        is_array_like = isinstance(value, (list, tuple)) or hasattr(value, "__array__") and not hasattr(value, "mask")
        row = self._rows.row(sys.modules["numpy"].asarray(value) if is_array_like and "numpy" in sys.modules else value)
        if "array" not in row:
            raise TypeError(f"a {type(value).__name__} is not a plain NumPy array of numbers")
        return {"rows": [row]}

    def _scope(self, request: Message) -> Message:
        variables = self._names.locals if request["text"] == "Locals" else self._names.globals
        is_module = request["text"] == "Globals" or variables.keys() == self._names.globals.keys()
        shown = Scope(
            (name, value)
            for name, value in variables.items()
            if not is_module or not (str(name).startswith("__") or isinstance(value, ModuleType) or callable(value))
        )
        return {"rows": [self._rows.row(shown, runs_code=False)]}

    def _children(self, request: Message) -> Message:
        wanted = request["handle"], request["start"], request["count"], request["fields"] or []
        return {"rows": self._rows.children(*wanted)}

    def _complete(self, request: Message) -> Message:
        return lookups.complete(self._names, request["text"])
