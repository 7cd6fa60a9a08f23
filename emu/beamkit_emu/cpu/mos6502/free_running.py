"""Runs instructions whole, for as long as no chip could tell them from their bus cycles.

That holds while no event and no interrupt is due, and each access is to plain memory or a port.
The cycles are then only counted, from the assembler's table. An instruction that is rare, or that
needs more care, is refused before it has changed anything, and `core` runs it cycle by cycle.

A machine takes `NMOS` or `CMOS` into its wiring, with `place_to_read` and `place_to_write`. To
read its zero page or its stack must be no more than to read `memory`.
"""

from typing import Any

from beamkit_asm.isa import mos6502
from beamkit_asm.isa.mos6502 import Mode
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.compiler import hot, jump_table, pin
from beamkit_emu.cpu import trace_pins
from beamkit_emu.cpu.mos6502 import core
from beamkit_emu.cpu.mos6502.bus import STACK_PAGE, decoded
from beamkit_emu.cpu.mos6502.core import NO_OPCODE
from beamkit_emu.cpu.mos6502.decode import (
    MOST_CYCLES,
    NOP,
    Operation,
    Pattern,
    operation_of,
    pattern_of,
)
from beamkit_emu.cpu.mos6502.operations import (
    branch_is_taken,
    change_registers,
    consume,
    modified,
    stored,
)
from beamkit_emu.cpu.mos6502.registers import Computer, flagged

NOWHERE = -1
REFUSED = 0  # as a count of cycles


@pin
def place_to_read(m: Computer, address: int) -> int:
    """In `memory`. Negative for a whole page, if any read in it needs care."""
    return address


@pin
def place_to_write(m: Computer, address: int) -> int:
    """The same. Negative if a write has to do more than change it, or the video must know."""
    return address


@pin
def is_port(m: Computer, address: int) -> bool:
    """A register that acts the same at any clock before the next event, and moves no event."""
    return False


@pin
def read_port(m: Computer, address: int) -> int:
    return 0


@pin
def write_port(m: Computer, address: int, value: int) -> None: ...


@pin
def free_cycles(m: Computer) -> int:
    """The CPU may have fewer than this many before a chip wakes or the run ends."""
    return min(m.next_event, m.limits.deadline) - m.clock


@pin
def spend(m: Computer, cycles: int) -> None:
    m.clock += cycles


# For the tracing and the idling, which see only what goes cycle by cycle.


@pin
def is_same_code(m: Computer, pc: int) -> bool:
    return True


@pin
def wants_instruction(m: Computer, next_pc: int) -> bool:
    return False


@pin
def wants_read(m: Computer, address: int) -> bool:
    return False


@pin
def wants_write(m: Computer, address: int) -> bool:
    return False


@pin
def passes_jump_back(m: Computer) -> bool:
    """If it does, the jump is made."""
    return True


def run(m: Computer) -> int:
    cpu = m.cpu
    if cpu.interrupting or cpu.inputs & ~cpu.interrupt_disable:
        return NO_OPCODE
    pc = last = cpu.pc
    spent, most, wanted = 0, free_cycles(m), NO_OPCODE
    while True:
        place = place_to_read(m, pc)
        if place < 0 or pc & 0xFF >= 0xFE:  # the next two bytes must be in the same page
            break
        if byte_at(m.limits.breakpoints, pc) or not is_same_code(m, pc):
            break
        opcode = byte_at(m.memory, place)
        if spent + byte_at(MOST_CYCLES, decoded(m, opcode)) >= most:
            break
        word = byte_at(m.memory, place + 1) | byte_at(m.memory, place + 2) << 8
        next_pc, cycles = execute(m, opcode, pc, word)
        if cycles == REFUSED:
            break
        last, pc, spent = pc, next_pc, spent + cycles
        if wants_instruction(m, pc):
            wanted = decoded(m, opcode)
            break
    if spent:
        trace_pins.begin_instruction(m, last)
        cpu.pc = pc
        spend(m, spent)
    return wanted


@pin
def execute(m: Computer, opcode: int, pc: int, word: int) -> tuple[int, int]:
    """Gives the next instruction's address, and the cycles that this one took."""
    return _perform_nmos(m, opcode, pc, word)


