"""Marks the places where a NaN has just been stored, for the nan filter.

The tests are in every build, so that the filter can be switched on at any time. That of a number is
one branch. An array is searched only while the filter is on, which the code tells by the trap that
the adapter then keeps on a marker. Each line reports once, or a NaN would stop every later step.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir as llvm
from numba.core import cgutils, ir, types
from numba.np.ufunc.dufunc import DUFunc

from . import machine
from .checks.kinds import Check
from .machine import WORD
from .naming import Names
from .probes import Probe, Store
from .record import SCRATCH_WORDS, Record

_INEXACT = (types.Float, types.Complex)
# These make every element of their result. Any other array may be a view, or not yet filled.
_OPERATORS = ("binop", "inplace_binop", "unary", "arrayexpr")
_FILLERS = (np.where, np.full, np.full_like, np.dot)


class NaNWatch:
    def __init__(self, lower: Any, record: Record, memory: machine.Memory) -> None:
        self._lower = lower
        self._builder = lower.builder
        self._record = record
        self._memory = memory
        self._reported: dict[tuple[str, int], llvm.GlobalVariable] = {}
        self._names = Names(lower)

    def after(self, statement: ir.Stmt) -> None:
        if isinstance(statement, Probe):
            self._after_probe(statement)
        elif isinstance(statement, ir.Assign):
            self._after_call(statement.value)
        elif isinstance(statement, (ir.SetItem, ir.StaticSetItem)):
            self._after_set(statement, statement.index if isinstance(statement, ir.SetItem) else statement.index_var)
        elif isinstance(statement, ir.SetAttr):
            self._check(statement.value, statement.loc, f"{self._names.of(statement.target)}.{statement.attr}")

    def finish(self) -> None:
        """Where a line stores the NaN that it makes, the filter stops for that alone."""
        lines = {line for _, line in self._reported}
        for site in self._record.sites:
            if site.get("check") == Check.NAN and site["line"] in lines:
                site["isStored"] = True

    def _type(self, var: ir.Var) -> types.Type:
        return self._lower.typeof(var.name)

    def _origin(self, var: ir.Var) -> Any:
        value = self._names.assigned(var)
        return self._names.assigned(value) if isinstance(value, ir.Var) and value.is_temp else value

    def _after_probe(self, probe: Probe) -> None:
        if not isinstance(probe.action, Store) or probe.var is None:
            return
        name = probe.action.variable.name
        if probe.action.is_argument:  # which no line has stored
            return
        if not isinstance(self._type(probe.var), types.Array) or self._fills(self._origin(probe.var)):
            self._check(probe.var, probe.loc, name)

    def _fills(self, value: Any) -> bool:
        callee = self._names.callee(value)
        is_operator = isinstance(value, ir.Expr) and value.op in _OPERATORS
        return is_operator or isinstance(callee, (np.ufunc, DUFunc)) or any(callee is known for known in _FILLERS)

    def _after_call(self, call: Any) -> None:
        callee = self._names.callee(call)
        if isinstance(callee, (np.ufunc, DUFunc)):
            for output in call.args[callee.nin :]:
                self._check(output, call.loc, self._names.of(output))
        elif isinstance(callee, str) and callee == "array.fill" and call.args:
            if isinstance(self._type(call.func).this.dtype, _INEXACT):
                self._check(call.args[0], call.loc, self._names.receiver(call))

    def _after_set(self, statement: ir.Stmt, index: ir.Var | None) -> None:
        target, name = self._type(statement.target), self._names.of(statement.target)
        if isinstance(target, types.Array) and isinstance(target.dtype, (types.Integer, types.Boolean)):
            return
        typ = None if index is None else self._type(index)
        parts = list(typ) if isinstance(typ, types.BaseTuple) else [typ]
        if isinstance(statement.index, str):
            self._check(statement.value, statement.loc, f"{name}[{statement.index!r}]")
        elif 0 < len(parts) <= SCRATCH_WORDS and all(isinstance(part, types.Integer) for part in parts):
            self._check(statement.value, statement.loc, name, lambda: self._keep_indexes(index, parts))
        else:
            self._check(statement.value, statement.loc, name + "[…]")

    def _keep_indexes(self, index: Any, parts: list[types.Type]) -> int:
        builder, loaded = self._builder, self._lower.loadvar(index.name)
        values = cgutils.unpack_tuple(builder, loaded) if isinstance(self._type(index), types.BaseTuple) else [loaded]
        for axis, (value, typ) in enumerate(zip(values, parts)):
            self._memory.store(
                self._record.scratch + 8 * axis, self._lower.context.cast(builder, value, typ, types.intp)
            )
        return len(parts)

    def _check(self, var: ir.Var, loc: ir.Loc, target: str, keep_indexes: Callable[[], int] = int) -> None:
        builder, typ = self._builder, self._type(var)
        is_array = isinstance(typ, types.Array)
        if not isinstance(typ.dtype if is_array else typ, _INEXACT):
            return
        value, reported = self._lower.loadvar(var.name), self._flag(loc)
        with cgutils.if_unlikely(builder, cgutils.true_bit if is_array else self._is_nan(value, typ)):
            is_on = machine.is_trapped(builder, self._record.site("nan switch"))
            with cgutils.if_unlikely(builder, builder.and_(is_on, cgutils.is_null(builder, builder.load(reported)))):
                with builder.if_then(self._has_nan(value, typ) if is_array else cgutils.true_bit):
                    builder.store(WORD(1), reported)
                    machine.marker(builder, self._record.site("nan", target=target, indexes=keep_indexes()))

    def _flag(self, loc: ir.Loc) -> llvm.GlobalVariable:
        key = (loc.filename, loc.line)
        if key not in self._reported:
            module = self._builder.module
            name = module.get_unique_name(f"{self._builder.function.name}.nan{loc.line}")
            flag = self._reported[key] = llvm.GlobalVariable(module, WORD, name)
            flag.linkage, flag.initializer = "common", WORD(0)  # one for all the copies of the function
        return self._reported[key]

    def _is_nan(self, value: llvm.Value, typ: types.Type) -> llvm.Value:
        parts = cgutils.unpack_tuple(self._builder, value) if isinstance(typ, types.Complex) else [value]
        if self._lower.flags.fastmath:
            parts = [machine.conceal(self._builder, part) for part in parts]
        # Numba adds fastmath's flags only to an instruction that has none.
        return self._builder.fcmp_unordered("uno", parts[0], parts[-1], flags=["nsz"])

    def _has_nan(self, value: llvm.Value, typ: types.Array) -> llvm.Value:
        builder, context = self._builder, self._lower.context
        array = context.make_array(typ)(context, builder, value)
        found = cgutils.alloca_once(builder, cgutils.bool_t)
        builder.store(cgutils.false_bit, found)
        with cgutils.loop_nest(builder, cgutils.unpack_tuple(builder, array.shape, typ.ndim), WORD) as indexes:
            shape, strides = (cgutils.unpack_tuple(builder, part, typ.ndim) for part in (array.shape, array.strides))
            pointer = cgutils.get_item_pointer2(context, builder, array.data, shape, strides, "A", indexes)
            is_nan = self._is_nan(builder.load(pointer, align=1), typ.dtype)
            builder.store(builder.or_(builder.load(found), is_nan), found)
        return builder.load(found)
