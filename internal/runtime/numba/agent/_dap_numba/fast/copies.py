"""Sorts a function's LLVM instructions into its copies, and prints each copy."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from llvmlite import ir as llvm

FAST, MARKED, RESUMED, QUIET = 1, 2, 4, 8
EVERY = FAST | MARKED | RESUMED | QUIET
# These two get the function's arguments, and those two keep a record without markers.
CALLED = FAST | QUIET
POLLING = FAST | RESUMED

_COUNTING = ("NRT_incref", "NRT_decref")


class Gap(NamedTuple):
    """A position in a block, where instructions can be put later."""

    block: llvm.Block
    position: int


class Copies:
    """A block may have a terminator for each copy. What follows it there is not of that copy."""

    def __init__(self, builder: llvm.IRBuilder) -> None:
        """Begin once the arguments have been unpacked. The function gets a new entry block, which every copy has."""
        self.builder = builder
        # What each new instruction is made for.
        self.step: Any = None
        self._current = EVERY
        # Names the stretch of code that is being made, which is entered only at its start. None follows the last.
        self.stretch: int | None = 0
        unpacking = builder.function.entry_basic_block
        self._entry = builder.function.insert_basic_block(0, "dap_entry")
        # Here the copies part ways.
        self.dispatch = builder.append_basic_block("dap_dispatch")
        self._fillings: dict[llvm.Block, dict[int, llvm.Block]] = {}
        self._insert = builder._insert
        builder._insert = self._note
        with self.at(self._entry, EVERY):
            builder.branch(self.dispatch)
        with self.at(self.dispatch, CALLED):
            self.beginning = self.gap()
            builder.branch(unpacking)

    def _note(self, instruction: llvm.Instruction) -> None:
        is_shared = instruction.parent is self._entry
        instruction.dap_copies = EVERY if is_shared else self._current
        instruction.dap_step = self.step
        if self.stretch is not None and not is_shared:
            instruction.dap_stretch = self.stretch
            for operand in instruction.operands:
                # LLVM would refuse that too, but in code with debug information it does so by ending the process.
                if vars(operand).get("dap_stretch", self.stretch) != self.stretch:
                    raise ValueError("a value is kept across a place where the call may change copies")
        self._insert(instruction)

    @contextlib.contextmanager
    def _making(self, copies: int) -> Iterator[None]:
        outer, self._current = self._current, copies
        try:
            yield
        finally:
            self._current = outer

    @contextlib.contextmanager
    def only(self, copies: int) -> Iterator[None]:
        """Emit code, with or without branches, that the other copies pass over."""
        start = self.builder.block
        with self._making(self._current & copies):
            yield
        if self.builder.block is not start:
            after = self.builder.append_basic_block()
            self.builder.branch(after)
            with self.at(start, self._current & ~copies):
                self.builder.branch(after)
            self.builder.position_at_end(after)

    @contextlib.contextmanager
    def at(self, block: llvm.Block, copies: int) -> Iterator[None]:
        """Go on at the end of a block, for copies that have no terminator there yet."""
        outer, terminator = self.builder.block, block.terminator
        block.terminator = None
        self.builder.position_at_end(block)
        with self._making(copies):
            yield
        block.terminator = terminator if block is outer else block.terminator or terminator
        self.builder.position_at_end(outer)

    def gap(self) -> Gap:
        return Gap(self.builder.block, len(self.builder.block.instructions))

    def filling(self, gap: Gap, copies: int) -> contextlib.AbstractContextManager[None]:
        """Emit code without branches into a gap, after any that is there."""
        fillings = self._fillings.setdefault(gap.block, {})
        if gap.position not in fillings:
            fillings[gap.position] = llvm.Block(self.builder.function)
        return self.at(fillings[gap.position], copies)

    def _instructions(self, block: llvm.Block, copy: int) -> list[llvm.Instruction]:
        every = list(block.instructions)
        for position, filling in sorted(self._fillings.get(block, {}).items(), reverse=True):
            every[position:position] = filling.instructions
        own = []
        for instruction in every:
            if not getattr(instruction, "dap_copies", EVERY) & copy:
                continue
            if isinstance(instruction, llvm.CallInstr) and _is_needless_count(instruction, copy):
                continue
            own.append(instruction)
            if isinstance(instruction, llvm.Terminator):
                break
        return own

    def body(self, copy: int, location: Callable[[Any], str]) -> str:
        """Print the blocks that a copy can reach. location gives the debug location of a step's instructions."""
        reached: dict[llvm.Block, list[llvm.Instruction]] = {}
        waiting = [self._entry]
        while waiting:
            block = waiting.pop()
            if block not in reached:
                reached[block] = self._instructions(block, copy)
                waiting += _targets(reached[block][-1])
        lines = []
        for block in self.builder.function.blocks:
            if block not in reached:
                continue
            lines.append(block.get_reference()[1:] + ":")
            for instruction in reached[block]:
                text = _phi(instruction, reached) if isinstance(instruction, llvm.PhiInstr) else str(instruction)
                lines.append(f"  {text}, !dbg {location(getattr(instruction, 'dap_step', None))}")
        return "{\n" + "\n".join(lines) + "\n}\n"


def _is_needless_count(call: llvm.CallInstr, copy: int) -> bool:
    """All that a quiet copy handles, its caller keeps alive. Without references of its own, it can give up anywhere."""
    if getattr(call.callee, "name", "") not in _COUNTING:
        return False
    is_numbas = getattr(call, "dap_copies", EVERY) == EVERY
    return copy == QUIET or is_numbas and getattr(getattr(call, "dap_step", None), "is_uncounted", False)


def _targets(terminator: llvm.Terminator) -> list[llvm.Block]:
    if isinstance(terminator, llvm.SwitchInstr):
        return [terminator.default, *(block for _, block in terminator.cases)]
    return [operand for operand in terminator.operands if isinstance(operand, llvm.Block)]


def _phi(phi: llvm.PhiInstr, reached: dict[llvm.Block, Any]) -> str:
    sources = (f"[{value.get_reference()}, {b.get_reference()}]" for value, b in phi.incomings if b in reached)
    return f"{phi.get_reference()} = phi {' '.join(phi.flags)} {phi.type} {', '.join(sources)}"
