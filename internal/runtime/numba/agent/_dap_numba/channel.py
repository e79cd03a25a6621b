"""The files through which the adapter and the agent talk.

The adapter replaces `settings.PID` whenever it changes; until there is one, `settings` holds. The agent
appends to `events.PID`, which the adapter reads at each halt. Neither side waits for the other. What
is needed before JSON can be imported is a file's mere presence: see folder.py.

The file `version` lets a later adapter know what this agent understands: see version.go.
"""

from __future__ import annotations

import contextlib
import json
import os
from typing import Any, NamedTuple

from .folder import HOME, own


class Settings(NamedTuple):
    just_my_code: bool = True
    bounds_check: bool = False
    serial: bool = False
    breakpoint_files: tuple[str, ...] = ()
    debugpy: dict[str, Any] | None = None
    trace_compiler: bool = False
    always_debug: bool = False
    serial_if_watched: bool = False
    watched: dict[str, Any] | None = None
    checks: int = 0


def settings() -> Settings:
    for path in (own("settings"), os.path.join(HOME, "settings")):
        with contextlib.suppress(OSError), open(path, encoding="utf-8") as file:
            return Settings(**json.load(file))
    return Settings()  # a child has outlived the adapter


_sent: dict[str, None] = {}


def send(**event: Any) -> None:
    """Tell the adapter something, unless it has been told already."""
    line = json.dumps(event) + "\n"
    if line not in _sent:
        _sent[line] = None
        _append(line)


def repeat() -> None:
    """A forked child may get an adapter of its own."""
    _append("".join(_sent))


def _append(text: str) -> None:
    with contextlib.suppress(OSError), open(own("events"), "ab", 0) as file:
        file.write(text.encode())
