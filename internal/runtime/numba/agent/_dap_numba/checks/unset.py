"""Follows which elements of an array from np.empty have been written: see unset.c.

To copy an unset element is no fault. So a variable that may take one has a companion, which says where that came
from, until the variable is used.
"""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Iterator

from llvmlite import ir as llvm
from numba.core import cgutils, ir, types

from .. import machine
from ..machine import WORD
from ..naming import is_expression
from ..writable import reads
from . import findings, library
from .findings import Hole, Related, Text
from .function import Function, Operand, word_at
from .kinds import Check
from .regions import Axis, region

# The words of shadow.h's meminfo.
_DESTRUCTOR, _CONTEXT, _DATA, _SIZE = range(1, 5)
_ADVICE = "Make the array with np.zeros, or write every element before it is read."


def _find_flag(builder: llvm.IRBuilder, owner: llvm.Value, address: llvm.Value) -> llvm.Value:
    """Return from the helper, unless the address has a flag."""

    def require(condition: llvm.Value) -> None:
        with builder.if_then(builder.not_(condition)):
            builder.ret(WORD(0))

    def field(position: int) -> llvm.Value:
        return builder.load(word_at(builder, owner, position))

    require(cgutils.is_not_null(builder, owner))
    require(builder.icmp_unsigned("==", field(_DESTRUCTOR), WORD(library.address_of("destroy_tracked"))))
    require(builder.icmp_unsigned("<", builder.sub(address, field(_DATA)), field(_SIZE)))  # a view may be wild
    distance = builder.load(word_at(builder, field(_CONTEXT)))
    return builder.inttoptr(builder.add(address, distance), machine.BYTE_POINTER)


def _define_set(size: int, builder: llvm.IRBuilder, owner: llvm.Value, address: llvm.Value) -> llvm.Value:
    cgutils.memset(builder, _find_flag(builder, owner, address), WORD(size), 1)
    return WORD(0)


def _define_origin(builder: llvm.IRBuilder, owner: llvm.Value, address: llvm.Value) -> llvm.Value:
    with builder.if_then(cgutils.is_not_null(builder, builder.load(_find_flag(builder, owner, address))), likely=True):
        builder.ret(WORD(0))
    return library.call(builder, "origin", owner)


def _is_on(function: Function) -> bool:
    return bool(function.checks & Check.UNINITIALIZED)


def track(function: Function, array: Operand, maker: str) -> None:
    """A record's fields are written through a bare pointer, which cannot be followed."""
    if function.looks_for(Check.UNINITIALIZED) and not isinstance(array.type.dtype, types.Record):
        library.call(function.builder, "track", function.owner(array), function.here(maker))


def set_element(function: Function, owner: llvm.Value, address: llvm.Value, size: int) -> None:
    if _is_on(function):
        function.helper(f"dap_set.{size}", functools.partial(_define_set, size), owner, address)


def set_region(function: Function, array: Operand, axes: list[Axis] | None = None) -> None:
    if _is_on(function):
        library.call(function.builder, "set_region", region(function, array, axes).address)


def set_all(function: Function, array: Operand) -> None:
    """Give up on all the memory that an array is a view of."""
    if _is_on(function):
        library.call(function.builder, "set_all", function.owner(array))


def set_every_array(function: Function) -> None:
    if _is_on(function):
        library.call(function.builder, "set_every_array")


def use_region(function: Function, array: Operand) -> None:
    if function.looks_for(Check.UNINITIALIZED):
        part = region(function, array)
        _report_if(function, library.call(function.builder, "find_unset", part.address), part.element)


def _made_at(origin: llvm.Value) -> Related:
    return Related(["The array was made by ", Hole(origin, "spot")], origin)


def _report_if(function: Function, origin: llvm.Value, element: Text) -> None:
    with machine.if_rarely(function.builder, cgutils.is_not_null(function.builder, origin)):
        message = ["this line reads ", *element, ", which has never been written"]
        findings.report(function, Check.UNINITIALIZED, message, _ADVICE, [_made_at(origin)])


