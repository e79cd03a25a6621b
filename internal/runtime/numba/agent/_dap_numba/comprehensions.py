"""From Python 3.12, a comprehension runs in its function's frame.

It saves each local that it will use, and puts it back afterwards. We give it variables of its own
instead, since Numba restores garbage where the local was unbound.
"""

from __future__ import annotations

import dis
from typing import NamedTuple

from .scopes import operands


class Loan(NamedTuple):
    """A local that a comprehension uses, between the offsets that save and restore it."""

    name: str
    start: int
    end: int


def loans(instructions: list[dis.Instruction]) -> list[Loan]:
    """List the loans, with the innermost of a nest last."""
    found = []
    for position, save in enumerate(instructions):
        if save.opname != "LOAD_FAST_AND_CLEAR":
            continue
        loop = next(i for i in instructions[position:] if i.opname == "FOR_ITER")
        restore = next(
            i
            for i in instructions[position:]
            if i.offset > loop.argval and i.opname.startswith("STORE_FAST") and save.argval in operands(i)
        )
        found.append(Loan(save.argval, save.offset, restore.offset))
    return found
