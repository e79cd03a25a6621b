"""Lets a debugger attach to a child process, and holds the child until it has.

The file `children` names the adapter's socket, or is empty if nobody is listening yet. The rule of
boot.py about imports holds here too, until a child is found.
"""

import os
import sys

from . import errands, folder, launcher

_PR_SET_PTRACER, _ANY = 0x59616D61, -1
# They run none of the user's code. The second forks the processes that do.
_HELPERS = ("multiprocessing.resource_tracker", "multiprocessing.forkserver")


def start() -> None:
    os.register_at_fork(after_in_child=_forked)
    command = " ".join(getattr(sys, "orig_argv", ()))
    # The adapter writes settings for its own process before that runs.
    is_debugged = os.path.exists(folder.own("settings"))
    socket = launcher.claim()
    if not is_debugged and not any(helper in command for helper in _HELPERS):
        _await_debugger(socket)
    errands.run()


def _forked() -> None:
    if interpreted := sys.modules.get(__package__ + ".interpreted"):
        interpreted.forget()
    # subprocess runs this too if it has a preexec_fn, just before an exec.
    caller = sys._getframe().f_back
    if not folder.has("children") or (caller is not None and caller.f_globals.get("__name__") == "subprocess"):
        return
    open(folder.own("events"), "w").close()
    if channel := sys.modules.get(__package__ + ".channel"):
        channel.repeat()
    _await_debugger()
    errands.run()


def _await_debugger(name: str = "") -> None:
    try:
        if not name:
            with open(os.path.join(folder.HOME, "children")) as file:
                name = file.read()
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PTRACER, ctypes.c_long(_ANY), 0, 0, 0)
        if name:
            _wait(name)
    except (OSError, ImportError):  # children are not followed, or the adapter has gone
        pass


def _wait(name: str) -> None:
    import _socket
    import select

    path = os.path.join(os.path.dirname(folder.HOME), f"hold.{os.getpid()}")
    os.mkfifo(path, 0o600)
    hold, adapter = os.open(path, os.O_RDWR), _socket.socket(_socket.AF_UNIX)
    try:
        adapter.connect("\0" + name[1:])
        waiting = select.poll()
        for end in (hold, adapter.fileno()):
            waiting.register(end, select.POLLIN)
        waiting.poll()
    finally:
        os.close(hold)
        adapter.close()
        os.unlink(path)
