"""Finds the program among the Python processes of a launcher, such as `uv run` or `conda run`.

Until then, the file `launcher` holds the adapter's socket and the word that names the program on
Python's command line. The rule of boot.py about imports holds here too.
"""

import os
import sys

from . import folder

_PATH = os.path.join(folder.HOME, "launcher")


def _expected() -> list[bytes]:
    try:
        with open(_PATH, "rb") as file:
            return file.read().split(b"\0")
    except OSError:
        return []


def _is_program(target: bytes) -> bool:
    with open("/proc/self/cmdline", "rb") as file:
        word = file.read().split(b"\0")[:-1][-len(sys.argv)]
    return os.path.realpath(word) == os.path.realpath(target)


def is_ahead() -> bool:
    """Tell whether this Python is a part of the launcher, and so must pass the agent on."""
    expected = _expected()
    return bool(expected) and not _is_program(expected[1])


def claim() -> str:
    """Give the socket to wait at, if this is the first Python to run the program."""
    expected = _expected()
    if not expected or not _is_program(expected[1]):
        return ""
    try:
        os.unlink(_PATH)
    except OSError:
        return ""
    with open(os.path.join(folder.HOME, "python"), "wb") as file:
        file.write(os.fsencode(sys.executable))
    return expected[0].decode()
