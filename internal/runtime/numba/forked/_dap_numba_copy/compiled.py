"""Makes Python objects of compiled code's variables, from their addresses and the descriptions of their types."""

from __future__ import annotations

import ast
import collections
import ctypes
import functools
import importlib
import struct
from typing import Any

from .link import Message

_PYTHONS_OWN = {"bool", "int64", "float64", "complex128"}
_LETTERS = {"bool": "b", "bit": "b", "int": "i", "uint": "u", "float": "f", "complex": "c", "fixed bytes": "S"}
_MEMINFO_DATA = 24


def numpy() -> Any:
    return importlib.import_module("numpy")


class _Memory:
    """What NumPy takes for an array that it does not own."""

    def __init__(self, **interface: Any) -> None:
        self.__array_interface__ = {"version": 3, **interface}


def view(address: int, dtype: Any, shape: Any = (), strides: Any = (), read_only: bool = False) -> Any:
    if 0 in shape:
        return numpy().empty(shape, dtype)
    layout = {"shape": tuple(shape), "strides": tuple(strides), "typestr": f"|V{dtype.itemsize}"}
    return numpy().asarray(_Memory(data=(address, read_only), **layout)).view(dtype)


def number(scalar: Any) -> Any:
    """The widest of each kind is Python's own, as in the adapter's expressions."""
    return scalar.item() if scalar.dtype.name in _PYTHONS_OWN else scalar


def _words(address: int, count: int) -> tuple[int, ...]:
    return struct.unpack(f"{count}q", ctypes.string_at(address, 8 * count))


def _word(address: int) -> int:
    return _words(address, 1)[0]


