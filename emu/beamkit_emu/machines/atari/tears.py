"""Whether a write in mid-line changed what the rest of the line shows, once that is drawn."""

from beamkit_emu.arrays import byte_at, item_at
from beamkit_emu.chips import lanes
from beamkit_emu.chips.antic import dma, playfield
from beamkit_emu.chips.antic import registers as antic
from beamkit_emu.chips.antic.state import FIRST_BITMAP_MODE, MODE, NORMAL, SCROLL_ACROSS, WIDTH
from beamkit_emu.chips.gtia import layers
from beamkit_emu.chips.gtia import registers as gtia
from beamkit_emu.chips.gtia.picture import LUMINANCE
from beamkit_emu.chips.gtia.state import BACKGROUND, PLAYFIELD_COLOURS, SPECIAL_MODE, Gtia
from beamkit_emu.compiler import cold, hot
from beamkit_emu.compiler.vectors import LANES, Vector, load, union, where
from beamkit_emu.machines.atari import extended_ram
from beamkit_emu.machines.atari.board import ANTIC, Board, block_of
from beamkit_emu.state import Bytes
from beamkit_emu.tracing.checks import confirm_tear


@cold
def confirm_possible_tears(m: Board) -> None:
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
    end = playfield.window(max(m.antic.dmactl & WIDTH, NORMAL))[1]
    for position in range(2 * cycle + gtia.COLOUR_DELAY, end, LANES):
        changes = changes_from(m.gtia, m.antic.signal, register, changed, position)
        if union(changes & lanes.first(end - position)):
            return True
    return False


@hot
def changes_from(chip: Gtia, signal: Bytes, register: int, changed: int, position: int) -> Vector:
    """A vector that is not 0 at each colour clock which shows the change."""
    under = layers.of_playfield(chip, signal, position)
    present, prior = load(chip.present, position), chip.prior
    shown = layers.shown_among(under | layers.of_objects(present, prior), prior)
    if register == gtia.PRIOR:
        before = prior ^ changed
        return shown ^ layers.shown_among(under | layers.of_objects(present, before), before)
    colour = register - gtia.COLPM0
    if colour == BACKGROUND:
        return where(under | present, 0, 1)
    lends_luminance = (
        colour == PLAYFIELD_COLOURS + 1 and chip.high_resolution and changed & LUMINANCE != 0
    )
    return shown & 1 << colour | load(signal, position) & (3 if lends_luminance else 0)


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
    fonts = block_of(chip.chbase << 8) | block_of((chip.chbase ^ changed) << 8)
    extended_ram.swap_in_for_antic(m, fonts)
    is_torn = changes_characters(m, changed, cycle)
    extended_ram.swap_back_for_cpu(m, fonts)
    return is_torn


@hot
def changes_characters(m: Board, changed: int, cycle: int) -> bool:
    chip = m.antic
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
