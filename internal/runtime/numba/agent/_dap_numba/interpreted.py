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

from . import arrays, channel, debugpy_options, debugpy_patches, folder, untraced

__all__ = ["arrays"]  # the adapter calls into it by name

_LONGEST_WAIT = 5.0
_starting = threading.RLock()
_token = ""  # of the adapter that debugpy was last started for
_earlier_tokens: set[str] = set()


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
        reason = importlib.import_module("_pydevd_bundle.pydevd_comm_constants").CMD_STEP_RETURN
        with untraced.Thread():  # or it would stop again in a library that debugpy calls, with debugpy's locks held
            debugger.set_suspend(thread, reason)
            debugger.do_wait_suspend(thread, frame, "line", None)
    finally:
        info.is_tracing -= 1


def is_leaving_session(frame: FrameType | None) -> bool:
    """A thread that is still in the stop of an earlier adapter would turn the next one's tracing off as it left."""
    settings = channel.settings().debugpy
    if not _token or not settings or settings["token"] == _token:
        return False
    while frame is not None and "pydevd" not in os.path.basename(frame.f_code.co_filename):
        frame = frame.f_back
    return frame is not None


def has_debugpy() -> bool:
    return _debugger() is not None


def _debugger() -> Any:
    return sys.modules["pydevd"].get_global_debugger() if _token and "pydevd" in sys.modules else None


def _start() -> bool:
    global _token
    with _starting:
        settings = channel.settings().debugpy
        if settings and settings["token"] != _token:
            _earlier_tokens.add(_token)
            _token = settings["token"]
            try:
                _connect(settings)
            except Exception as error:
                _report(settings, error)
        return _debugger() is not None


def _connect(settings: dict[str, Any]) -> None:
    debugpy_options.set_defaults()
    path = sys.path[:]
    sys.path += [settings["path"]] if settings["path"] else []
    try:
        debugpy = importlib.import_module("debugpy")
        importlib.import_module("debugpy.server.api")
    finally:
        sys.path[:] = path
    _await_earlier_session()
    debugpy_patches.apply()
    debugpy_patches.release_threads()
    debugpy.configure(subProcess=False)
    log = vars(importlib.import_module("_pydev_bundle.pydev_log"))
    loud = {name: log[name] for name in ("critical", "exception")}
    log.update(dict.fromkeys(loud, lambda *_, **__: None))  # they write to the program's stream
    try:
        debugpy.connect(("127.0.0.1", settings["port"]), access_token=settings["token"])
    except Exception:  # the adapter has gone, and the half-made session would keep the next one out
        sys.modules["pydevd"].set_global_debugger(None)
        raise
    finally:
        log.update(loud)


def _await_earlier_session() -> None:
    """One whose adapter has gone takes a moment to end."""
    deadline = time.monotonic() + _LONGEST_WAIT
    while (earlier := sys.modules["pydevd"].get_global_debugger()) is not None:
        if earlier.authentication.client_access_token not in _earlier_tokens or time.monotonic() > deadline:
            raise RuntimeError("the program is using debugpy itself")
        time.sleep(0.01)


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
