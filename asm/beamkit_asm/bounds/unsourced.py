"""Gives lines to the parts of an image that have no source, so that a call can be followed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from beamkit_asm.isa import mos6502, sm83
from beamkit_asm.piece import Piece
from beamkit_asm.program import Program
from beamkit_asm.source import Origin, SourceFile

NAME = "<no source>"


def with_disassembly(program: Program) -> Program:
    """Any byte may start an instruction, so each is a piece with a line of its own."""
    if not program.unsourced:
        return program
    lines = _Disassembly(program)
    source, pieces = SourceFile(NAME, lines), list(program.pieces)
    for (start, bank, _), data in program.unsourced:
        for at in range(len(data)):
            lines.places.append((start, data, at))
            origin = _Address(source, len(lines.places), 0)
            pieces.append(Piece(start + at, data[at : at + 1], origin, bank=bank))
    return replace(program, pieces=pieces, unsourced=())


class _Address(Origin):
    """Shows as an address, since the number of a disassembled line would mean nothing."""

    def __str__(self) -> str:
        start, _, at = cast(_Disassembly, self.source.lines).places[self.line - 1]
        return f"${start + at:04X}"


class _Disassembly(Sequence[str]):
    """Each line is worked out when it is asked for, as few are."""

    def __init__(self, program: Program) -> None:
        self.cpu = program.instructions
        self.places: list[tuple[int, bytes, int]] = []

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, index: Any) -> Any:
        start, data, at = self.places[index]
        address, code = start + at, data[at : at + 3].ljust(3, b"\0")
        if self.cpu is None:
            return sm83.disassemble(address, code)
        return mos6502.disassemble(self.cpu, address, code) if code[0] in self.cpu.by_code else ""
