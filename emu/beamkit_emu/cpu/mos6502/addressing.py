"""Addressing modes: the bus cycles that lead up to an instruction's access to its operand."""

from beamkit_asm.isa.mos6502 import Mode
from beamkit_emu.compiler import hot
from beamkit_emu.cpu import trace_pins
from beamkit_emu.cpu.mos6502.bus import fetch, fetch_word, is_65c12, is_cmos, read
from beamkit_emu.cpu.mos6502.registers import Computer


@hot
def effective_address(m: Computer, mode: int, writing: bool) -> int:
    cpu = m.cpu
    if mode == Mode.IMMEDIATE:
        address = cpu.pc
        cpu.pc = (address + 1) & 0xFFFF
        return address
    if mode == Mode.ZERO_PAGE:
        return fetch(m)
    if mode == Mode.ABSOLUTE:
        return fetch_word(m)
    if mode == Mode.ZERO_PAGE_X:
        return zero_page_indexed(m, cpu.x)
    if mode == Mode.ZERO_PAGE_Y:
        return zero_page_indexed(m, cpu.y)
    if mode == Mode.ABSOLUTE_X:
        return indexed(m, fetch_word(m), cpu.x, writing)
    if mode == Mode.ABSOLUTE_Y:
        return indexed(m, fetch_word(m), cpu.y, writing)
    if mode == Mode.INDIRECT_Y:
        if is_65c12(m):
            return indirect_indexed_65c12(m, writing)
        return indexed(m, pointer_at(m, fetch(m)), cpu.y, writing)
    if is_cmos(m) and mode == Mode.ZERO_PAGE_INDIRECT:
        return pointer_at(m, fetch(m))
    return pointer_at(m, zero_page_indexed(m, cpu.x))


@hot
def zero_page_indexed(m: Computer, index: int) -> int:
    base = fetch(m)
    read(m, base)  # while the index is added
    return (base + index) & 0xFF


@hot
def pointer_at(m: Computer, address: int) -> int:
    trace_pins.read_data(m, address)
    trace_pins.read_data(m, (address + 1) & 0xFF)
    low = read(m, address)
    return low | read(m, (address + 1) & 0xFF) << 8


@hot
def indirect_indexed_65c12(m: Computer, writing: bool) -> int:
    """The dead cycle reads the pointer's high byte again."""
    pointer = fetch(m)
    base = pointer_at(m, pointer)
    address = (base + m.cpu.y) & 0xFFFF
    if writing or address >> 8 != base >> 8:
        read(m, (pointer + 1) & 0xFF)
    return address


@hot
def indexed(m: Computer, base: int, index: int, writing: bool) -> int:
    """Add an index. The CPU reads once before the carry reaches the address's high byte.

    If there was no carry, a load uses that read and saves a cycle.
    """
    address = (base + index) & 0xFFFF
    guess = base & 0xFF00 | address & 0xFF
    if writing or guess != address:
        # The 65C02 reads the instruction's last byte again, so that it disturbs no chip. The
        # 65C12 does so only if the guess is wrong.
        reads_guess = not is_cmos(m) or (is_65c12(m) and guess == address)
        read(m, guess if reads_guess else (m.cpu.pc - 1) & 0xFFFF)
    return address
