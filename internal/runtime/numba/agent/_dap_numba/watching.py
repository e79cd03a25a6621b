"""Says where the user is looking as a function is compiled. Whatever is decided then lasts for the rest of the run."""

from __future__ import annotations

import os
from types import CodeType

from . import channel, halts, scopes, usercode


def first_line(code: CodeType) -> int | None:
    """Give the first line of a function that may be stopped at, if there is any."""
    watched = channel.settings().watched or {}
    is_named = any(name.rpartition(".")[2] == code.co_name for name in watched.get("functions", ()))
    if is_named or watched.get("everything") and usercode.is_users(code):
        return code.co_firstlineno
    lines = watched.get("lines", {}).get(os.path.realpath(usercode.path_of(code)), [])
    lines = [*lines, *halts.lines_in(code)]
    if not lines:
        return None
    last = max(scopes.source_of(code)["lines"], default=0)
    return min((line for line in lines if code.co_firstlineno <= line <= last), default=None)
