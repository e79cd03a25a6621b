"""Makes IPython compile each cell under its file's name, and with the line numbers that it has in the editor.

IPython drops a cell's first blank lines, joins the lines of a long magic, and compiles the body of a cell magic apart.
"""

from __future__ import annotations

import ast
import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

_NO_NAME = "<unknown>"


class _Cell(NamedTuple):
    path: str
    number: int
    raw: str
    # The Python of its lines so far, and the raw text of the rest, which a cell magic has yet to run.
    python: str = ""
    rest: str = ""
    magic: str = ""


def _count_blank(lines: list[str]) -> int:
    return sum(1 for _ in itertools.takewhile(str.isspace, lines))


def _aligned(raw: str, python: str) -> str:
    """Give the Python with each statement on the line that it has in the raw text."""
    raw_lines, python_lines = raw.splitlines(keepends=True), python.splitlines(keepends=True)
    aligned = ["\n"] * (_count_blank(raw_lines) - _count_blank(python_lines))
    for line in python_lines:
        written = raw_lines[len(aligned) :][:1]
        is_magic = "get_ipython()." in line and "get_ipython()." not in "".join(written)
        aligned.append(line)
        while is_magic and len(aligned) < len(raw_lines) and raw_lines[len(aligned) - 1].endswith("\\\n"):
            aligned.append("\n")
    return "".join(aligned)


def _advanced(cell: _Cell, python: str) -> _Cell:
    """Take the Python that the rest of a cell has become."""
    lines = cell.rest.splitlines(keepends=True)
    first = _count_blank(lines)
    heading = "".join(lines[first : first + 1]).split()
    is_magic = bool(heading) and heading[0].startswith("%%")
    return cell._replace(
        python=cell.python + _aligned(cell.rest, python),
        rest="".join(lines[first + 1 :]) if is_magic else "",
        magic=heading[0] if is_magic else "",
    )


def follow(shell: Any, announce: Callable[[str, int, str], None]) -> None:
    """announce hears of each cell's path, number and text, before any of it runs."""
    running: _Cell | None = None
    # What IPython is about to parse, and the same with its lines in place.
    replacement = ("", "")

    def forget() -> None:
        nonlocal running
        running = None

    class Compiler(type(shell.compile)):  # type: ignore[misc]
        def cache(self, transformed_code: str, number: int = 0, raw_code: str | None = None) -> str:
            raw = transformed_code if raw_code is None else raw_code
            if running and running.magic and raw.rstrip() == running.rest.rstrip():  # as under %%capture
                return self._take(running, transformed_code)
            path = self.get_code_name(raw, transformed_code, number)
            announce(path, number, raw)
            return self._take(_Cell(path, number, raw, rest=raw), transformed_code)

        def _take(self, cell: _Cell, python: str) -> str:
            nonlocal running, replacement
            running = _advanced(cell, python)
            replacement = (python, "\n" * cell.python.count("\n") + running.python[len(cell.python) :])
            return super().cache(running.python, cell.number, raw_code=cell.raw)

        def ast_parse(self, source: str, filename: str = _NO_NAME, symbol: str = "exec") -> ast.AST:
            is_timed = filename == _NO_NAME and running is not None and running.magic == "%%time"
            if running and is_timed:
                filename = self._take(running, source)
            if filename != _NO_NAME and source == replacement[0]:
                source = replacement[1]
            tree = super().ast_parse(source, filename, symbol)
            for node in ast.walk(tree) if is_timed else ():
                if isinstance(node, (ast.stmt, ast.expr)):  # Python shares the others between trees
                    vars(node)["dap_path"] = filename
            return tree

        def __call__(self, source: Any, filename: str, *args: Any, **kwargs: Any) -> Any:
            if filename.startswith("<timed ") and isinstance(source, ast.AST):
                filename = getattr(next(ast.iter_child_nodes(source), None), "dap_path", filename)
            return super().__call__(source, filename, *args, **kwargs)

    shell.compile.__class__ = Compiler
    shell.events.register("post_execute", forget)