class Catalogue:
    """The descriptions that the agent's describe.py wrote."""

    def __init__(self, descriptions: list[Message]) -> None:
        self._descriptions = descriptions

    def value(self, type_number: int, address: int) -> Any:
        described = self._descriptions[type_number - 1]
        read = getattr(self, "_read_" + described["kind"].replace(" ", "_").replace("-", "_"), None)
        if read is not None:
            return read(described, address)
        dtype = self._dtype(described)
        if dtype is None:
            return _boxer(_numba_type(described["name"]))(address)
        scalar = view(address, dtype)[()]
        return number(scalar) if described["kind"] != "record" else scalar

    def _dtype(self, described: Message) -> Any:
        kind, size = described["kind"], described["size"]
        if kind in _LETTERS:
            return numpy().dtype(f"{_LETTERS[kind]}{size}")
        if kind == "fixed string":
            return numpy().dtype(f"U{size // 4}")
        if kind in ("datetime", "timedelta"):
            return numpy().dtype(f"{kind}64" + (f"[{described['text']}]" if described["text"] else ""))
        if kind == "sub-array":
            return numpy().dtype((self._dtype_of(described["of"]), tuple(described["shape"])))
        if kind != "record":
            return None
        members = described["members"]
        layout = {key + "s": [member[key] for member in members] for key in ("name", "offset")}
        formats = [self._dtype_of(member["type"]) for member in members]
        return numpy().dtype((numpy().record, {**layout, "formats": formats, "itemsize": size}))

    def _dtype_of(self, type_number: int) -> Any:
        described = self._descriptions[type_number - 1]
        dtype = self._dtype(described)
        if dtype is None:
            raise LookupError(f"NumPy has no arrays of {described['name']}")
        return dtype

    def _members(self, described: Message, address: int) -> list[Any]:
        return [self.value(member["type"], address + member["offset"]) for member in described["members"] or ()]

    def _read_bit(self, _: Message, address: int) -> bool:
        return bool(ctypes.string_at(address, 1)[0] & 1)

    def _read_array(self, described: Message, address: int) -> Any:
        rank = described["rank"]
        data, *axes = _words(address + 32, 1 + 2 * rank)
        dtype = self._dtype_of(described["of"])
        if described["text"].startswith(("[", "{")):  # the program's own, with its titles and alignment
            dtype = numpy().dtype(ast.literal_eval(described["text"]))
        return view(data, dtype, axes[:rank], axes[rank:], described["readOnly"])

    def _read_reference(self, described: Message, address: int) -> Any:
        return self.value(described["of"], _word(address))

    def _read_string(self, _: Message, address: int) -> str:
        data, length, kind = _words(address, 3)
        code = {1: "B", 2: "H", 4: "I"}[kind & 0xFFFFFFFF]
        return "".join(map(chr, memoryview(ctypes.string_at(data, length * struct.calcsize(code))).cast(code)))  # type: ignore[call-overload]

    def _read_literal_string(self, described: Message, _: int) -> str:
        return "".join(map(chr, described["characters"] or ()))

    def _read_range(self, described: Message, address: int) -> range:
        code = {24: "3Q" if "uint" in described["name"] else "3q", 12: "3i"}[described["size"]]
        return range(*struct.unpack(code, ctypes.string_at(address, described["size"])))

    def _read_unavailable(self, described: Message, _: int) -> Any:
        raise LookupError(described["text"])

    def _read_constant(self, described: Message, _: int) -> Any:
        if described["text"] in ("None", "Ellipsis"):
            return {"None": None, "Ellipsis": ...}[described["text"]]
        typ = _numba_type(described["name"])
        for attribute in ("dispatcher", "pymod"):
            if hasattr(typ, attribute):
                return getattr(typ, attribute)
        if described["text"].startswith("dtype("):
            return numpy().dtype(ast.literal_eval(described["text"][5:]))
        raise LookupError(f"{described['text']} exists only in compiled code")

    def _read_optional(self, described: Message, address: int) -> Any:
        payload, valid = described["members"]
        is_valid = self._read_bit(described, address + valid["offset"])
        return self.value(payload["type"], address + payload["offset"]) if is_valid else None

    def _read_enum(self, described: Message, address: int) -> Any:
        return _numba_type(described["name"]).instance_class(self.value(described["of"], address))

    def _read_tuple(self, described: Message, address: int) -> Any:
        items = self._members(described, address)
        if not described["text"]:
            return tuple(items)
        fields = tuple(member["name"] for member in described["members"])
        cls = _numba_type(described["name"]).instance_class
        return (cls if cls._fields == fields else collections.namedtuple(described["text"], fields))(*items)

    def _read_fixed_list(self, described: Message, address: int) -> list[Any]:
        return self._members(described, address)

    def _read_fixed_dict(self, described: Message, address: int) -> dict[str, Any]:
        return dict(zip((member["name"] for member in described["members"]), self._members(described, address)))

    # Numba would box these two as the objects that they came from, which lack the changes since.

    def _payload(self, described: Message, address: int) -> dict[str, tuple[int, int]]:
        data = _word(_word(address) + _MEMINFO_DATA)
        return {member["name"]: (member["type"], data + member["offset"]) for member in described["members"]}

    def _read_reflected_list(self, described: Message, address: int) -> list[Any]:
        payload = self._payload(described, address)
        item, first = payload["data"]
        size = self._descriptions[item - 1]["size"]
        return [self.value(item, first + i * size) for i in range(self.value(*payload["size"]))]

    def _read_reflected_set(self, described: Message, address: int) -> set[Any]:
        empty, deleted = -1, -2
        payload = self._payload(described, address)
        entry, first = payload["entries"]
        size, key = self._descriptions[entry - 1]["size"], self._descriptions[entry - 1]["members"][1]
        slots = range(first, first + size * (self.value(*payload["mask"]) + 1), size)
        return {self.value(key["type"], slot + key["offset"]) for slot in slots if _word(slot) not in (empty, deleted)}


def _numba_type(name: str) -> Any:
    """Numba interns its types. Of several with one name, as after a class is defined again, this is the latest."""
    interned = importlib.import_module("numba.core.types.abstract")._typecache
    found = [typ for reference in list(interned) if (typ := reference()) is not None and str(typ) == name]
    if not found:
        raise LookupError(f"Numba has forgotten the type {name}")
    return max(found, key=lambda typ: typ._code)


@functools.cache
def _boxer(typ: Any) -> Any:
    """Compile a function that returns the value at an address, which shares the compiled object."""
    import numba
    from numba.extending import intrinsic

    @intrinsic
    def load(_: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            value = builder.load(builder.inttoptr(arguments[0], context.get_value_type(typ).as_pointer()))
            context.nrt.incref(builder, typ, value)
            return value

        return typ(address), generate

    return numba.njit(lambda address: load(address))
