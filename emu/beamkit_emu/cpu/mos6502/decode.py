"""Tables that take an opcode apart, derived from the assembler's."""

from collections.abc import Callable
from enum import IntEnum

import numpy as np

from beamkit_asm.isa.mos6502 import C12_WHOLE, NMOS, WDC_WHOLE, Mode, Opcode
from beamkit_emu.state import Bytes

NOP = 0xEA  # the documented NOP's opcode


class Operation(IntEnum):
    # Read an operand.
    LDA, LDX, LDY, ADC, SBC, AND, ORA, EOR, CMP, CPX, CPY, BIT = range(12)
    LAX, LAS, ANC, ALR, ARR, ANE, LXA, SBX, NOP = range(12, 21)
    # Write one.
    STA, STX, STY, STZ, SAX, SHA, SHX, SHY, TAS = range(21, 30)
    # Read one, change it and write it back. A bit's number is added to RMB and SMB.
    ASL, LSR, ROL, ROR, INC, DEC, SLO, RLA, SRE, RRA, DCP, ISC, TRB, TSB = range(30, 44)
    RMB, SMB = 48, 56
    # Touch only registers.
    TAX, TXA, TAY, TYA, TSX, TXS, INX, INY, DEX, DEY = range(64, 74)
    CLC, SEC, CLI, SEI, CLV, CLD, SED = range(74, 81)
    # Branch.
    BPL, BMI, BVC, BVS, BCC, BCS, BNE, BEQ, BRA = range(81, 90)
    # Follow a sequence of their own. A bit's number is added to BBR and BBS.
    JMP, JSR, RTS, RTI, BRK, PHA, PHP, PLA, PLP, JAM = range(90, 100)
    PHX, PHY, PLX, PLY, WAI, STP, SHORT_NOP, LONG_NOP = range(100, 108)
    BBR, BBS = 112, 120


class Pattern(IntEnum):
    """The shape of an instruction's bus cycles."""

    READ, WRITE, UNSTABLE_WRITE, MODIFY, ACCUMULATOR, IMPLIED, BRANCH, CONTROL = range(8)


def operation_of(opcode: Opcode) -> int:
    if opcode.mnemonic == "NOP" and opcode.cycles in (1, 8):
        return Operation.SHORT_NOP if opcode.cycles == 1 else Operation.LONG_NOP
    return Operation[opcode.mnemonic[:3]] + int(opcode.mnemonic[3:] or 0)


def pattern_of(opcode: Opcode) -> Pattern:
    operation = operation_of(opcode)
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
    """The NMOS part's 256 opcodes, then the 65C02's, and then the 65C12's."""
    opcodes = [each.by_code[code] for each in (NMOS, WDC_WHOLE, C12_WHOLE) for code in range(256)]
    return np.array(list(map(column, opcodes)), np.uint8)


OPERATIONS = _table(operation_of)
PATTERNS = _table(pattern_of)
MODES = _table(lambda opcode: opcode.mode)
MOST_CYCLES = _table(lambda opcode: opcode.cycle_range(0x100, 0xFF)[1])
FLOWS = _table(lambda opcode: opcode.flow)
STORE_SIZES = _table(lambda opcode: opcode.size * (opcode.mnemonic in ("STA", "STX", "STY", "PHA")))
