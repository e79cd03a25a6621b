"""Cuts what the copy still shares with the program: descriptors, shared memory and signals."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import contextlib
import ctypes
import faulthandler
import fcntl
import os
import resource
import stat
import sys
from typing import NamedTuple

_READ, _WRITE, _EXECUTE = 1, 2, 4
_PRIVATE, _FIXED, _ANONYMOUS, _NO_RESERVE = 0x2, 0x10, 0x20, 0x4000
_MOVE_THERE = 3  # MREMAP_MAYMOVE | MREMAP_FIXED
_LARGEST_COPIED = 256 << 20
_FAILED = ctypes.c_ulong(-1).value

libc = ctypes.CDLL(None, use_errno=True)


def isolate(adapter: int, output: int, lifeline: int) -> None:
    _die_with(lifeline)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    files = _open_files({adapter, output, lifeline})
    for mapping in _shared_mappings():
        _unshare(mapping, files)
    for descriptor, status in files.items():
        _replace(descriptor, status)
    _print_to(output)
    _reset_signals()
    _leave_debuggers()


def _die_with(lifeline: int) -> None:
    """The kernel kills the copy, and what it has started, when the adapter's end of the pipe closes."""
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, _signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _open_files(ours: set[int]) -> dict[int, os.stat_result]:
    files = {}
    for descriptor in set(map(int, os.listdir("/proc/self/fd"))) - ours:
        with contextlib.suppress(OSError):  # the listing's own
            files[descriptor] = os.fstat(descriptor)
    return files


def _replace(descriptor: int, status: os.stat_result) -> None:
    """A file can still be read, at an offset of the copy's own. Nothing can be written."""
    substitute = None
    if stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode):
        with contextlib.suppress(OSError):
            substitute = os.open(f"/proc/self/fd/{descriptor}", os.O_RDONLY | os.O_NONBLOCK)
            os.lseek(substitute, os.lseek(descriptor, 0, os.SEEK_CUR), os.SEEK_SET)
    if substitute is None:
        substitute = os.open(os.devnull, os.O_RDONLY)
    os.dup2(substitute, descriptor, inheritable=descriptor == 0)
    os.close(substitute)


class _Mapping(NamedTuple):
    start: int
    size: int
    protection: int
    offset: int
    inode: int
    path: str


def _shared_mappings() -> list[_Mapping]:
    with open("/proc/self/maps", "rb") as maps:
        lines = [line.split(None, 5) for line in maps if line.split(None, 2)[1][1::2] == b"ws"]
    mappings = []
    for addresses, permissions, offset, _, inode, *path in lines:
        start, end = (int(address, 16) for address in addresses.split(b"-"))
        protection = _READ | _WRITE | (_EXECUTE if b"x" in permissions else 0)
        name = os.fsdecode(b"".join(path).rstrip(b"\n"))
        mappings.append(_Mapping(start, end - start, protection, int(offset, 16), int(inode), name))
    return mappings


def _call(name: str, *arguments: int) -> int:
    function = libc[name]
    function.restype = ctypes.c_ulong if name != "mprotect" else ctypes.c_int
    result = function(*map(ctypes.c_long, arguments))
    if result in (_FAILED, -1):
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result


def _unshare(mapping: _Mapping, files: dict[int, os.stat_result]) -> None:
    is_device = mapping.path.startswith(("/dev/", "anon_inode:")) and not mapping.path.startswith(
        ("/dev/shm/", "/dev/zero")
    )
    if not is_device and _remap_file(mapping, files):
        return
    if is_device or mapping.size > _LARGEST_COPIED:
        _call("mprotect", mapping.start, mapping.size, _READ)  # so a write costs the copy its life, and no more
        return
    private = _call("mmap", 0, mapping.size, mapping.protection, _PRIVATE | _ANONYMOUS, -1, 0)
    ctypes.memmove(private, mapping.start, mapping.size)
    _call("mremap", private, mapping.size, mapping.size, _MOVE_THERE, mapping.start)


def _remap_file(mapping: _Mapping, files: dict[int, os.stat_result]) -> bool:
    """This reads nothing. A file that has been deleted can still be reached through a descriptor."""
    links = [f"/proc/self/fd/{descriptor}" for descriptor, status in files.items() if status.st_ino == mapping.inode]
    for path in [link for link in links if os.readlink(link) == mapping.path] + [mapping.path]:
        with contextlib.suppress(OSError):
            status = os.stat(path)
            if status.st_ino != mapping.inode or not stat.S_ISREG(status.st_mode):
                continue
            with open(path, "rb", 0) as file:
                flags = _PRIVATE | _FIXED | _NO_RESERVE
                _call("mmap", mapping.start, mapping.size, mapping.protection, flags, file.fileno(), mapping.offset)
            return True
    return False


# The program's streams are kept, since freeing one would flush what the program has yet to write.
_replaced: list[object] = []


def _print_to(output: int) -> None:
    for name, descriptor in (("stdout", 1), ("stderr", 2)):
        with contextlib.suppress(AttributeError, ValueError):
            libc["__fpurge"](ctypes.c_void_p.in_dll(libc, name))
        os.dup2(output, descriptor)
        _replaced.append(getattr(sys, name))
        stream = open(descriptor, "w", buffering=1, encoding="utf-8", errors="backslashreplace", closefd=False)
        setattr(sys, name, stream)
    _replaced.append(sys.stdin)
    sys.stdin = open(os.devnull)


def flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception):  # the console may have replaced it
            stream.flush()
    with contextlib.suppress(ValueError):
        libc.fflush(ctypes.c_void_p.in_dll(libc, "stdout"))


def _reset_signals() -> None:
    faulthandler.disable()
    for number in set(_signal.valid_signals()) - {_signal.SIGPIPE, _signal.SIGXFSZ}:
        libc.signal(number, None)
    faulthandler.enable(2, all_threads=False)  # so that a crash is explained
    _signal.pthread_sigmask(_signal.SIG_SETMASK, [])


def _leave_debuggers() -> None:
    """No one would answer a breakpoint here, or attach to a child."""
    monitoring = getattr(sys, "monitoring", None)
    for tool in range(6) if monitoring else ():
        for event in vars(monitoring.events).values() if monitoring and monitoring.get_tool(tool) else ():
            with contextlib.suppress(ValueError):  # NO_EVENTS is none
                sys.monitoring.register_callback(tool, event, None)  # type: ignore[attr-defined,unused-ignore]
    if threading := sys.modules.get("threading"):
        threading.settrace(None)
    sys.breakpointhook = lambda *_, **__: None
    if folder := sys.modules.get("_dap_numba.folder"):
        entries = os.environ.get("PYTHONPATH", "").split(os.pathsep)
        if folder.HOME in entries:
            os.environ["PYTHONPATH"] = os.pathsep.join(entry for entry in entries if entry != folder.HOME)
        vars(folder)["HOME"] = os.devnull
