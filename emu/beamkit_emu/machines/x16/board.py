"""The X16's parts, and what is at each address."""

from enum import IntEnum
from typing import Annotated

from beamkit_asm.location import NO_BANK
from beamkit_emu.arrays import byte_at, item_at, set_byte
from beamkit_emu.banking import BANKED_MARKS
from beamkit_emu.chips import via6522
from beamkit_emu.chips.vera import registers as vera
from beamkit_emu.chips.vera.state import OUTPUT_MODE, Vera
from beamkit_emu.chips.ym2151 import registers as fm
from beamkit_emu.chips.ym2151.state import Ym2151
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.mos6502.registers import Computer
from beamkit_emu.machines.x16 import port_a
from beamkit_emu.state import Bytes
from beamkit_emu.system import note_unemulated

RAM_BANK, ROM_BANK = 0x00, 0x01
VIAS, VERA, FM_SOUND, EXPANSION, SLOW_EXPANSION = 0x9F00, 0x9F20, 0x9F40, 0x9F60, 0x9FA0
BANKED_RAM, ROM, VECTORS = 0xA000, 0xC000, 0xFFFA
BANK_SIZE, USUAL_RAM_BANKS, MOST_RAM_BANKS = 0x2000, 64, 256
ROM_BANK_SIZE, ROM_BANKS = 0x4000, 32
CLOCKS_PER_SECOND = 8_000_000
KERNAL_BANK, BASIC_BANK = 0, 4  # the second has the KERNAL's entry points too
CHARACTER_BANK, CHARACTERS_SIZE = 6, 0x2A00
AUDIO_BANK, AUDIO_SIZE = 10, 0x2000  # the rest of that bank leads to the KERNAL
VERSION, FOR_PROGRAMS = 0xFF80, 0xBF00  # in the KERNAL's banks of ROM and of RAM
STP, RTS, RTI, BIT = 0xDB, 0x60, 0x40, 0x2C


class Unemulated(IntEnum):
    I2C, PRESETS, SPI, INTERLACE, SERIAL, VIA_MODES, ROM_BANKS, RAM_BANKS, EXPANSION = range(9)
    CROWDED_SPRITES, VERA_RESET, ROM_CONTENTS, KERNAL_RAM, TORN_LAYER, FM_TEST = range(9, 15)


class Board(Computer):
    marks: Annotated[Bytes, BANKED_MARKS + MOST_RAM_BANKS * BANK_SIZE]
    vias: Annotated[list[via6522.Via], 2]
    peripherals: port_a.Peripherals
    ram_banks: int
    has_own_rom: bool
    drive: Annotated[Bytes, 0x1800]  # for the firmware's stand-in for the SD card
    fm: Ym2151
    from_preset: Annotated[Bytes, 256]  # which of its registers hold a built-in instrument
    audio_rom: Annotated[Bytes, AUDIO_SIZE]
    characters: Annotated[Bytes, CHARACTERS_SIZE]
    vera: Vera
    banked: Annotated[Bytes, MOST_RAM_BANKS * BANK_SIZE]
    own_rom: Annotated[Bytes, ROM_BANKS * ROM_BANK_SIZE]


@hot
def via_clock(m: Board) -> int:
    """A VIA counts in halves of its own cycle, which here is the CPU's."""
    return 2 * m.clock


@hot
def via_at(m: Board, address: int) -> via6522.Via:
    return item_at(m.vias, address >> 4 & 1)


