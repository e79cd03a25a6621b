"""Gives each statement of a function to the checks that bear on it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir as llvm
from numba.core import callconv, ir, lowering, types

from .. import frontend, scopes, usercode
from ..hooks import Original, around
from ..naming import is_expression
from ..probes import Probe
from ..recorder import Recorder
from . import containers, kinds, library, operations, overflow, races, routines, unset
from .elements import Elements
from .function import Function, Operand
from .kinds import Check
from .loops import Loops
from .operations import Sequel
from .variables import Variables

_INDEXED = (types.Buffer, types.NumpyFlatType)
# The checks in each function that has any, by its symbol.
_checked: dict[str, Check] = {}


class Checker:
    def __init__(self, lower: Any, recorder: Recorder, checks: Check) -> None:
        """Begin in the function's entry block."""
        name = scopes.qualified_name(lower.func_ir.func_id.code)
        if lower.flags.auto_parallel.enabled or recorder.record.parent is not None:
            checks &= ~kinds.SERIAL
            if recorder.record.root is not None:
                library.note(unchecked=f"Races and unset values in {name}, which runs in parallel.")
        self._function = function = Function(lower, recorder, checks)
        self._companions = unset.Companions(function)
        self._elements = Elements(function, self._companions)
        self._loops = Loops(function, is_parallel=frontend.current().is_made_serial and bool(checks & Check.RACE))
        self._variables = Variables(function, self._loops)
        # The symbols that the current statement calls.
        self.callees: list[str] = []
        self._target: ir.Var | None = None
        _checked[lower.function.name] = checks
        for call in recorder.record.calls.values():
            code = call.scope.code
            library.note(checked=True, file=usercode.path_of(code), line=code.co_firstlineno)

    def lower(self, statement: ir.Stmt, proceed: Callable[[], None]) -> None:
        self._function.move_to(statement)
        self._target = statement.target if isinstance(statement, ir.Assign) else None
        self._companions.before(statement)
        if isinstance(statement, ir.Assign) and is_expression(statement.value, "call"):
            sequels = self._lower_call(statement, proceed)
        else:
            sequels = self._before(statement)
            proceed()
        if not self._function.builder.block.is_terminated:
            for sequel in sequels:
                sequel()
            self._loops.after(statement)

    @property
    def may_narrow(self) -> bool:
        """With locals=, a variable may be narrower than what it is assigned."""
        function, target = self._function, self._target
        is_integer = target is not None and not target.is_temp and isinstance(function.type_of(target), types.Integer)
        return is_integer and function.looks_for(Check.OVERFLOW)

    def check_narrowing(self, value: Operand) -> None:
        function = self._function
        if self.may_narrow:
            overflow.check_store(function, value, function.type_of(self._target), [function.names.of(self._target)])

    def leave(self) -> None:
        self._loops.end()

    def _lower_call(self, statement: ir.Assign, proceed: Callable[[], None]) -> list[Sequel]:
        """Only by lowering a call do we learn whose code it reaches. So its prelude is filled in afterwards."""
        function, builder = self._function, self._function.builder
        prelude, call = builder.append_basic_block("dap_prelude"), builder.append_basic_block("dap_call")
        builder.branch(prelude)
        builder.position_at_end(call)
        self.callees.clear()
        proceed()
        blocks = builder.function.blocks[builder.function.blocks.index(call) :] if self._is_intrinsic(statement) else []
        is_checked = self._is_checked(statement.value)
        with builder.goto_block(prelude):
            sequels = [] if is_checked else operations.call(function, statement)
            if any(isinstance(instruction, llvm.CmpXchg) for block in blocks for instruction in block.instructions):
                races.excuse_loop(function, "may take a lock")
            builder.branch(call)
        return sequels

    def _is_intrinsic(self, statement: ir.Assign) -> bool:
        return routines.is_intrinsic(self._function.names.callee(statement.value))

    def _is_checked(self, call: ir.Expr) -> bool:
        checks = self._function.checks
        is_recursive = isinstance(self._function.type_of(call.func), types.RecursiveCall)
        return is_recursive or any(checks in _checked.get(symbol, kinds.NONE) for symbol in self.callees)

    def _before(self, statement: ir.Stmt) -> list[Sequel]:
        function = self._function
        if isinstance(statement, Probe):
            self._variables.probe(statement)
        elif isinstance(statement, ir.Assign):
            return self._before_assignment(statement)
        elif isinstance(statement, ir.SetAttr):
            containers.field(function, statement.target, statement.attr, statement.value)
        elif isinstance(statement, (ir.SetItem, ir.StaticSetItem)):
            return self._before_setitem(statement)
        elif isinstance(statement, ir.DelItem) and isinstance(
            function.type_of(statement.target), containers.CONTAINERS
        ):
            containers.use(function, function.operand(statement.target), writes=True)
        return []

    def _before_assignment(self, statement: ir.Assign) -> list[Sequel]:
        function, value = self._function, statement.value
        if isinstance(value, ir.Var):
            self.check_narrowing(function.operand(value))
        elif is_expression(value, "binop", "inplace_binop", "unary", "arrayexpr"):
            return operations.operate(function, statement, self._variables.is_reduction(value))
        elif is_expression(value, "getitem", "static_getitem"):
            self._before_getitem(value, statement.target)
        elif is_expression(value, "iternext"):
            self._elements.advance(value.value, statement.target)
        elif is_expression(value, "getiter") and isinstance(function.type_of(value.value), containers.CONTAINERS):
            containers.use(function, function.operand(value.value))
        elif is_expression(value, "getattr"):
            containers.field(function, value.value, value.attr)
            if value.attr == "ctypes" and isinstance(function.type_of(value.value), types.Array):
                unset.set_all(function, function.operand(value.value))
        return []

    def _before_getitem(self, expression: ir.Expr, target: ir.Var) -> None:
        function, source = self._function, expression.value
        index = expression.index if expression.op == "getitem" else expression.index_var
        if isinstance(expression.index, str):
            containers.field(function, source, expression.index)
        if index is not None and isinstance(function.type_of(source), _INDEXED):
            self._elements.get(source, index, target)
        elif index is not None and isinstance(function.type_of(source), containers.CONTAINERS):
            containers.subscript(function, source, index, writes=False)

    def _before_setitem(self, statement: ir.SetItem | ir.StaticSetItem) -> list[Sequel]:
        function, destination = self._function, statement.target
        index = statement.index if isinstance(statement, ir.SetItem) else statement.index_var
        if isinstance(statement.index, str):
            containers.field(function, destination, statement.index, statement.value)
        if isinstance(function.type_of(destination), _INDEXED):
            self._elements.set(destination, index, statement.value)
        elif index is not None and isinstance(function.type_of(destination), containers.CONTAINERS):
            sequel = containers.subscript(function, destination, index, writes=True)
            return [sequel] if sequel else []
        return []


