"""Knows which data is the program's, as opposed to made in the copy, and notices changes to it.

All is surveyed before any of the user's code has run here, and kept alive, so an address cannot come to mean
something else.
"""

from __future__ import annotations

import collections
import itertools
import sys
from collections.abc import Iterable, Iterator
from types import FunctionType, ModuleType
from typing import Any

Span = tuple[int, int]

_MOST_OBJECTS = 3000
_MOST_MEMBERS = 200
_LEAVES = (int, float, complex, str, bytes, type(None), type, ModuleType, FunctionType)


def is_array(value: object) -> bool:
    """Tell whether all of a value is the plain bytes of its elements."""
    numpy = sys.modules.get("numpy")
    if numpy is None or not issubclass(type(value), (numpy.ndarray, numpy.void)):
        return False
    array: Any = value
    return not array.dtype.hasobject and not hasattr(type(value), "mask")


def span_of(array: Any) -> Span:
    array = sys.modules["numpy"].asarray(array)
    start = array.__array_interface__["data"][0]
    if array.size == 0:
        return start, start
    reaches = [(length - 1) * stride for length, stride in zip(array.shape, array.strides)]
    return start + sum(min(r, 0) for r in reaches), start + sum(max(r, 0) for r in reaches) + array.itemsize


def attributes_of(value: object) -> dict[str, Any]:
    """Give an instance's own attributes, running none of its code."""
    try:
        found = dict(object.__getattribute__(value, "__dict__"))
    except (AttributeError, TypeError):
        found = {}
    for cls in type(value).__mro__:
        for name, slot in vars(cls).items() if "__slots__" in vars(cls) else ():
            if type(slot).__name__ == "member_descriptor":
                try:
                    found[name] = slot.__get__(value)
                except AttributeError:  # it has not been set
                    continue
    return found


def _members(value: Any) -> tuple[int, list[Any]]:
    """Give how many objects a value holds, and the first of them."""
    cls = type(value)
    for container in (dict, list, tuple, set, collections.deque):
        if issubclass(cls, container):
            items = dict.values(value) if container is dict else container.__iter__(value)
            return container.__len__(value), list(itertools.islice(items, _MOST_MEMBERS))
    is_opaque = str(cls.__module__).partition(".")[0] in ("numba", "logging", "threading")
    attributes = {} if is_opaque else attributes_of(value)
    return len(attributes), list(attributes.values())[:_MOST_MEMBERS]


class _Container:
    def __init__(self, value: object) -> None:
        self._value = value
        self._length, self.members = _members(value)

    def has_changed(self) -> bool:
        """Tell whether it has, since the last call."""
        length, before = self._length, self.members
        self._length, self.members = _members(self._value)
        return length != self._length or any(old is not new for old, new in zip(before, self.members))


class Holdings:
    def __init__(self) -> None:
        self._spans: dict[str, set[Span]] = collections.defaultdict(set)
        self._containers: dict[str, list[_Container]] = collections.defaultdict(list)
        self._kept: list[object] = []

    def survey(self, named: Iterable[tuple[str, object]]) -> None:
        """Go breadth first, so that one large object does not use up the others' share."""
        waiting = collections.deque((name, value) for name, value in named if not name.startswith("__"))
        seen, left = set(), _MOST_OBJECTS + len(waiting)
        while waiting and left:
            name, value = waiting.popleft()
            if issubclass(type(value), _LEAVES) or (name, id(value)) in seen:
                continue
            seen.add((name, id(value)))
            left -= 1
            self._kept.append(value)
            if is_array(value):
                self._spans[name].add(span_of(value))
                continue
            container = _Container(value)
            self._containers[name].append(container)
            waiting.extend((name, member) for member in container.members if len(waiting) < 10 * _MOST_OBJECTS)

    def add_spans(self, name: str, spans: Iterable[Span]) -> None:
        self._spans[name].update((start, end) for start, end in spans)

    def watch(self, name: str, value: object) -> None:
        """Notice changes to an object that stands for one of compiled code's."""
        self._containers[name] = [_Container(value)] if type(value) in (list, set, dict) else []

    def owns(self, array: Any) -> bool:
        start, end = span_of(array)
        return any(first <= start and end <= last for spans in self._spans.values() for first, last in spans)

    def spans_of(self, names: Iterable[str]) -> list[dict[str, Any]]:
        named = {span: name for name in names for span in self._spans.get(name, ())}
        return [{"name": name, "start": start, "end": end} for (start, end), name in named.items()]

    def changed(self, names: Iterable[str]) -> Iterator[str]:
        for name in names:
            if [container for container in self._containers.get(name, ()) if container.has_changed()]:
                yield name
