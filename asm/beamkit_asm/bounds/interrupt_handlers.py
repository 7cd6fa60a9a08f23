"""Finds the interrupt handlers, and which instructions each of them may run."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import filterfalse
from operator import or_

from beamkit_asm.bounds.code import Code, Instruction
from beamkit_asm.bounds.graph import Graph, components, explore, inverted
from beamkit_asm.isa.flow import Flow
from beamkit_asm.isa.mos6502 import Mode
from beamkit_asm.location import Location
from beamkit_asm.overlays import Run

BRK = 0

HandlerSet = int  # a bit mask, since each entry of a long jump table may count as a handler
Starts = dict[Location, bool]  # whether each is surely a handler, and not a jump table's entry
Pointers = set[tuple[Location, bool]]  # labels that are named as an immediate or, if True, as data


class Handlers:
    def __init__(
        self,
        code: Code,
        instructions: Sequence[Instruction],
        vectors: Sequence[int],
        pointers: Pointers,
        left_out: Callable[[Location], Sequence[Instruction]],
    ) -> None:
        """`vectors` are the addresses at which the CPU starts handlers, if those are fixed.

        `left_out` gives the instructions in displaced overlays that lead to a location.
        """
        found = _starts_from_pointers(code, pointers)
        found |= dict.fromkeys(_starts_from_code(code, instructions, vectors, left_out), True)
        starts = [start for start in found if not code.is_displaced(start)]
        self.certain_starts = [start for start in starts if found[start]]
        self.certain = sum(found[start] << bit for bit, start in enumerate(starts))
        # For each instruction, the handlers that reach it, without and with their subroutines.
        self.owning = _reaching(code.reach(starts), starts)
        self.running = _reaching(code.reach(starts, calls=True), starts)
        self._main_program = code.reach(filter(None, [code.entry]), calls=True)

    def interrupting(self, entry: Location) -> HandlerSet:
        """The handlers that may interrupt a routine. No handler interrupts itself."""
        return ~(self.owning if entry in self._main_program else self.running).get(entry, 0)


def _reaching(graph: Graph, starts: Sequence[Location]) -> dict[Location, HandlerSet]:
    reaching = defaultdict(int, {start: 1 << bit for bit, start in enumerate(starts)})
    for members in components(graph):
        handlers = reduce(or_, [reaching[each] for each in members])
        for each in members.union(*map(graph.__getitem__, members)):
            reaching[each] |= handlers
    return dict(reaching)


def _starts_from_code(
    code: Code,
    instructions: Sequence[Instruction],
    vectors: Sequence[int],
    left_out: Callable[[Location], Sequence[Instruction]],
) -> Iterator[Location]:
    """The CPU's vectors, and the first instruction of any code that leads to an RTI or reti."""
    graph = {each.location: code.successors(each.location) for each in instructions}
    predecessors = inverted(graph)

    def is_continued(location: Location) -> bool:
        """Whether a handler that is not in memory would go on there."""
        return any(not code.whole.calls(each, location) for each in left_out(location))

    for start in map(code.find, vectors):
        if code.is_instruction(start) and not predecessors[start] and not is_continued(start):
            yield start
    ends = {each.location for each in instructions if each.ends_interrupt}
    ending = explore(ends, predecessors.__getitem__)
    tops = [each for each in ending if not predecessors[each] or is_continued(each)]
    yield from filterfalse(is_continued, tops)
    # Code that starts with a loop has no top, so an interrupt may start anywhere in it.
    topless = ends.difference(explore(tops, lambda each: graph.get(each, ())))
    yield from explore(topless, predecessors.__getitem__)


def _starts_from_pointers(code: Code, pointers: Pointers) -> Starts:
    """Labels whose address is used as a value, as it is to put it in a 6502's vector."""
    pointers = {each for each in pointers if not code.is_displaced(each[0])}
    graph = code.reach(start for start, _ in pointers)
    predecessors = inverted(graph)

    def leading_to(is_wanted: Callable[[Instruction | None], object]) -> Graph:
        return explore([at for at in graph if is_wanted(code.at(at))], predecessors.__getitem__)

    returning = leading_to(lambda each: each and each.flow is Flow.RETURN)
    ending_interrupts = leading_to(lambda each: each and each.ends_interrupt)
    not_code = leading_to(lambda each: not each or each.opcode.code == BRK)
    starts: Starts = {}
    for start, is_in_table in pointers:
        if code.is_instruction(start):
            starts[start] = starts.get(start, False) or not (is_in_table and start in returning)
        elif start in ending_interrupts and start not in not_code:
            starts[start] = False  # it is written as data
    return starts


def pointers_in(code: Code, runs: Sequence[Run]) -> Pointers:
    return {
        (label, not piece.opcode)
        for run in runs
        for piece in code.program.pieces_in(run)
        if piece.opcode is None or getattr(piece.opcode, "mode", None) is Mode.IMMEDIATE
        if (operand := piece.data[1:] if piece.opcode else piece.data)
        for label in code.labels_named(piece.origin, pages=set(operand))
        if label != code.entry
    }
