"""Moves Numba's own variables from one copy's frame to another's, through an area of the fast copy's."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from llvmlite import ir as llvm
from numba.core import cgutils, ir, types
from numba.core.datamodel import models
from numba.extending import _Intrinsic

from .. import machine
from .graph import Graph, Loop, operation_of

# The area's first words: the number of the crossing at which to go on, and a status. That is the call's, if it has
# raised, and otherwise the same number if the loop there is refused by its proof.
CROSSING, STATUS, _VARIABLES = 0, 8, 16
_EPHEMERAL = (types.EphemeralPointer, types.EphemeralArray)
# These point only to the heap, or to constants.
_SELF_CONTAINED = (
    types.Number,
    types.Boolean,
    types.NPDatetime,
    types.NPTimedelta,
    types.EnumMember,
    types.CharSeq,
    types.UnicodeCharSeq,
    types.Buffer,
    types.UnicodeType,
    types.MemInfoPointer,
    types.ListType,
    types.DictType,
    types.List,
    types.Set,
    types.ClassInstanceType,
    types.StructRef,
    types.FunctionType,
    types.ExternalFunctionPointer,
    types.NumPyRandomGeneratorType,
    types.Literal,
    types.Callable,
    types.DTypeSpec,
)


# These are no more than their parts, and set every one. np.nditer is not among them: it lends out views of its frame.
_TRANSPARENT = (
    types.BaseTuple,
    types.Pair,
    types.Optional,
    types.SliceType,
    types.RangeType,
    types.RangeIteratorType,
    types.ArrayIterator,
    types.ArrayCTypes,
    types.NumpyFlatType,
    types.NumpyNdIndexType,
    types.NumpyNdEnumerateType,
    types.UniTupleIter,
    types.EnumerateType,
    types.ZipType,
    types.ListIter,
    types.SetIter,
    types.ListTypeIteratorType,
    types.UnicodeIteratorType,
)


class _Counter(NamedTuple):
    """A part of an iterator that is a pointer to its frame, and the variable to which we make it point."""

    path: tuple[int, ...]
    home: llvm.Value


class Transfer:
    def __init__(self, lower: Any, graph: Graph, shared: list[llvm.Value]) -> None:
        """shared are variables of our own, which go along."""
        self._lower = lower
        self._builder = lower.builder
        self._graph = graph
        self._shared = shared
        self._counters: dict[int, list[_Counter]] = {}  # by the id of the getiter
        self._variables: dict[str, list[_Counter]] = {}
        self._offsets: dict[llvm.Value, int] = {}
        self.size = _VARIABLES
        # Whether a call's variables outlive the frame that made them. The fast copy's stays in any case.
        self.outlives_frames = not any(
            _is_foreign_intrinsic(s.value) for s in graph.statements() if isinstance(s, ir.Assign)
        )

    def _parts(self, typ: types.Type, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], types.Type]]:
        """Give the parts of a value that may be the address of something in the frame, as in a dict's iterator."""
        model = self._lower.context.data_model_manager[typ]
        if isinstance(typ, types.BoundFunction):
            yield from self._parts(typ.this, path)
        elif isinstance(typ, _SELF_CONTAINED) or isinstance(typ, types.Dummy) and not isinstance(typ, types.RawPointer):
            return
        elif isinstance(typ, types.UniTuple):
            for position in range(len(typ) if any(self._parts(typ.dtype)) else 0):
                yield from self._parts(typ.dtype, (*path, position))
        elif isinstance(model, models.StructModel) and isinstance(typ, _TRANSPARENT):
            for position in range(model.field_count):
                yield from self._parts(model.get_type(position), (*path, position))
        else:
            yield path, typ

    def is_self_contained(self, typ: types.Type) -> bool:
        return not any(self._parts(typ))

    def has_private_iterator(self, loop: Loop) -> bool:
        return loop.source is not None and self._is_private(loop.source.value.value)

    def _is_private(self, var: ir.Var) -> bool:
        """Say whether no other variable can reach a value's counters."""
        if not any(isinstance(typ, _EPHEMERAL) for _, typ in self._parts(self._graph.typemap[var.name])):
            return True
        found = self._graph.definitions.get(var.name, ())
        if not var.is_temp or len(found) != 1 or getattr(found[0].value, "op", None) not in ("call", "getattr"):
            return False
        return all(self._is_private(operand) for operand in found[0].value.list_vars())

    def after(self, statement: ir.Stmt) -> None:
        """Give a new iterator counters that we can find."""
        if operation_of(statement) != "getiter" or not self._is_private(statement.value.value):
            return
        builder, name = self._builder, statement.target.name
        iterator, counters = self._lower.loadvar(name), []
        for path, typ in self._parts(self._lower.typeof(name)):
            if isinstance(typ, _EPHEMERAL):
                pointer = builder.extract_value(iterator, path)
                held = llvm.ArrayType(pointer.type.pointee, getattr(typ, "count", 1))
                counters.append(_Counter(path, cgutils.alloca_once(builder, held)))
                for position in range(held.count):
                    word = builder.load(cgutils.gep_inbounds(builder, pointer, position))
                    builder.store(word, cgutils.gep_inbounds(builder, counters[-1].home, 0, position))
        self._counters[id(statement)] = counters
        iterator = self._pointing(iterator, counters)
        if name in self._lower.varmap:
            builder.store(iterator, self._lower.varmap[name])
        else:
            self._lower._blk_local_varmap[name] = iterator

    def _pointing(self, iterator: llvm.Value, counters: list[_Counter]) -> llvm.Value:
        for path, home in counters:
            iterator = self._builder.insert_value(iterator, cgutils.gep_inbounds(self._builder, home, 0, 0), path)
        return iterator

    def range_counters(self, loop: Loop) -> list[llvm.Value]:
        """Give the addresses of a range's next value, and of its count of turns left."""
        return [cgutils.gep_inbounds(self._builder, home, 0, 0) for _, home in self._counters[id(loop.source)]]

    def lay_out(self, names: frozenset[str]) -> None:
        """Take all the variables that are alive at some crossing. Each has one place in the area."""
        for name in sorted(names & self._lower.varmap.keys()):
            counters = self._counters.get(id(self._graph.origin(name)), [])
            self._variables[name] = counters
            if len(list(self._parts(self._lower.typeof(name)))) != len(counters):
                self.outlives_frames = False
        for variable, _ in self._homes(frozenset(self._variables)):
            if variable not in self._offsets:
                self._offsets[variable] = self.size
                size = self._lower.context.get_abi_sizeof(variable.type.pointee)
                self.size += size + -size % 8

    def _homes(self, names: frozenset[str]) -> Iterator[tuple[llvm.Value, list[_Counter]]]:
        for name in sorted(names & self._variables.keys()):
            yield self._lower.varmap[name], self._variables[name]
            yield from ((home, []) for _, home in self._variables[name])
        yield from ((variable, []) for variable in self._shared)

    def save(self, area: machine.Memory, names: frozenset[str]) -> None:
        """Those that are not alive become zero, as Numba expects of them."""
        builder = self._builder
        area.clear(self.size)
        for variable, counters in self._homes(names):
            value = builder.load(variable)
            for path, home in counters:  # or the counter would escape, and live in memory
                value = builder.insert_value(value, home.type.pointee.element.as_pointer()(None), path)
            builder.store(value, area.pointer(self._offsets[variable], value.type), align=8)

    def restore(self, area: machine.Memory) -> None:
        builder = self._builder
        for variable, counters in self._homes(frozenset(self._variables)):
            value = builder.load(area.pointer(self._offsets[variable], variable.type.pointee), align=8)
            builder.store(self._pointing(value, counters), variable)
        for loop in self._graph.heads.values():
            if loop.bounds and self._graph.iterator_of(loop) in self._variables:
                self._recall_bounds(loop, *loop.bounds)

    def _recall_bounds(self, loop: Loop, start: int | None, stop: int | None, step: int | None) -> None:
        """To vectorise a loop, LLVM must know its step, and that its counter is not negative."""
        builder, name = self._builder, self._graph.iterator_of(loop)
        if step is None:
            return
        place = cgutils.gep_inbounds(builder, self._lower.varmap[name], 0, self._step_position(name))
        builder.store(place.type.pointee(step), place)
        if start is not None and step > 0 and self._lower.typeof(name).yield_type.signed:
            place = self.range_counters(loop)[0]
            counter, least = builder.load(place), place.type.pointee(start)
            builder.store(builder.select(builder.icmp_signed(">", counter, least), counter, least), place)

    def _step_position(self, name: str) -> int:
        return int(self._lower.context.data_model_manager[self._lower.typeof(name)].get_field_position("step"))


def _is_foreign_intrinsic(value: Any) -> bool:
    """It may give the address of something in the frame, as an array or a pointer."""
    function = value.value if isinstance(value, (ir.Global, ir.FreeVar)) else None
    return isinstance(function, _Intrinsic) and not function._defn.__module__.startswith("numba.")
