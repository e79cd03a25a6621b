"""Adds to a cell's traceback what the proxy saw in compiled code as the exception left it."""

from __future__ import annotations

import contextlib
import json
import os
import traceback
from collections.abc import Iterator
from types import TracebackType
from typing import Any

from . import failures


def follow(shell: Any, report_path: str) -> None:
    show = shell._showtraceback

    def show_with_report(error_class: type, error: Any, parts: list[str]) -> None:
        with failures.Contained("show where compiled code raised"):
            parts = [*parts, *_reports_of(error, report_path)]
        show(error_class, error, parts)

    def forget() -> None:
        with contextlib.suppress(OSError):
            os.unlink(report_path)

    shell._showtraceback = show_with_report
    shell.events.register("pre_execute", forget)


def _reports_of(error: object, path: str) -> list[str]:
    """The report is of the last exception to leave compiled code, which Python may have caught since."""
    try:
        with open(path, encoding="utf-8") as file:
            report = json.load(file)
    except FileNotFoundError:
        return []
    return ["", report["text"].rstrip()] if any(_is_reported(*link, report) for link in _chain(error)) else []


def _chain(error: object) -> Iterator[tuple[BaseException, TracebackType | None]]:
    """An error from a parallel loop has no traceback. The SystemError that it causes has the call."""
    seen, trace = set(), None
    while isinstance(error, BaseException) and id(error) not in seen:
        seen.add(id(error))
        trace = error.__traceback__ or trace
        yield error, trace
        error = error.__cause__ or error.__context__


def _is_reported(error: BaseException, trace: TracebackType | None, report: dict[str, Any]) -> bool:
    calls = [(os.path.basename(frame.f_code.co_filename), line) for frame, line in traceback.walk_tb(trace)]
    innermost = calls[-3:]  # Numba may add two of its own
    is_of_class = report["class"].rpartition(".")[2] in ("", type(error).__name__)
    return is_of_class and (report["file"], report["line"]) in innermost
