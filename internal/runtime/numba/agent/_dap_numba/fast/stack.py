"""Lets a recursion go as deep as in a plain run, though each call has a record in its frame."""

from __future__ import annotations

import ctypes
import functools
import resource

# A frame of the smallest function grows so many times.
_FACTOR = 4
# The kernel leaves at least 128 MB free below the main thread's stack.
_LARGEST = 96 << 20
_PAGE = 4096
_ATTRIBUTES_SIZE = 64  # of pthread_attr_t


@functools.cache
def make_room() -> None:
    libc = ctypes.CDLL(None)
    _extend_main_stack(libc)
    _enlarge_later_stacks(libc)


def has_made_room() -> bool:
    return make_room.cache_info().currsize > 0


def _extend_main_stack(libc: ctypes.CDLL) -> None:
    """The limit counts only as the stack grows. So once a deep page has been touched, it can be put back."""
    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    size = min(soft * _FACTOR, _LARGEST, _LARGEST if hard == resource.RLIM_INFINITY else hard)
    if soft == resource.RLIM_INFINITY or size <= soft:
        return
    with open("/proc/self/maps", "rb") as maps:
        tops = [int(line.split()[0].split(b"-")[1], 16) for line in maps if line.endswith(b" [stack]\n")]
    resource.setrlimit(resource.RLIMIT_STACK, (size, hard))
    try:
        for top in tops:  # the kernel does the touching, since it can fail without a signal
            libc.getcwd(ctypes.c_void_p(top - size + _PAGE), ctypes.c_size_t(_PAGE))
    finally:
        resource.setrlimit(resource.RLIMIT_STACK, (soft, hard))


def _enlarge_later_stacks(libc: ctypes.CDLL) -> None:
    attributes, size = ctypes.create_string_buffer(_ATTRIBUTES_SIZE), ctypes.c_size_t()
    if hasattr(libc, "pthread_getattr_default_np") and libc.pthread_getattr_default_np(attributes) == 0:
        libc.pthread_attr_getstacksize(attributes, ctypes.byref(size))
        libc.pthread_attr_setstacksize(
            attributes, ctypes.c_size_t(max(size.value, min(size.value * _FACTOR, _LARGEST)))
        )
        libc.pthread_setattr_default_np(attributes)
        libc.pthread_attr_destroy(attributes)