@hot
def next_timer(m: Board) -> int:
    """When a chip that does not follow the beam next has a flag to raise."""
    vias = min(via6522.next_event(m.vias[0]), via6522.next_event(m.vias[1]))
    return min((vias + 1) // 2, next_sound(m))


@hot
def next_sound(m: Board) -> int:
    return min(m.vera.pcm.low_at, m.fm.timers_due)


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
    bank = byte_at(m.memory, ROM_BANK)
    return bank == KERNAL_BANK or bank == BASIC_BANK or bank == AUDIO_BANK or address >= VECTORS


@hot
def is_in_characters(m: Board, address: int) -> bool:
    return byte_at(m.memory, ROM_BANK) == CHARACTER_BANK and ROM <= address < ROM + CHARACTERS_SIZE


@hot
def peek_own_rom(m: Board, address: int) -> int:
    """The CPU's pull of a vector selects bank 0. The higher banks are for a cartridge."""
    bank = KERNAL_BANK if address >= VECTORS else byte_at(m.memory, ROM_BANK)
    return (
        byte_at(m.own_rom, bank * ROM_BANK_SIZE + address - ROM)
        if bank < ROM_BANKS
        else address >> 8
    )


@hot
def is_in_audio_rom(m: Board, address: int) -> bool:
    return byte_at(m.memory, ROM_BANK) == AUDIO_BANK and ROM <= address < ROM + AUDIO_SIZE


@hot
def peek_banks(m: Board, address: int) -> int:
    """Where a real X16 has ROM that is not here, code meets an STP and is stopped by name."""
    if address < ROM:  # with no chip to answer, the bus keeps the operand's high byte
        return byte_at(m.banked, banked_offset(m, address)) if is_bank_fitted(m) else address >> 8
    if m.has_own_rom:
        return peek_own_rom(m, address)
    if is_in_characters(m, address):
        return byte_at(m.characters, address - ROM)
    if is_in_audio_rom(m, address):
        return byte_at(m.audio_rom, address - ROM)
    return byte_at(m.memory, address) if has_rom(m, address) else STP


@cold
def peek(m: Board, address: int) -> int:
    if address >= BANKED_RAM:
        return peek_banks(m, address)
    if address < VIAS:
        return byte_at(m.memory, address)
    if address < VERA:
        return via6522.peek(via_at(m, address), address & 15, via_clock(m))
    if address < FM_SOUND:
        return vera.peek(m.vera, address & 31)
    return fm.status(m.fm, m.clock) if address < EXPANSION else 0


@hot
def load(m: Board, address: int) -> int:
    note_what_is_missing(m, address, 0, False)
    if VIAS <= address < VERA:
        return via6522.read(via_at(m, address), address & 15, via_clock(m))
    return vera.read(m.vera, address & 31) if VERA <= address < FM_SOUND else peek(m, address)


@cold
def store(m: Board, address: int, value: int) -> None:
    note_what_is_missing(m, address, value, True)
    if address < VIAS:
        set_byte(m.memory, address, value)
    elif address < VERA:
        via6522.write(via_at(m, address), address & 15, value, via_clock(m))
        drive_port_a(m)
    elif address < FM_SOUND:
        vera.write(m.vera, address & 31, value, m.clock)
    elif address < EXPANSION:
        fm.write(m.fm, address & 1, value, m.clock)
    elif BANKED_RAM <= address < ROM and is_bank_fitted(m):
        set_byte(m.banked, banked_offset(m, address), value)


@hot
def drive_port_a(m: Board) -> None:
    via = m.vias[0]
    lines = (via.ora | ~via.ddra) & 0xFF
    via.input_a = port_a.drive(m.peripherals, lines, m.clock // CLOCKS_PER_SECOND)
    if m.peripherals.was_refused:
        m.peripherals.was_refused = False
        note_unemulated(m, Unemulated.I2C.value)


@hot
def is_ordinary_bank(m: Board, address: int) -> bool:
    """Whether `note_what_is_missing` is sure to find nothing."""
    is_known = m.has_own_rom or m.instruction & 0xFFFF >= ROM
    if address >= ROM:
        return m.has_own_rom or (is_known and has_rom(m, address))
    is_free = is_known or byte_at(m.memory, RAM_BANK) != 0
    return address >= BANKED_RAM and is_free and is_bank_fitted(m)


@hot
def note_what_is_missing(m: Board, address: int, value: int, writing: bool) -> None:
    if m.has_own_rom and address >= BANKED_RAM:
        if address < ROM and not is_bank_fitted(m):
            note_unemulated(m, Unemulated.RAM_BANKS.value)
    elif address >= ROM:
        if not has_rom(m, address) and not is_in_characters(m, address):
            note_unemulated(m, Unemulated.ROM_BANKS.value)
        elif not writing and is_stand_in(m, address) and is_for_programs_use(m):
            note_unemulated(m, Unemulated.ROM_CONTENTS.value)
    elif address >= BANKED_RAM:
        if not is_bank_fitted(m):
            note_unemulated(m, Unemulated.RAM_BANKS.value)
        elif not byte_at(m.memory, RAM_BANK) and address < FOR_PROGRAMS and is_for_programs_use(m):
            note_unemulated(m, Unemulated.KERNAL_RAM.value)
    elif address >= FM_SOUND:
        if address >= EXPANSION and is_for_programs_use(m):
            note_unemulated(m, Unemulated.EXPANSION.value)
    elif address >= VERA:
        note_vera_features(m, address & 31, value)
    elif address >= VIAS:
        if address & 15 == via6522.ACR and value & via6522.LATCH_AND_SHIFT_MODES:
            note_unemulated(m, Unemulated.VIA_MODES.value)
        elif address == VIAS + via6522.ORB and writing and is_for_programs_use(m):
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
    return not (is_version or address >= VECTORS or is_in_characters(m, address))


@cold
def is_for_programs_use(m: Board) -> bool:
    """An access is not, if it is the KERNAL's, or a return's, or that of a BIT which only skips."""
    pc = m.instruction & 0xFFFF
    opcode = peek(m, pc)
    return pc < ROM and opcode != RTS and opcode != RTI and opcode != BIT
