"""Finds the code that an interrupt may run, in the middle of any other."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from beamkit_asm.bounds.code import Code, Instruction, closure
from beamkit_asm.isa.flow import Flow
from beamkit_asm.isa.mos6502 import Mode
from beamkit_asm.location import Location

BRK = 0


class Handler(NamedTuple):
    own: set[Location]  # the locations of its instructions
    whole: set[Location]  # with those of its subroutines
    is_certain: bool  # or else it may only be an entry in a jump table


def find(code: Code, instructions: Sequence[Instruction], vectors: Sequence[int]) -> list[Handler]:
    """`vectors` are where the CPU starts them, if it fixes that."""
    sources = defaultdict(list)
    for each in instructions:
        for successor in code.successors(each.location):
            sources[successor].append(each.location)
    fixed = map(code.find, vectors)
    starts = {each: True for each in fixed if code.is_instruction(each) and not sources[each]}
    for end in (each.location for each in instructions if each.ends_interrupt):
        leading = closure([end], sources.__getitem__)
        starts |= dict.fromkeys([each for each in leading if not sources[each]] or leading, True)
    for start, is_in_table in () if vectors else _pointed_to(code):
        reached = list(map(code.at, code.reach([start])))
        if code.is_instruction(start):
            returns = any(each and each.flow is Flow.RETURN for each in reached)
            starts[start] = starts.get(start, False) or not (is_in_table and returns)
        elif _reads_as_handler(reached):
            starts.setdefault(start, False)
    return [
        Handler(code.reach([start]), code.reach([start], calls=True), is_certain)
        for start, is_certain in starts.items()
        if not code.is_displaced(start)
    ]


def _pointed_to(code: Code) -> dict[tuple[Location, bool], None]:
    """The labels that are named as an immediate or, if True, as data."""
    return {
        (label, not piece.opcode): None
        for piece in code.program.pieces
        if piece.opcode is None or getattr(piece.opcode, "mode", None) is Mode.IMMEDIATE
        if (operand := piece.data[1:] if piece.opcode else piece.data)
        for label in code.labels_named(piece.origin)
        if label.address >> 8 in operand and label != code.entry
    }


def _reads_as_handler(reached: list[Instruction | None]) -> bool:
    """Whether bytes that were written as data are code that ends an interrupt."""
    is_code = all(each and each.opcode.code != BRK for each in reached)
    return is_code and any(each and each.ends_interrupt for each in reached)