def checker_of(builder: llvm.IRBuilder) -> Checker | None:
    return getattr(builder, "dap_checker", None)


@around(lowering.Lower, "lower_expr")
def _lower_expression(original: Original, lower: Any, wanted: types.Type, expression: ir.Expr) -> Any:
    """Numba converts a result to its variable's type at once."""
    checker = checker_of(lower.builder)
    signature = checker and lower.fndesc.calltypes.get(expression)
    own = signature and signature.return_type
    if not checker or not checker.may_narrow or not isinstance(own, (types.Integer, types.Float)) or own == wanted:
        return original(lower, wanted, expression)
    value = original(lower, own, expression)
    checker.check_narrowing(Operand(own, value, ""))
    return lower.context.cast(lower.builder, value, own, wanted)


@around(callconv.CPUCallConv, "call_function")
def _call(original: Original, convention: Any, builder: Any, callee: Any, *args: Any, **more: Any) -> Any:
    """Code that is not checked may write to an array that it has had from one checked call, and pass it to another."""
    symbol = getattr(callee, "name", "")
    if checker := checker_of(builder):
        checker.callees.append(symbol)
    elif Check.UNINITIALIZED in _checked.get(symbol, kinds.NONE) and getattr(builder, "dap_is_foreign", False):
        library.call(builder, "set_every_array")
    return original(convention, builder, callee, *args, **more)
