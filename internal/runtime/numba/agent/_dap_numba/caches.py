"""What becomes of cache=True. Numba's cache has no probes, and nothing built here suits a plain run.

So a job under `exec` has a cache of our own, in files beside Numba's: whatever clears one clears both.
Otherwise the user's functions are compiled afresh.
"""

from __future__ import annotations

import contextlib
import copy
import functools
import glob
import hashlib
import os
import threading
from collections.abc import Iterator
from typing import Any

from numba.core import caching, codegen

from . import channel, exceptions, scopes, usercode
from .fast import stored
from .folder import has
from .hooks import Original, around


class _State(threading.local):
    is_saving = False


_state = _State()


@functools.cache
def _agents_digest() -> bytes:
    digest = hashlib.sha256()
    for path in sorted(glob.glob(os.path.join(glob.escape(os.path.dirname(__file__)), "**", "*.py"), recursive=True)):
        with open(path, "rb") as file:
            digest.update(file.read())
    return digest.digest()


def _own_files(cache: caching.Cache) -> caching.IndexDataCacheFile | None:
    """Give None unless the function would be compiled as it was by any other such job."""
    settings = channel.settings()
    if not has("unattended") or settings.watched or settings.breakpoint_files or settings.checks:
        return None
    choices = (
        settings.just_my_code,
        settings.bounds_check,
        settings.serial,
        settings.always_debug,
        exceptions.KEY.constant,
    )
    digest = hashlib.sha256(_agents_digest() + repr(choices).encode()).hexdigest()[:12]
    name = f"{cache._impl.filename_base}.dap-numba-{digest}"
    return caching.IndexDataCacheFile(cache._cache_path, name, cache._cache_file._source_stamp)


def _using(cache: caching.Cache, files: caching.IndexDataCacheFile) -> caching.Cache:
    other = copy.copy(cache)
    other._cache_file = files
    return other


_bypassed: set[str] = set()


def _say_bypassed(function: str, folder: str) -> None:
    if folder not in _bypassed:
        _bypassed.add(folder)
        channel.send(
            notice=f"Numba's cache of {function} is not used, nor that of your other functions. If a plain run gives "
            f'other results, that cache is stale: delete {folder}. "noDebug" uses it.'
        )


@around(caching.Cache, "load_overload")
def _load(original: Original, cache: caching.Cache, signature: Any, context: Any) -> Any:
    code, files = cache._py_func.__code__, _own_files(cache)
    if not usercode.is_users(code):
        if found := original(cache, signature, context):
            return found
    elif cache._enabled and cache._index_key(signature, context.codegen()) in cache._cache_file._load_index():
        _say_bypassed(scopes.qualified_name(code), cache._cache_path)
    with contextlib.suppress(stored.OutOfDate):
        return original(_using(cache, files), signature, context) if files else None
    return None


@contextlib.contextmanager
def _saving() -> Iterator[None]:
    _state.is_saving = True
    try:
        yield
    finally:
        _state.is_saving = False


@around(caching.Cache, "save_overload")
def _save(original: Original, cache: caching.Cache, *args: Any) -> None:
    if files := _own_files(cache):
        with _saving(), contextlib.suppress(stored.Unstorable, OSError):  # a plain run might not have written at all
            original(_using(cache, files), *args)


@around(codegen.CPUCodeLibrary, "serialize_using_object_code")
def _serialise(original: Original, library: Any) -> Any:
    """A function needs its companions, and those of all that it calls."""
    state = original(library)
    return (*state, stored.pack(library)) if _state.is_saving else state


@around(codegen.CPUCodeLibrary, "_unserialize")
def _unserialise(original: Original, cls: type, generator: Any, state: Any) -> Any:
    """The reverse."""
    name, kind, data, *ours = state
    if not ours:
        return original(cls, generator, state)
    return stored.unpack(ours[0], generator, lambda: original(cls, generator, (name, kind, data)))
