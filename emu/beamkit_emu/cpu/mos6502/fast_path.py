"""Runs instructions without their separate bus cycles, and only adds up their time.

This is exact as long as nothing could see the cycles: no chip is due to wake, no interrupt is
pending, and every access, dummy reads included, is to plain memory or to a port (see `is_port`).
Any other instruction is refused before it has changed anything, and `core` runs it cycle by cycle.
So are the rare ones, which keeps the compiled code small.

A machine takes `NMOS` or `CMOS` into its wiring, with `read_index` and `write_index`. Its zero page
and stack must be plain RAM at the start of `memory`.
"""

from typing import Any

from beamkit_asm.isa import mos6502
from beamkit_asm.isa.mos6502 import Mode
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.compiler import hot, jump_table, pin
from beamkit_emu.cpu import trace_pins
from beamkit_emu.cpu.mos6502 import core
from beamkit_emu.cpu.mos6502.bus import STACK_PAGE, table_index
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

NOWHERE = -1  # as an index or an address
REFUSED = 0  # as a count of cycles


@pin
def read_index(m: Computer, address: int) -> int:
    """An address's index in `memory`.

    Negative throughout any page in which a read has an effect.
    """
    return address


@pin
def write_index(m: Computer, address: int) -> int:
    """An address's index in `memory`. Negative if a write has an effect, or must wake the video."""
    return address


@pin
def is_port(m: Computer, address: int) -> bool:
    """Whether this is a register that acts the same at any clock, and moves no chip's event."""
    return False


@pin
def read_port(m: Computer, address: int) -> int:
    return 0


@pin
def write_port(m: Computer, address: int, value: int) -> None: ...


@pin
def cycle_budget(m: Computer) -> int:
    """The CPU must take fewer than this many cycles, or a chip would wake or the run end."""
    return min(m.next_event, m.limits.deadline) - m.clock


@pin
def add_cycles(m: Computer, cycles: int) -> None:
    m.clock += cycles


# The tracing and the loop skipping see only what `core` runs. These pins send them what they need.


@pin
def is_same_code(m: Computer, pc: int) -> bool:
    """Whether this byte has the last instruction's mark, so that the trail need not be told."""
    return True


@pin
def must_log_instruction(m: Computer, next_pc: int) -> bool:
    return False


@pin
def must_check_read(m: Computer, address: int) -> bool:
    return False


@pin
def must_check_write(m: Computer, address: int) -> bool:
    return False


@pin
def may_jump_back(m: Computer) -> bool:
    """False if a backward jump must go through `core`, for loop skipping to watch.

    The jump must be made if this gives True, since it has been counted.
    """
    return True


def run(m: Computer) -> int:
    """Run until an instruction is refused. Gives the last one's opcode if it must be logged."""
    cpu = m.cpu
    if cpu.interrupting or cpu.inputs & ~cpu.interrupt_disable:
        return NO_OPCODE
    pc = last = cpu.pc
    spent, most, to_log = 0, cycle_budget(m), NO_OPCODE
    while True:
        at = read_index(m, pc)
        if at < 0 or pc & 0xFF >= 0xFE:  # the next two bytes must be in the same page
            break
        if byte_at(m.limits.breakpoints, pc) or not is_same_code(m, pc):
            break
        opcode = byte_at(m.memory, at)
        if spent + byte_at(MOST_CYCLES, table_index(m, opcode)) >= most:
            break
        word = byte_at(m.memory, at + 1) | byte_at(m.memory, at + 2) << 8
        next_pc, cycles = execute(m, opcode, pc, word)
        if cycles == REFUSED:
            break
        last, pc, spent = pc, next_pc, spent + cycles
        if must_log_instruction(m, pc):
            to_log = table_index(m, opcode)
            break
    if spent:
        trace_pins.begin_instruction(m, last)
        cpu.pc = pc
        add_cycles(m, spent)
    return to_log


@pin
def execute(m: Computer, opcode: int, pc: int, word: int) -> tuple[int, int]:
    """Give the next instruction's address and this one's cycles.

    `word` is the two operand bytes.
    """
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
    """One case of the jump table, in which the arguments from `pattern` on are constants."""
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
    """Give the address, and 1 if the index has crossed a page."""
    cpu, base = m.cpu, operand
    if mode == Mode.ZERO_PAGE or mode == Mode.ABSOLUTE:
        return operand, 0
    index = cpu.x if mode == Mode.ZERO_PAGE_X or mode == Mode.ABSOLUTE_X else cpu.y
    if mode == Mode.ZERO_PAGE_X or mode == Mode.ZERO_PAGE_Y:
        return operand + index & 0xFF, 0
    if mode == Mode.INDIRECT_Y or mode == Mode.ZERO_PAGE_INDIRECT:
        second = operand + 1 & 0xFF
        if must_check_read(m, operand) or must_check_read(m, second):
            return NOWHERE, 0
        base = byte_at(m.memory, operand) | byte_at(m.memory, second) << 8
    if mode == Mode.ZERO_PAGE_INDIRECT:
        return base, 0
    if read_index(m, base) < 0:  # a dummy read may go to its page
        return NOWHERE, 0
    return base + index & 0xFFFF, (base & 0xFF) + index >> 8


