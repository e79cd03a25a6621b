"""The two files through which the adapter and the agent talk.

The adapter replaces `settings` whenever it changes. The agent appends to `events`, which the adapter
reads at each halt. Neither side ever waits for the other.
"""

from __future__ import annotations

import contextlib
import json
import os
from typing import Any, NamedTuple

from .boot import HOME


class Settings(NamedTuple):
    just_my_code: bool = True
    bounds_check: bool = False
    serial: bool = False
    breakpoint_files: tuple[str, ...] = ()


def settings() -> Settings:
    try:
        with open(os.path.join(HOME, "settings"), encoding="utf-8") as file:
            return Settings(**json.load(file))
    except OSError:  # a forked child has outlived the adapter
        return Settings()


_sent: set[str] = set()


def send(**event: Any) -> None:
    """Tell the adapter something, unless it has been told already."""
    line = json.dumps(event) + "\n"
    if line not in _sent:
        _sent.add(line)
        with contextlib.suppress(OSError), open(os.path.join(HOME, "events"), "ab", 0) as file:
            file.write(line.encode())
