"""The LLVM instructions that reach a record.

The optimiser stays on. What keeps the record true is that its address escapes, and that each marker
claims to read and write all memory.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import llvmlite.binding
from llvmlite import ir as llvm
from numba.core import cgutils

from .record import Slot

WORD = llvm.IntType(64)
BYTE_POINTER = llvm.IntType(8).as_pointer()

# A marker is a 10-byte NOP that ends in its site's number. markers.go looks for these bytes.
_MARKER = ".byte 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0x00; .long {}"
_MARKER_TAG = 0x5D << 24
# A line's marker follows a 5-byte NOP, which the adapter may replace with a jump to a compiled condition.
# That may use these registers, as internal/expr/condition knows.
_PATCH_POINT = ".byte 0x0f, 0x1f, 0x44, 0x00, 0x00; "
_FREE_REGISTERS = "~{rax},~{rdx},~{xmm14},~{xmm15}"
_EVERYTHING = "~{memory},~{flags}"
_TRAP = 0xCC

Origin = Callable[[], contextlib.AbstractContextManager[None]]

llvmlite.binding.initialize_native_asmparser()


def _assemble(builder: llvm.IRBuilder, text: str, *operands: llvm.Value) -> None:
    signature = llvm.FunctionType(llvm.VoidType(), [operand.type for operand in operands])
    builder.asm(signature, text, "r," * len(operands) + _EVERYTHING, operands, side_effect=True)


def marker(builder: llvm.IRBuilder, site: int) -> None:
    _assemble(builder, _MARKER.format(_MARKER_TAG | site))


class _InMemory(llvm.Value):
    """The word at a pointer, as an operand. llvmlite has no lasting way to write the attribute."""

    def __init__(self, pointer: llvm.Value) -> None:
        self.type = pointer.type
        self._pointer = pointer

    def get_reference(self) -> str:
        attribute = "elementtype(i64) " if llvmlite.binding.llvm_version_info >= (14,) else ""
        return f"{attribute}{self._pointer.get_reference()}"


def line_marker(builder: llvm.IRBuilder, site: int, site_word: llvm.Value) -> None:
    """Store the site's number first. From that instruction the adapter learns how to address the record."""
    text = f"movq $${site}, $0; {_PATCH_POINT}{_MARKER.format(_MARKER_TAG | site)}"
    signature = llvm.FunctionType(llvm.VoidType(), [site_word.type])
    builder.asm(signature, text, f"=*m,{_FREE_REGISTERS},{_EVERYTHING}", [_InMemory(site_word)], side_effect=True)


def is_trapped(builder: llvm.IRBuilder, site: int) -> llvm.Value:
    """Jump over a marker, and say whether the adapter has put a trap on it."""
    text = f"movzbl 8f(%rip), $0; jmp 9f; 8: {_MARKER.format(_MARKER_TAG | site)}; 9:"
    first_byte = builder.asm(llvm.FunctionType(llvm.IntType(32), []), text, "=r", [], side_effect=True)
    return builder.icmp_unsigned("==", first_byte, first_byte.type(_TRAP))


def conceal(builder: llvm.IRBuilder, number: llvm.Value) -> llvm.Value:
    """Give a float of which the optimiser knows nothing. With fastmath it takes none to be NaN."""
    bits = llvm.IntType(32 if isinstance(number.type, llvm.FloatType) else 64)  # a call that gives a float is fast too
    hidden = builder.asm(llvm.FunctionType(bits, [bits]), "", "=r,0", [builder.bitcast(number, bits)], False)
    return builder.bitcast(hidden, number.type)


def barrier(builder: llvm.IRBuilder, *escaping: llvm.Value) -> None:
    """Keep the stores before this from mixing with those after it, as a pause would see."""
    _assemble(builder, "", *escaping)


@contextlib.contextmanager
def if_rarely(builder: llvm.IRBuilder, condition: llvm.Value) -> Iterator[None]:
    """Numba's if_unlikely means one time in a hundred, for which LLVM still gives up registers in a loop."""
    start = builder.block
    with builder.if_then(condition):
        start.terminator.set_weights([1, 1 << 20])
        yield


class _VolatileLoad(llvm.LoadInstr):
    def descr(self, buf: list[str]) -> None:
        pointer = self.operands[0]
        buf.append(f"load volatile {self.type}, {pointer.type} {pointer.get_reference()}")


class _VolatileStore(llvm.StoreInstr):
    def descr(self, buf: list[str]) -> None:
        buf.append("store volatile " + ", ".join(f"{part.type} {part.get_reference()}" for part in self.operands))


def load_anew(builder: llvm.IRBuilder, pointer: llvm.Value) -> llvm.Value:
    load = _VolatileLoad(builder.block, pointer)
    builder._insert(load)
    return load


class Memory:
    """A record, or the copy of its first part that a generator keeps."""

    def __init__(self, context: Any, builder: llvm.IRBuilder, base: llvm.Value, origin: Origin | None = None) -> None:
        """origin leads to a place before all uses. There each pointer is computed once, which saves compile time."""
        self._origin = origin
        self._pointers: dict[tuple[int, llvm.Type], llvm.Value] = {}
        self._context = context
        self._builder = builder
        self.base = builder.bitcast(base, BYTE_POINTER)

    def pointer(self, offset: int, to: llvm.Type = WORD) -> llvm.Value:
        if self._origin is None:
            return self._builder.bitcast(self._builder.gep(self.base, [WORD(offset)]), to.as_pointer())
        if (offset, to) not in self._pointers:
            with self._origin():
                self._pointers[offset, to] = self._builder.bitcast(
                    self._builder.gep(self.base, [WORD(offset)]), to.as_pointer()
                )
        return self._pointers[offset, to]

    def slot(self, slot: Slot) -> llvm.Value:
        return self.pointer(slot.offset, self._context.get_value_type(slot.type))

    def load(self, offset: int) -> llvm.Value:
        return self._builder.load(self.pointer(offset))

    def store(self, offset: int, word: int | llvm.Value) -> None:
        self._builder.store(WORD(word) if isinstance(word, int) else word, self.pointer(offset))

    def publish(self, offset: int, value: llvm.Value) -> None:
        """Store for the adapter: certainly, and in order, but with no claim on other memory."""
        self._builder._insert(_VolatileStore(self._builder.block, value, self.pointer(offset, value.type)))

    def copy_from(self, source: Memory, size: int) -> None:
        cgutils.raw_memcpy(self._builder, self.base, source.base, WORD(size), 1)

    def empty(self, slot: Slot) -> None:
        pointer = self.slot(slot)
        self._builder.store(pointer.type.pointee(None), pointer)

    def clear(self, size: int) -> None:
        cgutils.memset(self._builder, self.base, WORD(size), 0)

    def move_from(self, source: Memory, size: int) -> None:
        self.copy_from(source, size)
        source.clear(size)

    def is_counted(self, slot: Slot) -> bool:
        return bool(self._context.enable_nrt and self._context.data_model_manager[slot.type].contains_nrt_meminfo())

    def retain(self, slot: Slot) -> None:
        if self.is_counted(slot):
            # Through a fresh load, so that Numba cannot cancel this against a release of its own.
            barrier(self._builder)
            self._context.nrt.incref(self._builder, slot.type, self._builder.load(self.slot(slot)))

    def release(self, slot: Slot) -> None:
        if self.is_counted(slot):
            self._context.nrt.decref(self._builder, slot.type, self._builder.load(self.slot(slot)))
            self.empty(slot)
