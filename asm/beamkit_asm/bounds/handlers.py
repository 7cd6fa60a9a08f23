"""Finds the code that an interrupt may run, in the middle of any other."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from beamkit_asm.bounds.code import Code, Instruction, closure
from beamkit_asm.isa.flow import Flow
from beamkit_asm.isa.mos6502 import Mode
from beamkit_asm.program import Piece


class Handler(NamedTuple):
    own: set[int]  # the locations of its instructions
    whole: set[int]  # with those of its subroutines
    is_certain: bool  # or else it may only be an entry in a jump table


def find(code: Code, instructions: Sequence[Instruction], vectors: Sequence[int]) -> list[Handler]:
    """`vectors` are where the CPU starts them, if it fixes that."""
    sources = defaultdict(list)
    for each in instructions:
        for successor in code.successors(each.location):
            sources[successor].append(each.location)
    starts = {each: True for each in vectors if code.is_instruction(each) and not sources[each]}
    for end in (each.location for each in instructions if each.ends_interrupt):
        leading = closure([end], sources.__getitem__)
        starts |= dict.fromkeys([each for each in leading if not sources[each]] or leading, True)
    for start, is_in_table in () if vectors else _pointed_to(code):
        flows = {each.flow for each in map(code.at, code.reach([start])) if each}
        starts[start] = starts.get(start, False) or not (is_in_table and Flow.RETURN in flows)
    return [
        Handler(code.reach([start]), code.reach([start], calls=True), is_certain)
        for start, is_certain in starts.items()
    ]


def _pointed_to(code: Code) -> Iterator[tuple[int, bool]]:
    """The labels of code that are named as an immediate or, if True, as data."""
    named, entry = defaultdict(list), code.program.entry
    for name, address in code.program.labels.items():
        if code.is_instruction(address) and address != entry:
            named[re.split(r"[.:]", name)[-1].lower()].append(address)
    for piece in code.program.pieces:
        if piece.opcode is None or getattr(piece.opcode, "mode", None) is Mode.IMMEDIATE:
            operand = piece.data[1:] if piece.opcode else piece.data
            for word in _words(piece) & named.keys() if operand else ():
                yield from ((at, not piece.opcode) for at in named[word] if at >> 8 in operand)


def _words(piece: Piece) -> set[str]:
    sites = piece.origin, *(link.site for link in piece.origin.chain())
    return {word for site in sites for word in re.findall(r"\w+", site.text[site.column :].lower())}
