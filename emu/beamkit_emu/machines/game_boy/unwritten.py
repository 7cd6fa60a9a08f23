"""Finds unwritten memory that a chip reads: OAM and wave RAM. `tracing` checks the CPU's reads."""

from beamkit_asm.location import ADDRESS_BITS
from beamkit_emu.arrays import byte_at
from beamkit_emu.banking import locate, peek
from beamkit_emu.chips.apu.state import END, WAVE_RAM, held
from beamkit_emu.chips.dmg_ppu.state import HEIGHT, LCD_ON, OAM_SIZE, OBJECTS_ON
from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import Kind
from beamkit_emu.machines.game_boy.board import OAM, Board
from beamkit_emu.tracing.checks import may_be_unwritten
from beamkit_emu.tracing.log import log_hazard_of

OBJECT_SIZE, OBJECT_TOP = 4, 16  # an object's Y is its row + 16
STORE_AND_INCREMENT, STORE_AND_DECREMENT = 0x22, 0x32
NR30, NR32, NR34 = 0xFF1A, 0xFF1C, 0xFF1E
WAVE_ON, WAVE_VOLUME, TRIGGER = 0x80, 0x60, 0x80


@hot
def check_shown_objects(m: Board) -> None:
    ppu = m.ppu
    if ppu.lcdc & LCD_ON and ppu.lcdc & OBJECTS_ON and not ppu.first_frame:
        check_objects(m, OAM, m.objects_shown_by)


@cold
def check_objects(m: Board, table: int, culprit: int) -> None:
    """Report the first unwritten byte in a table of objects.

    For one off the screen, only Y counts.
    """
    for start in range(table, table + OAM_SIZE, OBJECT_SIZE):
        is_shown = 0 < peek(m, start) < HEIGHT + OBJECT_TOP
        if report_any(m, start, start + (OBJECT_SIZE if is_shown else 1), culprit):
            return


@cold
def is_first_clear(m: Board, address: int, value: int) -> bool:
    """Whether a lost write is only start-up code clearing OAM with the LCD on, as GBDK's does.

    That is harmless if OAM is filled by DMA later. A byte that was missed is zero on a Color. On
    the original it stays unwritten, and is reported if it is shown.
    """
    opcode = peek(m, m.instruction & ADDRESS_BITS)
    is_fill = value == 0 and (opcode == STORE_AND_INCREMENT or opcode == STORE_AND_DECREMENT)
    is_hidden = OAM <= address < OAM + OAM_SIZE and not m.ppu.lcdc & OBJECTS_ON
    return is_fill and is_hidden and byte_at(m.ppu.oam, address - OAM) == 0


@cold
def check_wave(m: Board, address: int, value: int) -> None:
    is_on = held(m.sound, NR30) & WAVE_ON
    is_heard = held(m.sound, NR32) & WAVE_VOLUME
    if address == NR34 and value & TRIGGER and is_on and is_heard:
        report_any(m, WAVE_RAM, END, m.instruction)


@hot
def report_any(m: Board, start: int, end: int, culprit: int) -> bool:
    for address in range(start, end):
        if may_be_unwritten(m, address):
            log_hazard_of(m, culprit, Kind.UNWRITTEN_READ, locate(m, address), 0, 0)
            return True
    return False
