"""A function's IR with its loops found, and with a junction wherever a call might change copies."""

from __future__ import annotations

import copy
import enum
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from numba.core import analysis, ir, types

from .. import flow
from ..probes import Line, Probe

# LLVM unrolls a loop with so few turns, and may then vectorise the one around it.
_SHORT = 32


@dataclass(eq=False)
class Loop:
    head: int
    body: set[int]
    latches: list[int]
    # The block at the start of each edge that leaves it.
    tests: list[int]
    inner: list[Loop] = field(default_factory=list)
    # The getiter of a for loop that is left only when that is exhausted.
    source: ir.Assign | None = None
    # The arguments of its range, with None for those that are not constants.
    bounds: tuple[int | None, int | None, int | None] | None = None
    # A flat loop has a source, and only short ones inside it. Those count as straight code.
    # Or else it has one test, and no loop inside it.
    is_flat: bool = False

    @property
    def short_range(self) -> range | None:
        start, stop, step = self.bounds or (None, None, None)
        if start is None or stop is None or not step:
            return None
        turns = range(start, stop, step)
        return turns if turns and not turns[_SHORT:] else None


class Kind(enum.Enum):
    ENTRY = enum.auto()
    LINE = enum.auto()
    GATE = enum.auto()  # into a loop
    TURN = enum.auto()  # back to its head
    EXIT = enum.auto()  # out of it
    RAISE = enum.auto()  # to code that is certain to raise


class Junction(Probe):
    def __init__(self, kind: Kind, loc: ir.Loc, loop: Loop | None = None) -> None:
        super().__init__(None, loc)
        self.kind = kind
        self.loop = loop