def execute_cmos(m: Computer, opcode: int, pc: int, word: int) -> tuple[int, int]:
    return _perform_cmos(m, opcode, pc, word)


@hot
def perform(
    m: Computer,
    pc: int,
    word: int,
    pattern: int,
    mode: int,
    operation: int,
    size: int,
    cycles: int,
    page_penalty: int,
) -> tuple[int, int]:
    cpu, after = m.cpu, pc + size & 0xFFFF
    is_sum = operation == Operation.ADC or operation == Operation.SBC
    if cycles == REFUSED or (is_sum and cpu.decimal):
        return pc, REFUSED
    operand = word if size == 3 else word & 0xFF
    if pattern == Pattern.BRANCH:
        return branch(m, operation, after, operand)
    if pattern == Pattern.CONTROL:
        after = control(m, operation, after, operand)
        return after, REFUSED if after == NOWHERE else cycles
    if pattern == Pattern.IMPLIED:
        change_registers(cpu, operation)
    elif pattern == Pattern.ACCUMULATOR:
        cpu.a = modified(cpu, operation, cpu.a)
    elif mode == Mode.IMMEDIATE:
        consume(cpu, operation, operand)
    elif mode == Mode.ABSOLUTE and pattern != Pattern.MODIFY and is_port(m, operand):
        return (after, cycles) if access_port(m, pattern, operation, operand) else (pc, REFUSED)
    else:
        address, crossings = effective_address(m, mode, operand)
        if address == NOWHERE or not access(m, pattern, operation, address):
            return pc, REFUSED
        return after, cycles + page_penalty * crossings
    return after, cycles


@hot
def effective_address(m: Computer, mode: int, operand: int) -> tuple[int, int]:
    """With it, 1 if the index has crossed a page."""
    cpu, base = m.cpu, operand
    if mode == Mode.ZERO_PAGE or mode == Mode.ABSOLUTE:
        return operand, 0
    index = cpu.x if mode == Mode.ZERO_PAGE_X or mode == Mode.ABSOLUTE_X else cpu.y
    if mode == Mode.ZERO_PAGE_X or mode == Mode.ZERO_PAGE_Y:
        return operand + index & 0xFF, 0
    if mode == Mode.INDIRECT_Y or mode == Mode.ZERO_PAGE_INDIRECT:
        second = operand + 1 & 0xFF
        if wants_read(m, operand) or wants_read(m, second):
            return NOWHERE, 0
        base = byte_at(m.memory, operand) | byte_at(m.memory, second) << 8
    if mode == Mode.ZERO_PAGE_INDIRECT:
        return base, 0
    if place_to_read(m, base) < 0:  # a dummy read may go to its page
        return NOWHERE, 0
    return base + index & 0xFFFF, (base & 0xFF) + index >> 8


@hot
def access(m: Computer, pattern: int, operation: int, address: int) -> bool:
    source = 0 if pattern == Pattern.WRITE else place_to_read(m, address)
    if source < 0 or (pattern != Pattern.WRITE and wants_read(m, address)):
        return False
    if pattern == Pattern.READ:
        consume(m.cpu, operation, byte_at(m.memory, source))
        return True
    target = place_to_change(m, address)
    if target < 0 or wants_write(m, address):
        return False
    if pattern == Pattern.WRITE:
        set_byte(m.memory, target, stored(m.cpu, operation))
    else:
        set_byte(m.memory, target, modified(m.cpu, operation, byte_at(m.memory, source)))
    return True


@hot
def access_port(m: Computer, pattern: int, operation: int, address: int) -> bool:
    is_read = pattern == Pattern.READ
    if m.turn.steady_until or (wants_read(m, address) if is_read else wants_write(m, address)):
        return False
    if is_read:
        consume(m.cpu, operation, read_port(m, address))
    else:
        write_port(m, address, stored(m.cpu, operation))
    return True


@hot
def place_to_change(m: Computer, address: int) -> int:
    """The writes of a turn that is being watched for a leap have to be noted."""
    return NOWHERE if m.turn.steady_until else place_to_write(m, address)


