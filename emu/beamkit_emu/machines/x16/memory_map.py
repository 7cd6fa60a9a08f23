"""What is at each address of an X16."""

from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips import via6522
from beamkit_emu.chips.vera import registers as vera
from beamkit_emu.chips.ym2151 import registers as fm
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.x16 import banks, board, port_a, unemulated
from beamkit_emu.machines.x16.board import (
    BANKED_RAM,
    CLOCKS_PER_SECOND,
    EXPANSION,
    FM_SOUND,
    ROM,
    VERA,
    VIAS,
    Board,
    Unemulated,
)
from beamkit_emu.system import note_unemulated


@cold
def peek(m: Board, address: int) -> int:
    if address >= BANKED_RAM:
        return banks.peek_banks(m, address)
    if address < VIAS:
        return byte_at(m.memory, address)
    if address < VERA:
        return via6522.peek(board.via_at(m, address), address & 15, board.via_clock(m))
    if address < FM_SOUND:
        return vera.peek(m.vera, address & 31)
    return fm.status(m.fm, m.clock) if address < EXPANSION else 0


@hot
def load(m: Board, address: int) -> int:
    unemulated.note_access(m, address, 0, False)
    if VIAS <= address < VERA:
        return via6522.read(board.via_at(m, address), address & 15, board.via_clock(m))
    return vera.read(m.vera, address & 31) if VERA <= address < FM_SOUND else peek(m, address)


@cold
def store(m: Board, address: int, value: int) -> None:
    unemulated.note_access(m, address, value, True)
    if address < VIAS:
        set_byte(m.memory, address, value)
    elif address < VERA:
        via6522.write(board.via_at(m, address), address & 15, value, board.via_clock(m))
        drive_port_a(m)
    elif address < FM_SOUND:
        vera.write(m.vera, address & 31, value, m.clock)
    elif address < EXPANSION:
        fm.write(m.fm, address & 1, value, m.clock)
    elif BANKED_RAM <= address < ROM and banks.is_bank_fitted(m):
        set_byte(m.banked, banks.banked_offset(m, address), value)


@hot
def drive_port_a(m: Board) -> None:
    via = m.vias[0]
    lines = (via.ora | ~via.ddra) & 0xFF
    via.input_a = port_a.drive(m.peripherals, lines, m.clock // CLOCKS_PER_SECOND)
    if m.peripherals.was_refused:
        m.peripherals.was_refused = False
        note_unemulated(m, Unemulated.I2C.value)