@hot
def access(m: Computer, pattern: int, operation: int, address: int) -> bool:
    """Read, write or modify a byte of memory. False, with nothing changed, if that is refused."""
    source = 0 if pattern == Pattern.WRITE else read_index(m, address)
    if source < 0 or (pattern != Pattern.WRITE and must_check_read(m, address)):
        return False
    if pattern == Pattern.READ:
        consume(m.cpu, operation, byte_at(m.memory, source))
        return True
    target = unwatched_write_index(m, address)
    if target < 0 or must_check_write(m, address):
        return False
    if pattern == Pattern.WRITE:
        set_byte(m.memory, target, stored(m.cpu, operation))
    else:
        set_byte(m.memory, target, modified(m.cpu, operation, byte_at(m.memory, source)))
    return True


@hot
def access_port(m: Computer, pattern: int, operation: int, address: int) -> bool:
    is_read = pattern == Pattern.READ
    if m.iteration.steady_until or (
        must_check_read(m, address) if is_read else must_check_write(m, address)
    ):
        return False
    if is_read:
        consume(m.cpu, operation, read_port(m, address))
    else:
        write_port(m, address, stored(m.cpu, operation))
    return True


@hot
def unwatched_write_index(m: Computer, address: int) -> int:
    """As `write_index`, but negative while loop skipping must see every write."""
    return NOWHERE if m.iteration.steady_until else write_index(m, address)


@hot
def branch(m: Computer, operation: int, after: int, offset: int) -> tuple[int, int]:
    if not branch_is_taken(m.cpu, operation):
        return after, 2
    target = after + (offset ^ 0x80) - 0x80 & 0xFFFF
    if target < after and not may_jump_back(m):
        return after, REFUSED
    return target, 3 if target >> 8 == after >> 8 else 4


@hot
def control(m: Computer, operation: int, after: int, operand: int) -> int:
    """Give the next instruction's address, or `NOWHERE`. A stack that would wrap is refused."""
    cpu = m.cpu
    top = STACK_PAGE | cpu.s & 0xFF
    if operation == Operation.JMP:
        return operand if operand >= after or may_jump_back(m) else NOWHERE
    if operation == Operation.JSR:
        last = after - 1 & 0xFFFF  # the CPU fetches this byte after the pushes, which may change it
        high, low = unwatched_write_index(m, top), unwatched_write_index(m, top - 1)
        if cpu.s < 2 or high < 0 or low < 0 or last >> 8 == top >> 8:
            return NOWHERE
        set_byte(m.memory, high, last >> 8)
        set_byte(m.memory, low, last & 0xFF)
        cpu.s -= 2
        return operand
    if operation == Operation.RTS:
        last = byte_at(m.memory, top + 1) | byte_at(m.memory, top + 2) << 8
        if cpu.s > 0xFD or read_index(m, last) < 0:
            return NOWHERE
        cpu.s += 2
        return last + 1 & 0xFFFF
    is_push = operation == Operation.PHA or operation == Operation.PHX or operation == Operation.PHY
    return after if (push(m, operation, top) if is_push else pull(m, operation, top)) else NOWHERE


@hot
def push(m: Computer, operation: int, top: int) -> bool:
    cpu, at = m.cpu, unwatched_write_index(m, top)
    if cpu.s == 0 or at < 0:
        return False
    index = cpu.x if operation == Operation.PHX else cpu.y
    set_byte(m.memory, at, cpu.a if operation == Operation.PHA else index)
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


# CLI and PLP are left out, since an interrupt may be waiting for either.
FAST_MNEMONICS = """
    ADC AND ASL BCC BCS BEQ BIT BMI BNE BPL BRA BVC BVS CLC CLD CLV CMP CPX CPY DEC DEX DEY EOR INC
    INX INY JMP JSR LAX LDA LDX LDY LSR NOP ORA PHA PHX PHY PLA PLX PLY ROL ROR RTS SAX SBC SEC SEI
    STA STX STY STZ TAX TAY TSX TXA TXS TYA
""".split()
_RARE_MODES = Mode.INDIRECT_X, Mode.INDIRECT, Mode.ABSOLUTE_INDIRECT_X


def _case(opcode: mos6502.Opcode) -> tuple[int, ...]:
    operation, mode = operation_of(opcode), opcode.mode
    is_unusual = (opcode.mnemonic == "NOP" and opcode.code != NOP) or (
        operation == Operation.BIT and mode == Mode.IMMEDIATE
    )
    if is_unusual or opcode.mnemonic not in FAST_MNEMONICS or mode in _RARE_MODES:
        return (REFUSED,) * 6
    return pattern_of(opcode), mode, operation, opcode.size, opcode.cycles, opcode.page_penalty


def cases(instructions: mos6502.InstructionSet) -> list[tuple[int, ...]]:
    """For each opcode, the constant arguments of `perform`."""
    return [_case(instructions.by_code[code]) for code in range(256)]


_perform_nmos = jump_table(perform, cases(mos6502.NMOS))
_perform_cmos = jump_table(perform, cases(mos6502.WDC_WHOLE))
NMOS: dict[Any, Any] = {core.run_fast_path: run}
CMOS = NMOS | {execute: execute_cmos}
