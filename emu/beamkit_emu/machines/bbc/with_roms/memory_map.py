"""Where the disc controller and the analogue converter are on the Model B's bus."""

from beamkit_emu.chips import adc7002, wd1770
from beamkit_emu.chips.fdc8271 import registers, transfer
from beamkit_emu.chips.fdc8271.state import is_interrupting
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.bbc import analogue, disc, memory_map
from beamkit_emu.machines.bbc.memory_map import ANALOGUE, DISC, ECONET, TUBE
from beamkit_emu.machines.bbc.with_roms.board import BoardWithRoms

# Acorn's 1770 board has its latch where the 8271 was, and the chip after that.
WD1770 = DISC + 4
SECOND_SIDE, SINGLE_DENSITY, RUNNING = 0x04, 0x08, 0x20


def read_io(m: BoardWithRoms, address: int) -> int:
    if DISC <= address < ECONET:
        value = read_controller(m, address)
        follow_controller(m)
        return value
    if ANALOGUE <= address < TUBE:
        return adc7002.read(m.adc, address & 3)
    return memory_map.read_chip(m, address)


def write_io(m: BoardWithRoms, address: int, value: int) -> None:
    if DISC <= address < ECONET:
        write_controller(m, address, value)
        follow_controller(m)
    elif ANALOGUE <= address < TUBE:
        analogue.write(m, m.adc, address, value)
    else:
        memory_map.write_chip(m, address, value)


@hot
def read_controller(m: BoardWithRoms, address: int) -> int:
    if not m.has_1770:
        return registers.read(m.fdc, address & 7)
    return wd1770.read(m.wd1770, address & 3, m.clock) if is_at_1770(address) else address >> 8


@hot
def write_controller(m: BoardWithRoms, address: int, value: int) -> None:
    if not m.has_1770:
        registers.write(m.fdc, address & 7, value, m.clock)
    elif is_at_1770(address):
        wd1770.write(m.wd1770, m.fdc, address & 3, value, m.clock)
    else:
        disc.write_latch(m.wd1770, value, SECOND_SIDE, SINGLE_DENSITY, RUNNING)


@hot
def is_at_1770(address: int) -> bool:
    return DISC + (address & 7) >= WD1770


@cold
def follow_controller(m: BoardWithRoms) -> None:
    if m.has_1770:
        disc.follow_1770(m, m.wd1770)
    else:
        disc.follow_controller(m, is_interrupting(m.fdc), m.fdc.was_refused)
        m.fdc.was_refused = False


def wake_other_chips(m: BoardWithRoms) -> None:
    if m.clock >= controller_due(m):
        transfer.catch_up(m.fdc, m.clock)
        wd1770.catch_up(m.wd1770, m.fdc, m.clock)
        follow_controller(m)
    analogue.wake(m, m.adc)


def other_chips_due(m: BoardWithRoms) -> int:
    return min(controller_due(m), m.adc.due)


@hot
def controller_due(m: BoardWithRoms) -> int:
    return min(m.fdc.due, m.wd1770.due)
