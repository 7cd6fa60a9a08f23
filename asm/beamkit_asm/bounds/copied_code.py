"""Finds the routine that a Game Boy program copies to high RAM, where it must be to start a DMA."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from beamkit_asm.isa import sm83
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import NO_BANK, Location
from beamkit_asm.piece import Piece
from beamkit_asm.program import Program

HIGH_RAM = range(0xFF80, 0xFFFF)
NEARBY = 3  # instructions, between the loads of a copy's source and of its destination
LOAD_C, LOAD_BC, LOAD_DE, LOAD_HL = 0x0E, 0x01, 0x11, 0x21


def with_copies(program: Program) -> Program:
    """Adds a copy of that routine's pieces, at the address in high RAM that is called."""
    if program.instructions or not program.memory_map.cartridge:
        return program
    code = [piece for piece in program.pieces if piece.opcode and len(piece.data) > 1]
    called = {
        _word(each)
        for each in code
        if isinstance(each.opcode, sm83.Opcode) and each.opcode.flow is not Flow.NEXT
    }
    copies: list[Piece] = []
    for address in sorted(called.intersection(HIGH_RAM)):
        if not program.indexes_at(Location(address)):
            routines = {tuple(each) for each in _copied_to(address, code, program)}
            copies += _moved(program, routines.pop(), address) if len(routines) == 1 else []
    return replace(program, pieces=[*program.pieces, *copies]) if copies else program


def _word(piece: Piece) -> int:
    return int.from_bytes(piece.data[1:], "little")


def _copied_to(address: int, code: Sequence[Piece], program: Program) -> Iterator[list[int]]:
    """Each routine whose address is loaded into a register pair near a load of `address`."""
    for index, piece in enumerate(code):
        is_low_byte = piece.data[0] in (LOAD_C, LOAD_BC) and piece.data[1] == address & 0xFF
        if is_low_byte or (piece.data[0] in (LOAD_DE, LOAD_HL) and _word(piece) == address):
            for other in code[max(0, index - NEARBY) : index + NEARBY + 1]:
                is_near = abs(other.address - piece.address) <= 3 * NEARBY
                if is_near and other.data[0] in (LOAD_BC, LOAD_DE, LOAD_HL):
                    yield from _routine_at(_word(other), other.bank, program)


def _starts(address: int, bank: int, program: Program) -> list[int]:
    """Code in switched ROM copies from its own bank, and any other code may from any."""
    banks = [bank] if address in program.memory_map.switched else [NO_BANK]
    if address in program.memory_map.switched and bank == NO_BANK:
        banks = sorted({run.bank for run in program.overlays.runs})
    return [first for each in banks for first in program.indexes_at(Location(address, each))[:1]]


def _routine_at(address: int, bank: int, program: Program) -> Iterator[list[int]]:
    """The indexes of its pieces, if it is all instructions as far as a return."""
    for first in _starts(address, bank, program):
        for last, piece in enumerate(program.pieces[first : first + len(HIGH_RAM)], first):
            opcode = piece.opcode
            if piece.data and not isinstance(opcode, sm83.Opcode):
                break
            if isinstance(opcode, sm83.Opcode) and opcode.form in ("ret", "reti"):
                if program.pieces[first].address == address:
                    yield list(range(first, last + 1))
                break


def _moved(program: Program, indexes: Sequence[int], address: int) -> list[Piece]:
    pieces = [program.pieces[index] for index in indexes]
    shift = address - pieces[0].address
    return [
        each._replace(address=each.address + shift, bank=NO_BANK) for each in pieces if each.data
    ]
