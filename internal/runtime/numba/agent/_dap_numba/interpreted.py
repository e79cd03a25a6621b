"""Starts debugpy, which stops and steps interpreted code, and connects it to the adapter."""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import socket
import sys
import threading
import time
from types import FrameType
from typing import Any

from . import arrays, channel, folder

__all__ = ["arrays"]  # the adapter calls into it by name

_THREAD_BASE = 1 << 30  # as in debugpy/server.go
_LONGEST_WAIT = 5.0
_starting = threading.RLock()
_token = ""  # of the adapter that debugpy was last started for


def answer(frame: FrameType | None) -> None:
    """Do what the adapter has asked for with its files."""
    if not _start():
        return
    # The adapter removes this once debugpy has its breakpoints, which the very next line may need.
    deadline = time.monotonic() + _LONGEST_WAIT
    while os.path.exists(folder.own("breakpoints")) and time.monotonic() < deadline:
        time.sleep(0.002)
    with contextlib.suppress(FileNotFoundError):
        os.unlink(folder.own("step"))
        stop_in(frame)


def stop_in(frame: FrameType | None) -> None:
    """End a step at once, in the innermost of the user's calls."""
    debugger = _debugger() if _start() else None
    if debugger is None:
        return
    just_my_code = debugger.get_use_libraries_filter()
    while frame is not None and debugger.apply_files_filter(frame, frame.f_code.co_filename, just_my_code):
        frame = frame.f_back
    thread = threading.current_thread()
    info = importlib.import_module("_pydevd_bundle.pydevd_additional_thread_info").set_additional_thread_info(thread)
    if frame is None or info.is_tracing:  # it is stopped already
        return
    info.is_tracing += 1
    try:
        debugger.set_suspend(thread, importlib.import_module("_pydevd_bundle.pydevd_comm_constants").CMD_STEP_RETURN)
        debugger.do_wait_suspend(thread, frame, "line", None)
    finally:
        info.is_tracing -= 1


def has_debugpy() -> bool:
    return _debugger() is not None


def _debugger() -> Any:
    return sys.modules["pydevd"].get_global_debugger() if _token and "pydevd" in sys.modules else None


def _start() -> bool:
    global _token
    with _starting:
        settings = channel.settings().debugpy
        if settings and settings["token"] != _token:
            _token = settings["token"]
            try:
                _connect(settings)
            except Exception as error:
                _report(settings, error)
        return _debugger() is not None


def _connect(settings: dict[str, Any]) -> None:
    os.environ.setdefault("PYDEVD_DISABLE_FILE_VALIDATION", "1")  # or it warns of Python's frozen modules
    # Its way of rewriting bytecode is invisible to a frame that is already running.
    os.environ.setdefault("PYDEVD_USE_FRAME_EVAL", "NO")
    path = sys.path[:]
    sys.path += [settings["path"]] if settings["path"] else []
    try:
        debugpy = importlib.import_module("debugpy")
        importlib.import_module("debugpy.server.api")
    finally:
        sys.path[:] = path
    if sys.modules["pydevd"].get_global_debugger() is not None:
        raise RuntimeError("the program is using debugpy itself")
    _number_threads_natively()
    _name_own_threads()
    debugpy.configure(subProcess=False)
    debugpy.connect(("127.0.0.1", settings["port"]), access_token=settings["token"])


def _number_threads_natively() -> None:
    """Then the adapter can tell which of its own threads each one is."""
    schema = importlib.import_module("_pydevd_bundle._debug_adapter.pydevd_base_schema").BaseSchema
    original = getattr(schema._translate_id_to_dap, "original", schema._translate_id_to_dap)

    def translate(name: object) -> Any:
        for thread in threading.enumerate() if isinstance(name, str) else ():
            if getattr(thread, "__pydevd_id__", None) == name and thread.native_id:
                # Before Python 3.13, the main thread of a forked child keeps its parent's id.
                native = os.getpid() if thread is threading.main_thread() else thread.native_id
                schema._obj_id_to_dap_id[name] = _THREAD_BASE + native
                schema._dap_id_to_obj_id[_THREAD_BASE + native] = name
        return original(name)

    translate.original = original  # type: ignore[attr-defined]
    schema._translate_id_to_dap = staticmethod(translate)


def _name_own_threads() -> None:
    """The adapter leaves threads with this name out of its list."""
    thread = importlib.import_module("_pydevd_bundle.pydevd_daemon_thread").PyDBDaemonThread
    original = getattr(thread.run, "original", thread.run)

    def run(self: Any) -> None:
        with contextlib.suppress(OSError), open("/proc/thread-self/comm", "w") as name:
            name.write("dap-numba-agent")
        original(self)

    run.original = original  # type: ignore[attr-defined]
    thread.run = run


def _report(settings: dict[str, Any], error: Exception) -> None:
    is_missing = isinstance(error, ModuleNotFoundError) and error.name == "debugpy"
    event = {
        "event": "dap-numba/unavailable",
        "message": "" if is_missing else f"{type(error).__name__}: {error}",
        "body": {"clientAccessToken": settings["token"]},
    }
    data = json.dumps(event).encode()
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", settings["port"])) as adapter:
        adapter.sendall(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
        while adapter.recv(4096):  # until it has taken note
            pass


def forget() -> None:
    """A forked child has none of debugpy's threads, so a breakpoint would hold it for ever."""
    global _starting, _token
    debugger, _starting, _token = _debugger(), threading.RLock(), ""
    if debugger is None:
        return
    pydevd = sys.modules["pydevd"]
    debugger.pydb_disposed = True
    debugger.breakpoints.clear()
    pydevd.settrace_forked(setup_tracing=False)
    importlib.import_module("_pydevd_bundle.pydevd_custom_frames").custom_frames_container_init()
    if getattr(pydevd, "PYDEVD_USE_SYS_MONITORING", False):
        pydevd.pydevd_sys_monitoring.stop_monitoring(all_threads=True)
        pydevd.pydevd_sys_monitoring.reset_thread_local_info()
    sys.settrace(None)
    threading.settrace(None)
