"""What is known of a Python function from its code object.

Numba may inline one function into another, so a compiled function holds one or more scopes.
"""

from __future__ import annotations

import dis
import inspect
from collections import Counter
from collections.abc import Iterable, Iterator
from types import CodeType
from typing import Any, NamedTuple

from . import usercode


class Variable(NamedTuple):
    scope: int
    name: str
    # From Python 3.12, a comprehension borrows a local for a while. This is where it begins.
    comprehension: int = 0


class Scope:
    """One reading of a function's bytecode."""

    def __init__(self, code: CodeType) -> None:
        self.code = code
        self.number = len(_scopes)
        # The values that the function's globals and closure cells had when it was read.
        self.frozen: dict[str, Any] = {}
        self.reads_reference_counts = False
        self.is_unwatched = False
        _scopes.append(self)

    def encloses(self, inner: Scope) -> bool:
        return any(code is inner.code for code in nested_code(self.code))

    def loads(self, name: str) -> Counter[int]:
        """Count the reads of a local on each line."""
        lines = body_lines(self.code)
        return Counter(
            lines.get(instruction.offset, 0)
            for instruction in dis.get_instructions(self.code)
            if "LOAD_FAST" in instruction.opname and name in operands(instruction)
        )


# Probes refer to scopes by number, since Numba copies and pickles its IR.
_scopes: list[Scope] = []


def numbered(number: int) -> Scope:
    return _scopes[number]


def operands(instruction: dis.Instruction) -> tuple[Any, ...]:
    """From Python 3.13, one instruction can name two locals."""
    value = instruction.argval
    return value if isinstance(value, tuple) else (value,)


def nested_code(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested_code(constant)


def body_lines(code: CodeType) -> dict[int, int]:
    """Give the line of each instruction that has one, after those that set up the frame."""
    start = next((i.offset for i in dis.get_instructions(code) if i.opname == "RESUME"), -1)
    return {
        offset: line
        for first, end, line in _line_ranges(code)
        for offset in range(first, end, 2)
        if line and offset > start
    }


def _line_ranges(code: CodeType) -> Iterable[tuple[int, int, int | None]]:
    if hasattr(code, "co_lines"):
        return code.co_lines()
    starts = list(dis.findlinestarts(code))  # Python 3.9
    ends = [*(offset for offset, _ in starts[1:]), len(code.co_code)]
    return [(first, end, line) for (first, line), end in zip(starts, ends)]


def qualified_name(code: CodeType) -> str:
    return getattr(code, "co_qualname", code.co_name)


def source_of(code: CodeType) -> dict[str, Any]:
    """Tell the adapter where a function is written."""
    lines = {line for part in (code, *nested_code(code)) for line in body_lines(part).values()}
    return {
        "name": qualified_name(code),
        "file": usercode.path_of(code),
        "firstLine": code.co_firstlineno,
        "lines": sorted(lines),
    }


def is_generator(code: CodeType) -> bool:
    return bool(code.co_flags & inspect.CO_GENERATOR)