def _uses(statement: ir.Stmt) -> list[str]:
    """Give the variables whose values matter to a statement."""
    if isinstance(statement, ir.Assign) and (
        isinstance(statement.value, ir.Var) or is_expression(statement.value, "pair_first", "pair_second")
    ):
        return []
    if isinstance(statement, ir.SetItem):
        return [statement.index.name]
    return [] if isinstance(statement, (ir.StaticSetItem, ir.SetAttr)) else reads(statement)


def _copies(function: Function) -> Iterator[tuple[str, str]]:
    for block in function.lower.blocks.values():
        for statement in block.find_insts(ir.Assign):
            if isinstance(statement.value, ir.Var):
                yield statement.value.name, statement.target.name
            elif is_expression(statement.value, "pair_first"):
                yield statement.value.value.name, statement.target.name


class Companions:
    """Each holds the spot of the read over that of the array's origin, or 0."""

    def __init__(self, function: Function) -> None:
        self._function = function
        statements = [s for block in function.lower.blocks.values() for s in block.body] if _is_on(function) else []
        used = {name for statement in statements for name in _uses(statement)}
        readers = [s.target for s in statements if isinstance(s, ir.Assign) and self._may_read_element(s)]
        self._used_at_once = {target.name for target in readers if target.is_temp and target.name in used}
        copies = defaultdict(list)
        for source, target in _copies(function):
            copies[source].append(target)
        self._words: dict[str, llvm.Value] = {}
        waiting = [target.name for target in readers if target.name not in self._used_at_once]
        while waiting:
            name = waiting.pop()
            if name not in self._words:
                self._words[name] = function.variable()
                waiting += copies[name]

    def _may_read_element(self, statement: ir.Assign) -> bool:
        if not is_expression(statement.value, "getitem", "static_getitem", "iternext"):
            return False
        source = self._function.type_of(statement.value.value)
        is_array = isinstance(source, (types.Array, types.NumpyFlatType, types.ArrayIterator))
        return is_array and not isinstance(self._function.type_of(statement.target), types.Array)

    def before(self, statement: ir.Stmt) -> None:
        builder = self._function.builder
        for name in dict.fromkeys(_uses(statement)):
            if name in self._words:
                self._use(name)
        if isinstance(statement, ir.Assign) and statement.target.name in self._words:
            value = statement.value
            source = value.value if is_expression(value, "pair_first") else value
            word = self._words.get(source.name) if isinstance(source, ir.Var) else None
            builder.store(WORD(0) if word is None else builder.load(word), self._words[statement.target.name])

    def _use(self, name: str) -> None:
        function, builder = self._function, self._function.builder
        word = builder.load(self._words[name])
        with machine.if_rarely(builder, cgutils.is_not_null(builder, word)):
            origin = builder.and_(word, WORD((1 << library.SPOT_BITS) - 1))
            read = builder.lshr(word, WORD(library.SPOT_BITS))
            variable = function.names.of(ir.Var(None, name, function.lower.loc))
            message: Text = [
                f"this line uses {variable}, which is an element of ",
                Hole(read, "spot"),
                " that was never written",
            ]
            related = [Related(["It was read"], read), _made_at(origin)]
            findings.report(function, Check.UNINITIALIZED, message, _ADVICE, related)

    def read(self, target: ir.Var | None, array: Operand, address: llvm.Value, element: Text) -> None:
        """Follow an element into the variable that takes it. With none, it goes into a tuple, and counts as used."""
        function, builder = self._function, self._function.builder
        if not function.looks_for(Check.UNINITIALIZED):
            return
        origin = function.helper("dap_origin", _define_origin, function.owner(array), address)
        if target is None or target.name in self._used_at_once:
            _report_if(function, origin, element)
        elif target.name in self._words:
            with machine.if_rarely(builder, cgutils.is_not_null(builder, origin)):
                word = builder.or_(origin, WORD(function.here(array.name) << library.SPOT_BITS))
                builder.store(word, self._words[target.name])
