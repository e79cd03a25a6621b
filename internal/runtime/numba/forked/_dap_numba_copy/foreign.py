"""Makes Python objects of a kernel's variables, or of C's: see foreign.go."""

from __future__ import annotations

from typing import Any

from .compiled import number, numpy, view
from .link import Message


def value(variable: Message) -> Any:
    dtype = _dtype(variable["element"])
    if variable.get("data") is None:
        return view(variable["address"], dtype, variable["shape"], variable["strides"])
    held = numpy().frombuffer(bytes.fromhex(variable["data"]), dtype)
    array = numpy().lib.stride_tricks.as_strided(held, variable["shape"], variable["strides"], writeable=False)
    return array if array.ndim else number(array[()])


def _dtype(element: Message) -> Any:
    if "members" not in element:
        return numpy().dtype(element["number"])
    members = element["members"]
    layout = {
        "names": [member["name"] for member in members],
        "offsets": [member["offset"] for member in members],
        "formats": [(_dtype(member["element"]), tuple(member["shape"] or ())) for member in members],
    }
    return numpy().dtype((numpy().record, {**layout, "itemsize": element["size"]}))
