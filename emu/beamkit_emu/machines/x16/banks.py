"""The X16's banks of RAM at $A000 and of ROM at $C000, which addresses 0 and 1 select."""

from beamkit_asm.location import NO_BANK
from beamkit_emu.arrays import byte_at
from beamkit_emu.banking import BANKED_MARKS
from beamkit_emu.compiler import hot
from beamkit_emu.machines.x16.board import (
    AUDIO_BANK,
    AUDIO_SIZE,
    BANK_SIZE,
    BANKED_RAM,
    BASIC_BANK,
    CHARACTER_BANK,
    CHARACTERS_SIZE,
    KERNAL_BANK,
    RAM_BANK,
    ROM,
    ROM_BANK,
    ROM_BANK_SIZE,
    ROM_BANKS,
    STP,
    VECTORS,
    Board,
)


@hot
def is_bank_fitted(m: Board) -> bool:
    return byte_at(m.memory, RAM_BANK) < m.ram_banks


@hot
def banked_offset(m: Board, address: int) -> int:
    return byte_at(m.memory, RAM_BANK) * BANK_SIZE + address - BANKED_RAM


@hot
def bank_at(m: Board, address: int) -> int:
    return byte_at(m.memory, RAM_BANK) if BANKED_RAM <= address < ROM else NO_BANK


def mark_index(m: Board, address: int) -> int:
    is_banked = BANKED_RAM <= address < ROM and is_bank_fitted(m)
    return BANKED_MARKS + banked_offset(m, address) if is_banked else address


@hot
def has_rom(m: Board, address: int) -> bool:
    """Whether the built-in system has a ROM at an address, in the bank that is selected."""
    bank = byte_at(m.memory, ROM_BANK)
    return bank == KERNAL_BANK or bank == BASIC_BANK or bank == AUDIO_BANK or address >= VECTORS


@hot
def is_in_characters(m: Board, address: int) -> bool:
    return byte_at(m.memory, ROM_BANK) == CHARACTER_BANK and ROM <= address < ROM + CHARACTERS_SIZE


@hot
def is_in_audio_rom(m: Board, address: int) -> bool:
    return byte_at(m.memory, ROM_BANK) == AUDIO_BANK and ROM <= address < ROM + AUDIO_SIZE


@hot
def peek_own_rom(m: Board, address: int) -> int:
    """Read the user's ROM.

    A vector comes from bank 0, and the banks above 31 are for a cartridge.
    """
    bank = KERNAL_BANK if address >= VECTORS else byte_at(m.memory, ROM_BANK)
    return (
        byte_at(m.own_rom, bank * ROM_BANK_SIZE + address - ROM)
        if bank < ROM_BANKS
        else address >> 8
    )


@hot
def peek_banks(m: Board, address: int) -> int:
    """Read banked RAM or ROM.

    ROM that the built-in system lacks reads as STP, which stops the run.
    """
    if address < ROM:  # with no chip to answer, the bus keeps the operand's high byte
        return byte_at(m.banked, banked_offset(m, address)) if is_bank_fitted(m) else address >> 8
    if m.has_own_rom:
        return peek_own_rom(m, address)
    if is_in_characters(m, address):
        return byte_at(m.characters, address - ROM)
    if is_in_audio_rom(m, address):
        return byte_at(m.audio_rom, address - ROM)
    return byte_at(m.memory, address) if has_rom(m, address) else STP
