"""From an image's bytes back to the instructions that a line of source made."""

import re

from beamkit_asm.isa import mos6502, sm83
from beamkit_asm.isa.mos6502 import InstructionSet
from beamkit_asm.piece import Piece

_FIRST_WORD = re.compile(r"\s*(?:[\w@.?]*:(?![:=+-])\s*)*([^\s;]*)")


def first_word(line: str) -> str:
    """A line's mnemonic or directive, after any labels that end in a colon."""
    match = _FIRST_WORD.match(line)
    return match[1] if match else ""


def opcode_of(code: bytes, cpu: InstructionSet | None) -> mos6502.Opcode | sm83.Opcode | None:
    """The opcode that `code` starts with. A `cpu` of None is the SM83."""
    if cpu:
        return cpu.by_code.get(code[0])
    return sm83.BY_CODE.get(int.from_bytes(code[:2]) if code[0] == sm83.PREFIX else code[0])


def pieces_of(whole: Piece, cpu: InstructionSet | None) -> list[Piece]:
    """A piece for each instruction, or none if the bytes are not whole instructions."""
    address, data, origin, _, _, bank = whole
    pieces, at = [], 0
    while at < len(data):
        opcode = opcode_of(data[at : at + 2], cpu)
        if opcode is None or at + opcode.size > len(data):
            return []
        code = data[at : at + opcode.size]
        operand = int.from_bytes(code[1:], "little")
        if isinstance(opcode, mos6502.Opcode) and opcode.mode in mos6502.BRANCH_MODES:
            operand = (address + at + opcode.size + int.from_bytes(code[-1:], signed=True)) & 0xFFFF
        pieces.append(Piece(address + at, code, origin, opcode, operand, bank))
        at += opcode.size
    return pieces
