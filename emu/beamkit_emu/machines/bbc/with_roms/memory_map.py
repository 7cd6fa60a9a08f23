"""The paged ROMs and the two added chips, on the Model B's bus."""

from typing import Annotated

from beamkit_emu.arrays import byte_at
from beamkit_emu.chips import adc7002, via6522
from beamkit_emu.chips.adc7002 import Adc
from beamkit_emu.chips.fdc8271 import registers, transfer
from beamkit_emu.chips.fdc8271.state import Fdc, is_interrupting
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.mos6502.registers import NMI
from beamkit_emu.machines.bbc import memory_map
from beamkit_emu.machines.bbc.board import OS_ROM, RAM_END, Board, Unemulated
from beamkit_emu.machines.bbc.memory_map import (
    ANALOGUE,
    DISC,
    ECONET,
    ROM_SELECT,
    SERIAL,
    SYSTEM_VIA,
    TUBE,
)
from beamkit_emu.machines.bbc.peripherals import NMI_SOURCE
from beamkit_emu.state import Bytes
from beamkit_emu.system import note_unemulated

SLOTS, SLOT_SIZE = 16, OS_ROM - RAM_END
SERIAL_DATA = SERIAL + 1


class BoardWithRoms(Board):
    slot: int
    adc: Adc
    fdc: Fdc
    roms: Annotated[Bytes, SLOTS * SLOT_SIZE]


@hot
def load(m: BoardWithRoms, address: int) -> int:
    if RAM_END <= address < OS_ROM:
        return byte_at(m.roms, m.slot * SLOT_SIZE + address - RAM_END)
    return byte_at(m.memory, address)


def read_io(m: BoardWithRoms, address: int) -> int:
    if DISC <= address < ECONET:
        value = registers.read(m.fdc, address & 7)
        follow_controller(m)
        return value
    if ANALOGUE <= address < TUBE:
        return adc7002.read(m.adc, address & 3)
    if is_system_probe(m, address):
        return memory_map.peek_without_via(m, address)
    return memory_map.read_chip(m, address)


def write_io(m: BoardWithRoms, address: int, value: int) -> None:
    if ROM_SELECT <= address < SYSTEM_VIA:
        m.slot = value & (SLOTS - 1)
    elif DISC <= address < ECONET:
        registers.write(m.fdc, address & 7, value, m.clock)
        follow_controller(m)
    elif ANALOGUE <= address < TUBE:
        if address & 3 == adc7002.STATUS:
            adc7002.start(m.adc, value, m.clock)
    elif not is_system_probe(m, address):
        memory_map.write_chip(m, address, value)


@hot
def is_system_probe(m: BoardWithRoms, address: int) -> bool:
    """The ROMs keep asking after chips that no program has used, which is not worth a report."""
    is_absent = SERIAL <= address < memory_map.VIDEO_ULA or address >= ECONET
    return is_absent and address != SERIAL_DATA and m.instruction & 0xFFFF >= RAM_END


@cold
def follow_controller(m: BoardWithRoms) -> None:
    request = 1 << NMI_SOURCE if is_interrupting(m.fdc) else 0
    if request and not m.other_requests:
        m.cpu.inputs |= NMI
    m.other_requests = request
    if m.fdc.was_refused:
        m.fdc.was_refused = False
        note_unemulated(m, Unemulated.DISC.value)


def wake_other_chips(m: BoardWithRoms) -> None:
    if m.clock >= m.fdc.due:
        transfer.catch_up(m.fdc, m.clock)
        follow_controller(m)
    if m.clock >= m.adc.due:
        adc7002.complete(m.adc)
        via6522.signal_cb1(m.system_via, False)


def other_chips_due(m: BoardWithRoms) -> int:
    return min(m.fdc.due, m.adc.due)