class Graph:
    def __init__(self, blocks: flow.Blocks, typemap: Mapping[str, types.Type]) -> None:
        """The blocks are left as they are."""
        self.typemap = typemap
        self.blocks = {label: _copy_of(blocks[label]) for label in sorted(flow.in_order(blocks))}
        self.definitions: dict[str, list[ir.Assign]] = defaultdict(list)
        # The block of each statement, by its id. For a junction on an edge, it is the block that the edge leaves.
        self.labels: dict[int, int] = {}
        for label, block in self.blocks.items():
            self._index(label, block)
        cfg = analysis.compute_cfg_from_blocks(self.blocks)
        self._cfg = cfg
        # Every loop by its head; those with junctions; and the innermost of these around each block.
        self.heads = {head: self._make_loop(head, found.body) for head, found in cfg.loops().items()}
        self.loops: list[Loop] = []
        self.around: dict[int, Loop] = {}
        self._nest()
        self.doomed = self._find_doomed()
        self._add_junctions()

    def _index(self, label: int, block: ir.Block) -> None:
        for position, statement in enumerate(block.body):
            if id(statement) in self.labels:  # one that an inliner has put in two places
                statement = block.body[position] = copy.copy(statement)
            self.labels[id(statement)] = label
            if isinstance(statement, ir.Assign):
                self.definitions[statement.target.name].append(statement)

    def statements(self, loop: Loop | None = None) -> Iterator[ir.Stmt]:
        """Give the function's, in the order in which they are lowered; or a loop's, without those on its edges."""
        for label in sorted(loop.body if loop else self.blocks):
            yield from self.blocks[label].body

    def origin(self, name: str) -> ir.Assign | None:
        """Give the one assignment from which a variable's value can come, by way of copies."""
        found, seen, waiting = [], {name}, [name]
        while waiting:
            for assignment in self.definitions.get(waiting.pop(), ()):
                if not isinstance(assignment.value, ir.Var):
                    found.append(assignment)
                elif assignment.value.name not in seen:
                    seen.add(assignment.value.name)
                    waiting.append(assignment.value.name)
        return found[0] if len(found) == 1 else None

    def expression(self, var: ir.Var, operation: str) -> Any:
        """Give the origin of a variable's value, if it is an expression of that kind."""
        origin = self.origin(var.name)
        return origin.value if origin and getattr(origin.value, "op", None) == operation else None

    def constant(self, var: ir.Var) -> int | None:
        """A variable of the user's is never one, since it can be set."""
        found = self.definitions.get(var.name, ())
        if not var.is_temp or len(found) != 1 or not isinstance(found[0].value, (ir.Const, ir.Global, ir.FreeVar)):
            return None
        value = found[0].value.value
        return value if type(value) is int and abs(value) < 1 << 62 else None

    def iterator_of(self, loop: Loop) -> str:
        """Give the variable, of a loop that has a source."""
        return str(next(self.blocks[loop.head].find_exprs("iternext")).value.name)

    def past_junctions(self, label: int) -> int:
        """Give the block that an edge led to before it had any."""
        jump = self.blocks[label].terminator
        return label if self.labels[id(jump)] == label else int(jump.target)

    def is_on_every_turn(self, label: int, loop: Loop) -> bool:
        return all(label in self._cfg.dominators()[latch] for latch in loop.latches)

    def after(self, label: int, loop: Loop) -> set[int]:
        """Give the blocks that can follow one in the same turn of a loop."""
        found, waiting = set[int](), [label]
        while waiting:
            new = {target for target, _ in self._cfg.successors(waiting.pop())} & loop.body - {loop.head} - found
            found |= new
            waiting += new
        return found

    def _make_loop(self, head: int, body: set[int]) -> Loop:
        edges = [(label, target) for label in body for target in self.blocks[label].terminator.get_targets()]
        leaving = [label for label, target in edges if target not in body]
        loop = Loop(head, set(body), [label for label, target in edges if target == head], leaving)
        nexts = list(self.blocks[head].find_exprs("iternext"))
        if leaving != [head] or len(nexts) != 1 or not self.expression(nexts[0].value, "getiter"):
            return loop
        loop.source = self.origin(nexts[0].value.name)
        assert loop.source is not None
        if isinstance(self.typemap[loop.source.value.value.name], types.RangeType):
            loop.bounds = self._bounds(loop.source.value.value)
        return loop

    def _bounds(self, var: ir.Var) -> tuple[int | None, int | None, int | None]:
        call = self.expression(var, "call")
        callee = call and getattr(self.typemap[call.func.name], "typing_key", None)
        if callee is not range and getattr(callee, "__name__", "") != "prange" or call.vararg or call.kws:
            return None, None, None
        given = [self.constant(argument) for argument in call.args]
        start, stop, step = [0, *given, 1] if len(given) == 1 else [*given, 1][:3]
        return start, stop, step

    def _nest(self) -> None:
        outwards = sorted(self.heads.values(), key=lambda loop: len(loop.body))
        outermost: dict[int, Loop] = {}
        for loop in outwards:
            loop.inner = list(
                {outermost[label].head: outermost[label] for label in loop.body & outermost.keys()}.values()
            )
            outermost.update(dict.fromkeys(loop.body, loop))
            are_short = all(inner.is_flat and inner.short_range for inner in loop.inner)
            loop.is_flat = are_short if loop.source else len(loop.tests) == 1 and not loop.inner
        for loop in reversed(outwards):
            outer = self.around.get(loop.head)
            if outer is None or not outer.is_flat:
                self.loops.append(loop)
                self.around.update(dict.fromkeys(loop.body, loop))

    def _find_doomed(self) -> set[int]:
        doomed: set[int] = set()
        for label in reversed(flow.in_order(self.blocks)):
            terminator = self.blocks[label].terminator
            if not isinstance(terminator, ir.Return) and doomed.issuperset(terminator.get_targets()):
                doomed.add(label)
        return doomed

    def _add_junctions(self) -> None:
        entry, fresh = min(self.blocks), max(self.blocks) + 1
        for label, block in list(self.blocks.items()):
            self._add_to_lines(label, block)
            for attribute in ("target", "truebr", "falsebr"):
                target = getattr(block.terminator, attribute, None)
                junctions = [] if target is None else self._on_edge(label, target)
                if junctions:
                    edge = self.blocks[fresh] = ir.Block(block.scope, block.loc)
                    edge.body = [*junctions, ir.Jump(target, block.terminator.loc)]
                    self.labels.update((id(statement), label) for statement in edge.body)
                    setattr(block.terminator, attribute, fresh)
                    fresh += 1
        self._add_entry(entry, self.blocks[entry])

    def _add_to_lines(self, label: int, block: ir.Block) -> None:
        body = []
        for statement in block.body:
            if isinstance(statement, Probe) and isinstance(statement.action, Line):
                body.append(Junction(Kind.LINE, statement.loc))
                self.labels[id(body[-1])] = label
            body.append(statement)
        block.body = body

    def _add_entry(self, label: int, block: ir.Block) -> None:
        """It follows the arguments, which only the copies that are called have."""
        position = next((i for i, s in enumerate(block.body) if isinstance(s, Junction)), len(block.body) - 1)
        block.body.insert(position, Junction(Kind.ENTRY, block.loc))
        self.labels[id(block.body[position])] = label

    def _on_edge(self, label: int, target: int) -> list[Junction]:
        loc = self.blocks[label].terminator.loc
        left, entered = self.around.get(label), self.around.get(target)
        junctions = []
        if left and target not in left.body:
            junctions.append(Junction(Kind.EXIT, loc, left))
        if target in self.doomed and label not in self.doomed:
            junctions.append(Junction(Kind.RAISE, loc))
        if entered and entered.head == target:
            junctions.append(Junction(Kind.TURN if label in entered.body else Kind.GATE, loc, entered))
        return junctions


def operation_of(statement: ir.Stmt) -> str | None:
    """Give the kind of expression that a statement assigns."""
    is_expression = isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Expr)
    return str(statement.value.op) if is_expression else None


def source_of(assignment: ir.Assign) -> ir.Var | None:
    """Give the variable that is copied, indexed, iterated or the like."""
    value = assignment.value
    source = value._kws.get("value") if isinstance(value, ir.Expr) else value
    return source if isinstance(source, ir.Var) else None


def _copy_of(block: ir.Block) -> ir.Block:
    made = ir.Block(block.scope, block.loc)
    made.body = [*block.body[:-1], copy.copy(block.terminator)]
    return made
