"""Notes each access to a part of the X16 that is not emulated, so that the run can name it."""

from beamkit_emu.arrays import byte_at
from beamkit_emu.chips import via6522
from beamkit_emu.chips.vera import registers as vera
from beamkit_emu.chips.vera.state import OUTPUT_MODE
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.x16 import banks
from beamkit_emu.machines.x16.board import (
    BANKED_RAM,
    BIT,
    EXPANSION,
    FM_SOUND,
    FOR_PROGRAMS,
    KERNAL_BANK,
    RAM_BANK,
    ROM,
    ROM_BANK,
    RTI,
    RTS,
    VECTORS,
    VERA,
    VERSION,
    VIAS,
    Board,
    Unemulated,
)
from beamkit_emu.system import note_unemulated


@hot
def is_ordinary_bank(m: Board, address: int) -> bool:
    """Whether `note_access` is sure to find nothing, so that the bus need not call it."""
    is_known = m.has_own_rom or m.instruction & 0xFFFF >= ROM
    if address >= ROM:
        return m.has_own_rom or (is_known and banks.has_rom(m, address))
    is_free = is_known or byte_at(m.memory, RAM_BANK) != 0
    return address >= BANKED_RAM and is_free and banks.is_bank_fitted(m)


@hot
def note_access(m: Board, address: int, value: int, writing: bool) -> None:
    if m.has_own_rom and address >= BANKED_RAM:
        if address < ROM and not banks.is_bank_fitted(m):
            note_unemulated(m, Unemulated.RAM_BANKS.value)
    elif address >= ROM:
        if not banks.has_rom(m, address) and not banks.is_in_characters(m, address):
            note_unemulated(m, Unemulated.ROM_BANKS.value)
        elif not writing and is_stand_in(m, address) and is_programs_own_access(m):
            note_unemulated(m, Unemulated.ROM_CONTENTS.value)
    elif address >= BANKED_RAM:
        if not banks.is_bank_fitted(m):
            note_unemulated(m, Unemulated.RAM_BANKS.value)
        elif (
            not byte_at(m.memory, RAM_BANK) and address < FOR_PROGRAMS and is_programs_own_access(m)
        ):
            note_unemulated(m, Unemulated.KERNAL_RAM.value)
    elif address >= FM_SOUND:
        if address >= EXPANSION and is_programs_own_access(m):
            note_unemulated(m, Unemulated.EXPANSION.value)
    elif address >= VERA:
        note_vera_features(m, address & 31, value)
    elif address >= VIAS:
        if address & 15 == via6522.ACR and value & via6522.LATCH_AND_SHIFT_MODES:
            note_unemulated(m, Unemulated.VIA_MODES.value)
        elif address == VIAS + via6522.ORB and writing and is_programs_own_access(m):
            note_unemulated(m, Unemulated.SERIAL.value)


@hot
def note_vera_features(m: Board, register: int, value: int) -> None:
    if vera.DISPLAY <= register < vera.LAYERS:
        if vera.display_place(m.vera, register) == 0 and value & OUTPUT_MODE > 1:
            note_unemulated(m, Unemulated.INTERLACE.value)
    elif register >= vera.SPI:
        note_unemulated(m, Unemulated.SPI.value)
    elif register == vera.CTRL and value & vera.RESET:
        note_unemulated(m, Unemulated.VERA_RESET.value)


@hot
def is_stand_in(m: Board, address: int) -> bool:
    """Whether a byte of ROM is other than the real KERNAL's."""
    is_version = address == VERSION and byte_at(m.memory, ROM_BANK) == KERNAL_BANK
    return not (is_version or address >= VECTORS or banks.is_in_characters(m, address))


@cold
def is_programs_own_access(m: Board) -> bool:
    """False for the KERNAL's access, a return's dummy read, or a BIT that may only skip code."""
    pc = m.instruction & 0xFFFF
    opcode = banks.peek_banks(m, pc) if pc >= BANKED_RAM else byte_at(m.memory, pc)
    return pc < ROM and opcode != RTS and opcode != RTI and opcode != BIT
