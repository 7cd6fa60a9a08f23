"""Tables that take an opcode apart, derived from the assembler's."""

from collections.abc import Callable
from enum import IntEnum

import numpy as np

from asm.isa.mos6502 import NMOS, Mode, Opcode
from emu.state import Bytes


class Operation(IntEnum):
    # Read an operand.
    LDA, LDX, LDY, ADC, SBC, AND, ORA, EOR, CMP, CPX, CPY, BIT = range(12)
    LAX, LAS, ANC, ALR, ARR, ANE, LXA, SBX, NOP = range(12, 21)
    # Write one.
    STA, STX, STY, SAX, SHA, SHX, SHY, TAS = range(21, 29)
    # Read one, change it and write it back.
    ASL, LSR, ROL, ROR, INC, DEC, SLO, RLA, SRE, RRA, DCP, ISC = range(29, 41)
    # Touch only registers.
    TAX, TXA, TAY, TYA, TSX, TXS, INX, INY, DEX, DEY = range(41, 51)
    CLC, SEC, CLI, SEI, CLV, CLD, SED = range(51, 58)
    # Branch.
    BPL, BMI, BVC, BVS, BCC, BCS, BNE, BEQ = range(58, 66)
    # Follow a sequence of their own.
    JMP, JSR, RTS, RTI, BRK, PHA, PHP, PLA, PLP, JAM = range(66, 76)


class Pattern(IntEnum):
    """The shape of an instruction's bus cycles."""

    READ, WRITE, UNSTABLE_WRITE, MODIFY, ACCUMULATOR, IMPLIED, BRANCH, CONTROL = range(8)


def _pattern(opcode: Opcode) -> Pattern:
    operation = Operation[opcode.mnemonic]
    if operation >= Operation.JMP:
        return Pattern.CONTROL
    if opcode.mode is Mode.RELATIVE:
        return Pattern.BRANCH
    if opcode.mode is Mode.IMPLIED:
        return Pattern.IMPLIED
    if opcode.mode is Mode.ACCUMULATOR:
        return Pattern.ACCUMULATOR
    if operation >= Operation.ASL:
        return Pattern.MODIFY
    if operation >= Operation.SHA:
        return Pattern.UNSTABLE_WRITE
    return Pattern.WRITE if operation >= Operation.STA else Pattern.READ


def _table(column: Callable[[Opcode], int]) -> Bytes:
    return np.array([column(NMOS.by_code[code]) for code in range(256)], np.uint8)


OPERATIONS = _table(lambda opcode: Operation[opcode.mnemonic])
PATTERNS = _table(_pattern)
MODES = _table(lambda opcode: opcode.mode)
FLOWS = _table(lambda opcode: opcode.flow)
