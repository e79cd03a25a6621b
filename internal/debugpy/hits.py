"""Asks the adapter whether a hit is a stop. debugpy calls this as the breakpoint's condition: see hits.go."""

from __future__ import annotations

import functools
import json
import socket
import sys
from types import CodeType, FrameType


def stops(described: str) -> bool:
    """Take the adapter's socket, the breakpoint's number and its condition, with spaces between."""
    address, number, condition = described.split(" ", 2)
    frame = sys._getframe(1)  # debugpy's eval, which has the stopped frame's variables
    failure = ""
    try:
        if condition and not eval(_compiled(condition), frame.f_globals, frame.f_locals):
            return False
    except (Exception, SystemExit) as error:
        failure = _describe(error)
    try:
        return _ask(address.replace("@", "\0"), {"breakpoint": int(number), "error": failure}, frame)
    except (OSError, ValueError):  # the adapter has gone
        return False


@functools.lru_cache(maxsize=256)
def _compiled(condition: str) -> CodeType:
    return compile(condition, "<condition>", "eval")


def _ask(address: str, report: dict[str, object], frame: FrameType) -> bool:
    with socket.socket(socket.AF_UNIX) as adapter, adapter.makefile("rb") as orders:
        adapter.settimeout(None)  # whatever default the program has set
        adapter.connect(address)
        while True:
            adapter.sendall(json.dumps(report).encode() + b"\n", socket.MSG_NOSIGNAL)
            order = json.loads(orders.readline())
            if "stops" in order:
                return bool(order["stops"])
            report = _print(order["expression"], order["width"], frame)


def _print(expression: str, width: int, frame: FrameType) -> dict[str, object]:
    try:
        return {"text": str(eval(expression, frame.f_globals, frame.f_locals))[:width]}
    except (Exception, SystemExit) as error:
        return {"error": _describe(error)}


def _describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:2000]
