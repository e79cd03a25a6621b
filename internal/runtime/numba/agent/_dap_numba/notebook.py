"""Runs a notebook's cells in order, in IPython, for `run` and `check`. notebook.go has written each to a file."""

from __future__ import annotations

import importlib.util
import itertools
import os
import sys
from typing import Any

from . import cells


def _make_shell() -> Any:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    class Shell(InteractiveShell):
        def enable_gui(self, gui: str | None = None) -> None:
            """%matplotlib calls this. There is no window."""

        def _showtraceback(self, error_class: type, error: Any, parts: list[str]) -> None:
            print(self.InteractiveTB.stb2text(parts), file=sys.stderr)

    config = Config()
    config.HistoryManager.enabled = False
    return Shell.instance(config=config, colors="neutral" if sys.stderr.isatty() else "nocolor")


def main() -> int:
    notebook, folder, *arguments = sys.argv[1:]
    if importlib.util.find_spec("IPython") is None:
        print(f"dap-numba: a notebook needs IPython, which {sys.executable} lacks. Install ipython.", file=sys.stderr)
        return 2
    # As in Jupyter, a notebook runs in its own folder, and draws in no window.
    os.chdir(os.path.dirname(notebook))
    os.environ.setdefault("MPLBACKEND", "agg")
    del sys.path[0]
    shell = _make_shell()
    sys.argv, sys.path = [notebook, *arguments], ["", *sys.path]
    cells.follow(shell, lambda *_: None)
    name_of = shell.compile.get_code_name
    for number in itertools.count(1):
        path = os.path.join(folder, f"cell-{number}.py")
        if not os.path.exists(path):
            break
        with open(path, encoding="utf-8", newline="") as file:
            text = file.read()
        shell.compile.get_code_name = lambda raw, *rest, own=(text, path): (
            own[1] if raw == own[0] else name_of(raw, *rest)
        )
        result = shell.run_cell(text, store_history=True)
        if isinstance(result.error_in_exec, SystemExit):
            raise result.error_in_exec
        if not result.success:
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
