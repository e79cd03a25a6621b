"""Gives a file to each function that has none: one made by exec, or whose text is only in linecache.

The file lies in the agent's folder, so the adapter serves its text by reference.
"""

from __future__ import annotations

import collections
import contextlib
import dis
import hashlib
import importlib.util
import linecache
import os
import sys
import warnings
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

from .folder import HOME


class Text(NamedTuple):
    filename: str
    source: str | bytes
    # The file of the code that compiled it, or "" if that is not known.
    maker: str = ""


class Found(NamedTuple):
    path: str
    maker: str


_MOST_TEXTS = 10_000
_texts: collections.deque[Text] = collections.deque(maxlen=_MOST_TEXTS)
# By id, since equal code may come from different texts. Each entry keeps its code alive.
_found: dict[int, tuple[CodeType, Found | None]] = {}


def remember_texts() -> None:
    """Python keeps no text of what exec runs, but shows it to an audit hook."""
    command = getattr(sys, "orig_argv", [])
    if sys.argv[:1] == ["-c"] and len(command) > len(sys.argv):
        _texts.append(Text("<string>", command[-len(sys.argv)]))
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "compile":
        return
    with contextlib.suppress(Exception):  # it would be raised in the program
        source, filename = arguments
        if isinstance(source, bytes) and (b"def" in source or b"lambda" in source) and not os.path.isfile(filename):
            _remember(Text(filename, source, sys._getframe(1).f_code.co_filename))


def _remember(text: Text) -> None:
    if text.maker != __file__:
        _texts.append(text)


def find(code: CodeType) -> Found | None:
    """Give None if the text is not to be had."""
    if id(code) not in _found:
        text = _text_of(code)
        _found[id(code)] = (code, None if text is None else _write(text))
    return _found[id(code)][1]


def _text_of(code: CodeType) -> Text | None:
    listed = Text(code.co_filename, "".join(linecache.getlines(code.co_filename)))
    # Any text may go by this name. One with its own is trusted, since IPython changes a cell as it compiles it.
    if listed.source and (code.co_filename != "<string>" or _defines(listed, code)):
        return listed
    return next((text for text in reversed(list(_texts)) if _defines(text, code)), None)


def _defines(text: Text, code: CodeType) -> bool:
    if text.filename != code.co_filename or code.co_name.strip("<>") not in _decoded(text):
        return False
    for mode in ("exec", "eval"):
        with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            whole = compile(_decoded(text), text.filename, mode, dont_inherit=True)
            return any(_likeness(part) == _likeness(code) for part in _parts(whole))
    return False


def _decoded(text: Text) -> str:
    if isinstance(text.source, str):
        return text.source
    with contextlib.suppress(SyntaxError, UnicodeError):
        return importlib.util.decode_source(text.source)
    return ""


def _parts(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _parts(constant)


def _likeness(code: CodeType) -> tuple[Any, ...]:
    """Leave out the flags, which depend on the __future__ imports of the code that called exec."""
    constants = [_likeness(c) if isinstance(c, CodeType) else repr(c) for c in code.co_consts]
    return (code.co_name, code.co_code, code.co_names, code.co_varnames, list(dis.findlinestarts(code)), constants)


def _write(text: Text) -> Found | None:
    data = _decoded(text).encode("utf-8-sig", "backslashreplace")  # the mark overrides a coding line
    name = os.path.basename(text.filename).removesuffix(".py")[:100] + ".py"
    path = os.path.join(HOME, "generated", hashlib.sha256(data).hexdigest()[:16], name)
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with contextlib.suppress(FileExistsError), open(path, "xb") as file:
            file.write(data)
    except (OSError, ValueError):  # the adapter has gone, and its folder with it
        return None
    return Found(path, text.maker)
