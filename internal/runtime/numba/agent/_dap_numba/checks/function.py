"""What the checks know of the function that is being lowered, and of its current statement."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from llvmlite import ir as llvm
from numba.core import cgutils, ir, types

from .. import scopes, usercode
from ..machine import WORD
from ..naming import Names, is_expression
from ..recorder import Recorder
from . import library
from .kinds import Check


class Operand(NamedTuple):
    type: Any
    value: Any
    name: str


class Function:
    def __init__(self, lower: Any, recorder: Recorder, checks: Check) -> None:
        self.lower = lower
        self.builder = lower.builder
        self.context = lower.context
        self.recorder = recorder
        self.checks = checks
        self.names = Names(lower)
        # It is None in code that Numba has inlined from a library, where nothing is reported.
        self.place: dict[str, Any] | None = None
        self._places = {
            (code.co_filename, line): {"function": scopes.qualified_name(code), "file": path, "line": line}
            for call in recorder.record.calls.values()
            for code, path in [(call.scope.code, usercode.path_of(call.scope.code))]
            for line in scopes.body_lines(code).values()
        }

    def move_to(self, statement: ir.Stmt) -> None:
        """In a stencil, Numba makes each access anew, with the place of its block."""
        is_access = isinstance(statement, ir.Assign) and is_expression(statement.value, "getitem")
        loc = statement.target.loc if is_access and statement.target.is_temp else statement.loc
        self.place = self._places.get((loc.filename, loc.line))

    def looks_for(self, check: Check) -> bool:
        return bool(self.checks & check) and self.place is not None

    def here(self, text: str) -> int:
        """Number this line, for a later finding to refer to."""
        return library.spot(text=text, **self.place or {})

    def type_of(self, var: ir.Var) -> Any:
        """An optional value is taken to be there."""
        typ = self.lower.typeof(var.name)
        return typ.type if isinstance(typ, types.Optional) else typ

    def operand(self, var: ir.Var) -> Operand:
        typ, value = self.lower.typeof(var.name), self.lower.loadvar(var.name)
        if isinstance(typ, types.BoundFunction):
            method = self.names.definition(var)
            return Operand(typ.this, value, self.names.of(method.value) if isinstance(method, ir.Expr) else "")
        if isinstance(typ, types.Optional):
            optional = self.fields(Operand(typ, value, ""))
            is_there = cgutils.as_bool_bit(self.builder, optional.valid)
            typ, value = typ.type, self.builder.select(is_there, optional.data, optional.data.type(None))
        return Operand(typ, value, self.names.of(var))

    @contextlib.contextmanager
    def unless_none(self, var: ir.Var) -> Iterator[None]:
        typ = self.lower.typeof(var.name)
        if not isinstance(typ, types.Optional):
            yield
            return
        optional = self.fields(Operand(typ, self.lower.loadvar(var.name), ""))
        with self.builder.if_then(cgutils.as_bool_bit(self.builder, optional.valid)):
            yield

    def fields(self, operand: Operand) -> Any:
        return self.context.make_helper(self.builder, operand.type, operand.value)

    def cast(self, operand: Operand, typ: types.Type) -> llvm.Value:
        return self.context.cast(self.builder, operand.value, operand.type, typ)

    def members(self, operand: Operand) -> list[Operand]:
        """Take tuples apart, at any depth."""
        if not isinstance(operand.type, types.BaseTuple):
            return [operand]
        values = cgutils.unpack_tuple(self.builder, operand.value, len(operand.type))
        parts = [Operand(typ, values[i], f"{operand.name}[{i}]") for i, typ in enumerate(operand.type)]
        return [member for part in parts for member in self.members(part)]

    def owner(self, operand: Operand) -> llvm.Value:
        """Give the address of the header of an array's, a container's or an object's memory."""
        return self.builder.ptrtoint(self.fields(operand).meminfo, WORD)

    def apply(self, builtin: Callable[..., Any], operand: Operand) -> llvm.Value:
        typing = self.context.typing_context
        function = typing.resolve_value_type(builtin)
        signature = function.get_call_type(typing, (operand.type,), {})
        return self.context.get_function(function, signature)(self.builder, [self.cast(operand, signature.args[0])])

    def variable(self, initial: int = 0) -> llvm.Value:
        """Give a word that lasts for the call."""
        with self.builder.goto_entry_block():
            word = self.builder.alloca(WORD)
            self.builder.store(WORD(initial), word)
        return word

    def helper(self, name: str, define: Callable[..., llvm.Value], *arguments: llvm.Value) -> llvm.Value:
        """Call a function of words. It is defined once for the module, and LLVM inlines it."""
        module = self.builder.module
        if name not in module.globals:
            function = llvm.Function(module, llvm.FunctionType(WORD, [WORD] * len(arguments)), name)
            function.linkage = "internal"
            function.attributes.add("alwaysinline")
            builder = llvm.IRBuilder(function.append_basic_block())
            builder.ret(define(builder, *function.args))
        return self.builder.call(module.globals[name], arguments)


def word_at(builder: llvm.IRBuilder, address: llvm.Value | int, position: int = 0) -> llvm.Value:
    """Point to one of the words that begin at an address."""
    first = builder.inttoptr(WORD(address) if isinstance(address, int) else address, WORD.as_pointer())
    return builder.gep(first, [WORD(position)])


def all_of(builder: llvm.IRBuilder, conditions: list[llvm.Value]) -> llvm.Value:
    result = cgutils.true_bit
    for condition in conditions:
        result = builder.and_(result, condition)
    return result
