"""What `beamkit_emu.loop_skipping` needs to know of an SM83.

A delay loop is any NOPs or `JR +0`, then `DEC r` or `DEC rr : LD A, r : OR r`, and then a jump
unless zero. Only its counter, A and the flags change, so the end of any number of iterations can be
worked out.
"""

from typing import Any

from beamkit_asm.location import ADDRESS_BITS
from beamkit_emu import loop_skipping
from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.sm83 import arithmetic, bus
from beamkit_emu.cpu.sm83.registers import AT_HL, SP, A, Computer, packed_registers, pair, set_pair

NOP, DEC_BYTE, DEC_PAIR, JR, JR_NZ, LD_A, OR, JP_NZ = bytes.fromhex("00 05 0B 18 20 78 B0 C2")
DISTURBS_OAM = 0xFE00  # from here up, a pair that is stepped can corrupt OAM


def registers(m: Computer) -> tuple[int, int]:
    return packed_registers(m), m.cpu.sp


def interrupt_state(m: Computer) -> int:
    return m.cpu.ime | m.cpu.enabling << 1 | m.requests << 2


@hot
def byte_of_code(m: Computer, address: int) -> int:
    return bus.plain_byte(m, address & ADDRESS_BITS)


@cold
def counter_of_loop(m: Computer) -> int:
    """The opcode that decrements a delay loop's counter, or 0 if this is not such a loop."""
    at, end = m.cpu.pc, m.instruction & ADDRESS_BITS
    if byte_of_code(m, end) != JR_NZ and byte_of_code(m, end) != JP_NZ:
        return 0
    while at < end and (byte_of_code(m, at) == NOP or word_of_code(m, at) == JR):
        at += 1 if byte_of_code(m, at) == NOP else 2
    opcode = byte_of_code(m, at)
    if opcode & ~0x38 == DEC_BYTE and opcode >> 3 != AT_HL:
        return opcode if at + 1 == end else 0
    if opcode & ~0x30 != DEC_PAIR or opcode >> 4 == SP or at + 3 != end:
        return 0
    high = 2 * (opcode >> 4)
    tests_both = word_of_code(m, at + 1) & ~0x0101 == LD_A + high | OR + high << 8
    return opcode if tests_both and (byte_of_code(m, at + 1) ^ byte_of_code(m, at + 2)) & 1 else 0


@hot
def word_of_code(m: Computer, address: int) -> int:
    return byte_of_code(m, address) | byte_of_code(m, address + 1) << 8


def counted_jumps_left(m: Computer) -> int:
    opcode = counter_of_loop(m)
    if opcode & 7 == DEC_BYTE:
        return item_at(m.cpu.registers, opcode >> 3) - 1
    count = pair(m.cpu, opcode >> 4) if opcode else 0
    return count - 1 if 0 < count < DISTURBS_OAM else 0


def advance_counter(m: Computer, jumps: int) -> None:
    cpu, opcode = m.cpu, counter_of_loop(m)
    if opcode & 7 == DEC_BYTE:
        before_last = item_at(cpu.registers, opcode >> 3) - jumps + 1
        set_item(cpu.registers, opcode >> 3, arithmetic.stepped(cpu, before_last, -1))
    else:
        count = pair(cpu, opcode >> 4) - jumps
        set_pair(cpu, opcode >> 4, count)
        cpu.registers[A] = count >> 8 | count & 0xFF


LOOP_SKIPPING: dict[Any, Any] = {
    bus.jump_back: loop_skipping.jump_back,
    loop_skipping.registers: registers,
    loop_skipping.interrupt_state: interrupt_state,
    loop_skipping.counted_jumps_left: counted_jumps_left,
    loop_skipping.advance_counter: advance_counter,
}
