"""What the agent changes in debugpy, once it has imported it. Each function says why."""

from __future__ import annotations

import contextlib
import dis
import functools
import importlib
import itertools
import os
import sys
import threading
import types
from collections.abc import Callable
from typing import Any

from . import arrays, failures

_THREAD_BASE = 1 << 30  # as in debugpy/server.go
_RUNNING = 1
_sessions = itertools.count(1)


def _module(name: str) -> Any:
    return importlib.import_module("_pydevd_bundle." + name)


@functools.cache
def apply() -> None:
    _leave_agent_untraced()
    _number_threads_natively()
    _name_own_threads()
    _contain_failed_stops()
    _show_simulated_arrays()
    if getattr(sys.modules["pydevd"], "PYDEVD_USE_SYS_MONITORING", False):
        _ignore_compiled_calls()
        _outdate_earlier_sessions()


def release_threads() -> None:
    """A session that has ended leaves its threads marked as stopped, or as stepping."""
    for thread in threading.enumerate():
        _release(thread)


def _release(thread: threading.Thread) -> None:
    info = getattr(thread, "additional_info", None)
    if info is not None:
        info.pydev_state, info.pydev_step_stop = _RUNNING, None
        info.pydev_step_cmd = info.pydev_original_step_cmd = -1
        if hasattr(info, "update_stepping_info"):
            info.update_stepping_info()


def _leave_agent_untraced() -> None:
    """A thread that is told to stop would do so in the first of our functions that debugpy calls."""
    debugger_class = sys.modules["pydevd"].PyDB
    original = debugger_class._internal_get_file_type
    package = os.path.realpath(os.path.dirname(__file__))

    def file_type(self: Any, paths: tuple[str, str, str]) -> Any:
        return self.PYDEV_FILE if os.path.dirname(paths[1]) == package else original(self, paths)

    debugger_class._internal_get_file_type = file_type


def _number_threads_natively() -> None:
    """Then the adapter can tell which of its own threads each one is."""
    schema = _module("_debug_adapter.pydevd_base_schema").BaseSchema
    original = schema._translate_id_to_dap

    def translate(name: object) -> Any:
        for thread in threading.enumerate() if isinstance(name, str) else ():
            if getattr(thread, "__pydevd_id__", None) == name and thread.native_id:
                # Before Python 3.13, the main thread of a forked child keeps its parent's id.
                native = os.getpid() if thread is threading.main_thread() else thread.native_id
                schema._obj_id_to_dap_id[name] = _THREAD_BASE + native
                schema._dap_id_to_obj_id[_THREAD_BASE + native] = name
        return original(name)

    schema._translate_id_to_dap = staticmethod(translate)


def _name_own_threads() -> None:
    """The adapter leaves threads with this name out of its list."""
    thread = _module("pydevd_daemon_thread").PyDBDaemonThread
    original = thread.run

    def run(self: Any) -> None:
        with contextlib.suppress(OSError), open("/proc/thread-self/comm", "w") as name:
            name.write("dap-numba-agent")
        original(self)

    thread.run = run


def _contain_failed_stops() -> None:
    """debugpy stops a thread from within the program's own code, where an error of its own would be raised."""
    debugger_class = sys.modules["pydevd"].PyDB
    original = debugger_class.do_wait_suspend

    def do_wait_suspend(self: Any, thread: threading.Thread, *args: Any, **kwargs: Any) -> None:
        has_waited = False
        with failures.Contained("stop in interpreted code"):
            if self.writer is not None and not self.pydb_disposed:
                original(self, thread, *args, **kwargs)
                has_waited = True
        if not has_waited or self.pydb_disposed:
            _release(thread)

    debugger_class.do_wait_suspend = do_wait_suspend


def _show_simulated_arrays() -> None:
    """The arguments of a kernel in Numba's CUDA simulator are arrays in two wrappers."""
    variable = _module("pydevd_suspended_frames")._ObjectVariable
    original = variable.__init__

    def initialize(self: Any, debugger: Any, name: Any, value: Any, *args: Any, **kwargs: Any) -> None:
        original(self, debugger, name, arrays.unwrapped(value), *args, **kwargs)

    variable.__init__ = initialize


def _ignore(*_: object) -> None:
    pass


class _OnlyInterpreted:
    """A callback for the start of a function, which is skipped unless the interpreter is starting one.

    debugpy takes the innermost frame for that function's, so no frame of ours may be there when it is called.
    A property has returned by then.
    """

    def __init__(self, callback: Callable[..., Any]) -> None:
        self._callback = callback

    @property
    def __call__(self) -> Callable[..., Any]:
        frame = sys._getframe().f_back
        is_starting = frame is not None and frame.f_code.co_code[frame.f_lasti] == dis.opmap["RESUME"]
        return self._callback if is_starting else _ignore


def _ignore_compiled_calls() -> None:
    """Numba 0.60, or a later one if asked, tells profilers of each compiled call. debugpy fails on one."""
    monitoring = vars(sys)["monitoring"]

    def register_callback(tool: int, event: int, callback: Any) -> Any:
        is_start = event == monitoring.events.PY_START and callback is not None
        return monitoring.register_callback(tool, event, _OnlyInterpreted(callback) if is_start else callback)

    stand_in = types.SimpleNamespace(**{**vars(monitoring), "register_callback": register_callback})
    for name, module in list(sys.modules.items()):
        if name.startswith("_pydevd_sys_monitoring") and getattr(module, "monitor", None) is monitoring:
            vars(module)["monitor"] = stand_in


def _outdate_earlier_sessions() -> None:
    """debugpy remembers each function's breakpoints by a count of changes, which every session begins at 0."""
    debugger_class = sys.modules["pydevd"].PyDB
    original = debugger_class.__init__

    def initialize(self: Any, *args: Any, **kwargs: Any) -> None:
        original(self, *args, **kwargs)
        self.mtime = next(_sessions) % 2000 * 1_000_000  # it must fit an int of C's

    debugger_class.__init__ = initialize