@hot
def branch(m: Computer, operation: int, after: int, offset: int) -> tuple[int, int]:
    if not branch_is_taken(m.cpu, operation):
        return after, 2
    target = after + (offset ^ 0x80) - 0x80 & 0xFFFF
    if target < after and not passes_jump_back(m):
        return after, REFUSED
    return target, 3 if target >> 8 == after >> 8 else 4


@hot
def control(m: Computer, operation: int, after: int, operand: int) -> int:
    """Gives the next instruction's address. The stack may not wrap."""
    cpu = m.cpu
    top = STACK_PAGE | cpu.s & 0xFF
    if operation == Operation.JMP:
        return operand if operand >= after or passes_jump_back(m) else NOWHERE
    if operation == Operation.JSR:
        last = after - 1 & 0xFFFF  # which is fetched after the pushes, and they might change it
        high, low = place_to_change(m, top), place_to_change(m, top - 1)
        if cpu.s < 2 or high < 0 or low < 0 or last >> 8 == top >> 8:
            return NOWHERE
        set_byte(m.memory, high, last >> 8)
        set_byte(m.memory, low, last & 0xFF)
        cpu.s -= 2
        return operand
    if operation == Operation.RTS:
        last = byte_at(m.memory, top + 1) | byte_at(m.memory, top + 2) << 8
        if cpu.s > 0xFD or place_to_read(m, last) < 0:
            return NOWHERE
        cpu.s += 2
        return last + 1 & 0xFFFF
    is_push = operation == Operation.PHA or operation == Operation.PHX or operation == Operation.PHY
    return after if (push(m, operation, top) if is_push else pull(m, operation, top)) else NOWHERE


@hot
def push(m: Computer, operation: int, top: int) -> bool:
    cpu, place = m.cpu, place_to_change(m, top)
    if cpu.s == 0 or place < 0:
        return False
    index = cpu.x if operation == Operation.PHX else cpu.y
    set_byte(m.memory, place, cpu.a if operation == Operation.PHA else index)
    cpu.s -= 1
    return True


@hot
def pull(m: Computer, operation: int, top: int) -> bool:
    cpu = m.cpu
    if cpu.s == 0xFF:
        return False
    cpu.s += 1
    value = flagged(cpu, byte_at(m.memory, top + 1))
    if operation == Operation.PLA:
        cpu.a = value
    elif operation == Operation.PLX:
        cpu.x = value
    else:
        cpu.y = value
    return True


# CLI is left out, since an interrupt may be waiting for it.
COMMON = """ADC AND ASL BCC BCS BEQ BIT BMI BNE BPL BRA BVC BVS CLC CLD CLV CMP CPX CPY DEC DEX DEY
EOR INC INX INY JMP JSR LAX LDA LDX LDY LSR NOP ORA PHA PHX PHY PLA PLX PLY ROL ROR RTS SAX SBC SEC
SEI STA STX STY STZ TAX TAY TSX TXA TXS TYA""".split()
_RARE_MODES = Mode.INDIRECT_X, Mode.INDIRECT, Mode.ABSOLUTE_INDIRECT_X


def _case(opcode: mos6502.Opcode) -> tuple[int, ...]:
    operation, mode = operation_of(opcode), opcode.mode
    is_odd = (opcode.mnemonic == "NOP" and opcode.code != NOP) or (
        operation == Operation.BIT and mode == Mode.IMMEDIATE
    )
    if is_odd or opcode.mnemonic not in COMMON or mode in _RARE_MODES:
        return (REFUSED,) * 6
    return pattern_of(opcode), mode, operation, opcode.size, opcode.cycles, opcode.page_penalty


def cases(instructions: mos6502.InstructionSet) -> list[tuple[int, ...]]:
    return [_case(instructions.by_code[code]) for code in range(256)]


_perform_nmos = jump_table(perform, cases(mos6502.NMOS))
_perform_cmos = jump_table(perform, cases(mos6502.WDC_WHOLE))
NMOS: dict[Any, Any] = {core.run_freely: run}
CMOS = NMOS | {execute: execute_cmos}
