"""Runs ipykernel behind the proxy in internal/jupyter. folder.go there lists the files that the two share."""

from __future__ import annotations

import importlib.util
import json
import os
import sys
from typing import Any

from . import cells, debugpy_options, failures, interrupting, tracebacks


def main() -> None:
    cell_folder = os.environ.pop("DAP_NUMBA_CELLS")
    folder = os.path.dirname(cell_folder)
    debugpy_options.set_defaults()
    if sys.path[0] == os.getcwd():  # as ipykernel_launcher does: a file beside the notebook must not hide a module
        del sys.path[0]
    launcher = importlib.util.find_spec("ipykernel_launcher")
    if launcher is None or launcher.origin is None:
        sys.exit(f"dap-numba: {sys.executable} has no ipykernel. Install it there with conda or pip.")
    sys.argv[0] = launcher.origin

    from ipykernel import compiler, kernelapp

    compiler.get_tmp_directory = lambda: cell_folder
    _move_sockets(kernelapp.IPKernelApp, folder)
    start_shell = kernelapp.IPKernelApp.init_shell

    def init_shell(app: Any) -> None:
        start_shell(app)
        cells.follow(app.shell, _Journal(app.kernel, cell_folder).announce)
        tracebacks.follow(app.shell, os.path.join(folder, "report"))
        interrupting.enable(app.shell, os.path.join(folder, "interrupt"))
        _tame_debugger(app.kernel)

    kernelapp.IPKernelApp.init_shell = init_shell
    kernelapp.launch_new_instance()


def _move_sockets(app_class: Any, folder: str) -> None:
    """The proxy has three of the connection file's ports. The kernel keeps that file, so %connect_info stays true."""
    bind = app_class._bind_socket
    short = f"/proc/self/fd/{os.open(folder, os.O_PATH)}"  # a socket's path has at most 107 bytes

    def bind_socket(app: Any, socket: Any, port: int) -> int:
        for channel in ("control", "iopub"):
            if socket == getattr(app, channel + "_socket", None):
                socket.bind(f"ipc://{short}/{channel}")
                return port
        return bind(app, socket, port)

    app_class._bind_socket = bind_socket
    app_class.init_heartbeat = lambda app: None


def _tame_debugger(kernel: Any) -> None:
    """ipykernel's own lists the notebook's variables between stops, and must never start debugpy."""
    if debugger := getattr(kernel, "debugger", None):
        debugger.is_started = True
    if debugpy := sys.modules.get("debugpy"):
        # VS Code calls this before each debugged cell. With no session, it would connect to port 5678.
        vars(debugpy)["debug_this_thread"] = lambda: None


class _Journal:
    """Gives each cell a file, since only code with one is the user's, and tells the proxy which is running.

    ipykernel's own message may never be sent: its thread needs the GIL, which compiled code holds.
    """

    def __init__(self, kernel: Any, cell_folder: str) -> None:
        self._kernel = kernel
        self._folder = cell_folder
        self._texts: dict[str, str] = {}
        self._may_have_lost_files = False
        self._file = open(os.path.join(os.path.dirname(cell_folder), "journal"), "ab", 0)

    def announce(self, path: str, number: int, text: str) -> None:
        with failures.Contained("give a cell a file"):
            header = self._kernel.get_parent("shell").get("header", {})
            entry = {"path": path, "number": number, "request": header}
            self._file.write(json.dumps(entry, default=lambda date: date.isoformat()).encode() + b"\n")
            if os.path.dirname(path) == self._folder and self._texts.get(path) != text:
                self._texts[path] = text
                self._write(path)
            for known in self._texts if self._may_have_lost_files else ():
                if not os.path.exists(known):
                    self._write(known)
            self._may_have_lost_files = self._folder in text  # after a session, VS Code runs code that removes them

    def _write(self, path: str) -> None:
        with open(path, "w", encoding="utf-8", newline="") as file:
            file.write(self._texts[path])


if __name__ == "__main__":
    main()
