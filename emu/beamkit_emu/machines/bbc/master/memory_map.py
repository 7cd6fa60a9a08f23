"""Where the Master's three pages of I/O differ from the Model B's."""

from beamkit_emu.arrays import byte_at
from beamkit_emu.chips import adc7002, mc146818, video_ula, wd1770
from beamkit_emu.compiler import hot
from beamkit_emu.machines import sideways
from beamkit_emu.machines.bbc import analogue, disc, memory_map, tears
from beamkit_emu.machines.bbc.board import Unemulated
from beamkit_emu.machines.bbc.master import banks, clock_chip
from beamkit_emu.machines.bbc.master.board import MasterBoard
from beamkit_emu.machines.bbc.memory_map import (
    CRTC,
    DISC,
    ECONET,
    IO_END,
    IO_START,
    SYSTEM_VIA,
    VIDEO_ULA,
)
from beamkit_emu.system import note_unemulated
from beamkit_emu.tracing.checks import report_tear

ANALOGUE = 0xFE18
DRIVE_CONTROL = 0xFE24
DISC_CONTROLLER = 0xFE28
DISC_CONTROLLER_END = 0xFE2C
ROM_SELECT = 0xFE30
ACCESS_CONTROL = memory_map.ACCESS_CONTROL
ECONET_NMI = 0xFE38

SECOND_SIDE, SINGLE_DENSITY, RUNNING = 0x10, 0x20, 0x04  # in the drive's latch


@hot
def is_stretched(m: MasterBoard, address: int, writing: bool) -> bool:
    if not IO_START <= address < IO_END or (m.access_control & banks.ROM_OVER_IO and not writing):
        return False
    if address < CRTC:
        return not m.access_control & banks.CARTRIDGE_BUS
    return (
        address < VIDEO_ULA
        or DISC_CONTROLLER <= address < DISC_CONTROLLER_END
        or SYSTEM_VIA <= address < ECONET
    )


@hot
def is_as_on_model_b(address: int) -> bool:
    return (
        address < ANALOGUE or VIDEO_ULA <= address < DRIVE_CONTROL or SYSTEM_VIA <= address < DISC
    )


@hot
def reads_as_on_model_b(m: MasterBoard, address: int) -> bool:
    return is_as_on_model_b(address) and not m.access_control & banks.ROM_OVER_IO


def read_io(m: MasterBoard, address: int) -> int:
    if reads_as_on_model_b(m, address):
        if SYSTEM_VIA <= address < memory_map.USER_VIA and clock_chip.is_driving_bus(m):
            m.system_via.input_a = mc146818.read(m.rtc)
        return memory_map.read_chip(m, address)
    if m.access_control & banks.ROM_OVER_IO or ROM_SELECT <= address < ECONET_NMI:
        return peek(m, address)
    if has_controller_at(m, address):
        value = wd1770.read(m.wd1770, address & 3, m.clock)
        disc.follow_1770(m, m.wd1770)
        return value
    if not has_converter_at(m, address):
        note_absent_chip(m, address)
    return peek(m, address)


@hot
def has_converter_at(m: MasterBoard, address: int) -> bool:
    """The converter is fitted only along with the user's ROMs, as on the Model B."""
    return ANALOGUE <= address < VIDEO_ULA and m.rom_slots != 0


@hot
def has_controller_at(m: MasterBoard, address: int) -> bool:
    """The 1770 is there only with a disc in it. The built-in system reads its disc from Python."""
    return DISC_CONTROLLER <= address < ROM_SELECT and m.floppy.sides > 0


@hot
def peek(m: MasterBoard, address: int) -> int:
    if m.access_control & banks.ROM_OVER_IO:
        return byte_at(m.memory, address)
    if ROM_SELECT <= address < ECONET_NMI:
        return m.rom_select if address < ACCESS_CONTROL else m.access_control
    if has_controller_at(m, address):
        return wd1770.peek(m.wd1770, address & 3, m.clock)
    if has_converter_at(m, address):
        return adc7002.read(m.adc, address & 3)
    return 0 if is_stretched(m, address, False) else address >> 8


def write_io(m: MasterBoard, address: int, value: int) -> None:
    if is_as_on_model_b(address):
        latch = m.latch
        memory_map.write_chip(m, address, value)
        if SYSTEM_VIA <= address < memory_map.USER_VIA:
            clock_chip.follow_port(m, latch)
    elif ROM_SELECT <= address < ACCESS_CONTROL:
        m.rom_select = value & (banks.PRIVATE_RAM | sideways.SLOT)
    elif ACCESS_CONTROL <= address < ECONET_NMI:
        write_access_control(m, address, value)
    elif DRIVE_CONTROL <= address < ROM_SELECT and m.floppy.sides:
        write_controller(m, address, value)
    elif has_converter_at(m, address):
        analogue.write(m, m.adc, address, value)
    else:
        note_absent_chip(m, address)


@hot
def write_controller(m: MasterBoard, address: int, value: int) -> None:
    if address < DISC_CONTROLLER:
        disc.write_latch(m.wd1770, value, SECOND_SIDE, SINGLE_DENSITY, RUNNING)
    else:
        wd1770.write(m.wd1770, m.floppy, address & 3, value, m.clock)
    disc.follow_1770(m, m.wd1770)


def wake_other_chips(m: MasterBoard) -> None:
    if m.clock >= m.wd1770.due:
        wd1770.catch_up(m.wd1770, m.floppy, m.clock)
        disc.follow_1770(m, m.wd1770)
    analogue.wake(m, m.adc)


def other_chips_due(m: MasterBoard) -> int:
    return min(m.wd1770.due, m.adc.due)


@hot
def write_access_control(m: MasterBoard, address: int, value: int) -> None:
    can_tear = (value ^ m.access_control) & banks.SHADOW_SHOWN != 0 and tears.can_tear(m)
    is_teletext = m.ula.control & video_ula.TELETEXT
    before = tears.rest_of_line(m) if can_tear and is_teletext else 0
    banks.set_access_control(m, value)
    if not can_tear:
        return
    is_torn = tears.rest_of_line(m) != before if is_teletext else tears.screens_differ(m)
    if is_torn:
        report_tear(m, address)


@hot
def note_absent_chip(m: MasterBoard, address: int) -> None:
    if memory_map.is_system_probe(m, address):
        return
    feature = Unemulated.ADD_ON
    if address < VIDEO_ULA:
        feature = Unemulated.ANALOGUE
    elif address < ROM_SELECT:
        feature = Unemulated.DISC
    note_unemulated(m, feature.value)
