"""What `beamkit_emu.idling` needs to know of an SM83, such as which of its loops only count.

Those are any NOPs or `JR +0`, then `DEC r` or `DEC rr : LD A, r : OR r`, and a jump unless zero.
"""

from typing import Any

from beamkit_asm.location import ADDRESS_BITS
from beamkit_emu import idling
from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.sm83 import arithmetic, bus
from beamkit_emu.cpu.sm83.registers import AT_HL, SP, A, Computer, packed_registers, pair, set_pair

NOP, DEC_BYTE, DEC_PAIR, JR, JR_NZ, LD_A, OR, JP_NZ = bytes.fromhex("00 05 0B 18 20 78 B0 C2")
DISTURBS_OAM = 0xFE00  # a pair is on the address bus as it is stepped


def registers(m: Computer) -> tuple[int, int]:
    return packed_registers(m), m.cpu.sp


def interrupt_state(m: Computer) -> int:
    return m.cpu.ime | m.cpu.enabling << 1 | m.requests << 2


@hot
def byte_of_code(m: Computer, address: int) -> int:
    return bus.plain_byte(m, address & ADDRESS_BITS)


@cold
def counter_of_loop(m: Computer) -> int:
    """The opcode that decrements it, or 0."""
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


def turns_to_count(m: Computer) -> int:
    opcode = counter_of_loop(m)
    if opcode & 7 == DEC_BYTE:
        return item_at(m.cpu.registers, opcode >> 3) - 1
    count = pair(m.cpu, opcode >> 4) if opcode else 0
    return count - 1 if 0 < count < DISTURBS_OAM else 0


def count_turns(m: Computer, turns: int) -> None:
    cpu, opcode = m.cpu, counter_of_loop(m)
    if opcode & 7 == DEC_BYTE:
        before_last = item_at(cpu.registers, opcode >> 3) - turns + 1
        set_item(cpu.registers, opcode >> 3, arithmetic.stepped(cpu, before_last, -1))
    else:
        count = pair(cpu, opcode >> 4) - turns
        set_pair(cpu, opcode >> 4, count)
        cpu.registers[A] = count >> 8 | count & 0xFF


IDLING: dict[Any, Any] = {
    bus.jump_back: idling.jump_back,
    idling.registers: registers,
    idling.interrupt_state: interrupt_state,
    idling.turns_to_count: turns_to_count,
    idling.count_turns: count_turns,
}
