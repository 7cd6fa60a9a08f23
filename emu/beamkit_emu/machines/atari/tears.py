"""Whether a write in mid-line changed what the rest of the line shows, once that is drawn."""

from beamkit_emu.arrays import byte_at, item_at
from beamkit_emu.chips.antic import dma, playfield
from beamkit_emu.chips.antic import registers as antic
from beamkit_emu.chips.antic.state import FIRST_BITMAP_MODE, MODE, NORMAL, SCROLL_ACROSS, WIDTH
from beamkit_emu.chips.gtia import picture
from beamkit_emu.chips.gtia import registers as gtia
from beamkit_emu.chips.gtia.state import PLAYFIELD_COLOURS, SPECIAL_MODE
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.atari.board import ANTIC, Board
from beamkit_emu.tracing.checks import confirm_tear


@cold
def judge(m: Board) -> None:
    for index in range(m.trace.possible_tear_count):
        write = item_at(m.trace.possible_tears, index)
        if write.address >= ANTIC:
            is_torn = changes_playfield(m, write.address & 15, write.value, write.line_clock)
        else:
            is_torn = changes_colours(m, write.address & 31, write.value, write.line_clock)
        if is_torn:
            confirm_tear(m, index)
    m.trace.possible_tear_count = 0


@hot
def changes_colours(m: Board, register: int, changed: int, cycle: int) -> bool:
    if register == gtia.PRIOR and changed & SPECIAL_MODE:
        return m.antic.plan.tick_count > 0
    lends_luminance = register == gtia.COLPM0 + PLAYFIELD_COLOURS + 1 and changed & 0x0F != 0
    right = playfield.window(max(m.antic.dmactl & WIDTH, NORMAL))[1]
    for position in range(2 * cycle + gtia.COLOUR_DELAY, right):
        shown = picture.registers_shown(m.gtia, m.antic.signal, position, m.gtia.prior)
        if register == gtia.PRIOR:
            before = m.gtia.prior ^ changed
            if shown != picture.registers_shown(m.gtia, m.antic.signal, position, before):
                return True
        elif shown >> (register - gtia.COLPM0) & 1 or (lends_luminance and is_lit(m, position)):
            return True
    return False


@hot
def is_lit(m: Board, position: int) -> bool:
    return m.gtia.high_resolution and byte_at(m.antic.signal, position) & 3 != 0


@hot
def changes_playfield(m: Board, register: int, changed: int, cycle: int) -> bool:
    chip = m.antic
    if not chip.plan.period:
        return False
    if register == antic.DMACTL:
        return changed & WIDTH != 0
    if register == antic.HSCROL:  # its other bits move only the ends of the fetch
        return changed & 1 != 0 and chip.instruction & SCROLL_ACROSS != 0
    if chip.instruction & MODE >= FIRST_BITMAP_MODE:
        return False
    for tick in range(chip.plan.tick_count):
        name = byte_at(chip.line_buffer, tick & 63)
        now, before = (
            byte_at(m.memory, playfield.character_address(chip, chip.chbase, name)),
            byte_at(m.memory, playfield.character_address(chip, chip.chbase ^ changed, name)),
        )
        fetched = byte_at(chip.plan.ticks, tick) + dma.CHARACTER_DELAY
        if fetched >= cycle + antic.WRITE_DELAY and now != before:
            return True
    return False
