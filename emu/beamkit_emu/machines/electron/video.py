"""The ULA wired to RAM and to the monitor.

It draws late, a line at a time. That is exact because it catches up before any write to its
registers, or to the row of characters that it is fetching.
"""

from beamkit_emu.arrays import byte_at, set_item
from beamkit_emu.chips import monitor
from beamkit_emu.chips.electron_ula import beam, pixels
from beamkit_emu.chips.electron_ula.state import (
    FIELD_CLOCKS,
    GRAPHICS_LINES,
    HSYNC_CLOCKS,
    PICTURE_CLOCKS,
    REAL_TIME,
    clocks_per_byte,
    shows_line,
)
from beamkit_emu.clock import end_frame
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.electron.board import RAM_END, Board

CHARACTER_BYTES = 8
LOWEST_SCREEN = 0x800


@hot
def is_in_picture(m: Board) -> bool:
    return shows_line(m.ula) and m.clock - m.ula.line_start < PICTURE_CLOCKS


@hot
def is_ahead_of_beam(m: Board, address: int) -> bool:
    return m.fetch_start <= address < m.fetch_end


@hot
def is_fetching(m: Board) -> bool:
    return m.ula.line < GRAPHICS_LINES and not m.monitor.is_unseen


@hot
def row_in_ram(m: Board) -> tuple[int, int]:
    """A span that holds all that the ULA may yet fetch for its row of characters."""
    ula = m.ula
    end = ula.address + PICTURE_CLOCKS // clocks_per_byte(ula) * CHARACTER_BYTES
    wraps = not LOWEST_SCREEN <= ula.row_address <= ula.address or end > RAM_END
    return (min(ula.row_address, LOWEST_SCREEN), RAM_END) if wraps else (ula.row_address, end)


@hot
def take_event(m: Board, now: int) -> None:
    ula = m.ula
    if now == ula.tick_at:
        beam.raise_flag(ula, REAL_TIME)
        ula.tick_at += FIELD_CLOCKS
    elif now == ula.vsync_at:
        monitor.fly_back(m.monitor, now)
        end_frame(m)
        ula.vsync_at += FIELD_CLOCKS
    elif ula.after_hsync:
        beam.next_line(ula)
        m.line, m.line_start = ula.line, ula.line_start
    else:
        draw_up_to(m, now)
        beam.hsync(ula)
        monitor.hsync(m.monitor, now, HSYNC_CLOCKS)


@cold
def draw_up_to(m: Board, now: int) -> None:
    ula, end = m.ula, min(now - m.ula.line_start, PICTURE_CLOCKS)
    if ula.line >= GRAPHICS_LINES or end <= ula.drawn:
        return
    first, last, origin = monitor.expose(
        m.monitor, ula.line_start + ula.drawn, ula.line_start + end
    )
    cells, is_shown = m.monitor.fields[m.monitor.drawing].cells, shows_line(ula) and first < last
    halves, address, byte = clocks_per_byte(ula) - 1, ula.address, ula.byte
    if is_shown:
        for clock in range(ula.drawn, end):
            if not clock & halves:
                byte = byte_at(m.memory, address | ula.raster & 7)
                address = beam.wrapped(ula, address + CHARACTER_BYTES)
            cell = origin + ula.line_start + clock
            set_item(cells, cell, pixels.pixels(ula, byte, clock & halves))
    else:
        characters = ((end + halves) >> halves) - ((ula.drawn + halves) >> halves)
        address = beam.wrapped(ula, address + characters * CHARACTER_BYTES)
    ula.drawn, ula.address, ula.byte = end, address, byte
