"""What is at each address of an Electron."""

from beamkit_asm.location import NO_BANK
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips.electron_ula import registers, tone
from beamkit_emu.chips.electron_ula.state import MOTOR
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines import sideways
from beamkit_emu.machines.electron import tears, video
from beamkit_emu.machines.electron.board import (
    IO_END,
    IO_START,
    KEY_COLUMNS,
    OS_ROM,
    RAM_END,
    ULA,
    Board,
    Unemulated,
)
from beamkit_emu.machines.page_table import NOWHERE, map_pages
from beamkit_emu.system import note_unemulated
from beamkit_emu.tracing.checks import report_tear


@hot
def is_keyboard(m: Board, address: int) -> bool:
    return RAM_END <= address < OS_ROM and registers.keyboard_is_paged(m.ula)


@hot
def map_slot(m: Board) -> None:
    if registers.keyboard_is_paged(m.ula):
        map_pages(m, RAM_END, OS_ROM, NOWHERE, NO_BANK)
    else:
        sideways.map_slot(m)


@hot
def peek(m: Board, address: int) -> int:
    """What the CPU would read.

    Where nothing answers, the bus still holds the address's high byte.
    """
    if is_keyboard(m, address):
        rows = 0
        for column in range(KEY_COLUMNS):
            rows |= 0 if address >> column & 1 else byte_at(m.keys, column)
        return rows
    if not IO_START <= address < IO_END:
        return sideways.load(m, address)
    is_status = address >= ULA and address & 15 == registers.INTERRUPTS
    return registers.status(m.ula) if is_status else address >> 8


@cold
def store(m: Board, address: int, value: int) -> None:
    video.draw_up_to(m, m.clock)
    if address < RAM_END:
        set_byte(m.memory, address, value)
    elif ULA <= address < IO_END:
        write_ula(m, address, value)
    elif IO_START <= address < ULA:
        note_unemulated(m, Unemulated.ADD_ON.value)
    else:
        sideways.store(m, address, value)


@hot
def write_ula(m: Board, address: int, value: int) -> None:
    register = address & 15
    can_tear = registers.changes_pixels(m.ula, register, value) and tears.can_tear(m)
    before = tears.rest_of_line(m) if can_tear else 0
    if register == registers.COUNTER or register == registers.CONTROL:
        tone.catch_up(m.ula, m.sound_log, m.clock)
    registers.write(m.ula, register, value)
    m.rom_select = m.ula.page
    if can_tear and tears.rest_of_line(m) != before:
        report_tear(m, address)
    if register == registers.CASSETTE or (register == registers.CONTROL and value & MOTOR):
        note_unemulated(m, Unemulated.CASSETTE.value)
