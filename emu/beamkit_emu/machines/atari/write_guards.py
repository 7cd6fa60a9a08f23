"""The blocks of memory that ANTIC may read, in which a write must take the slow path.

ANTIC's fetches are put off until something depends on them. That is exact only if the memory is
still as it was, so a write to a guarded block makes ANTIC catch up first.
"""

from beamkit_emu.arrays import byte_at
from beamkit_emu.chips.antic import playfield
from beamkit_emu.chips.antic.state import (
    FIRST_BITMAP_MODE,
    LINE_BUFFER_SIZE,
    MODE,
    OBJECTS_SIZE,
    Antic,
    is_displaying,
)
from beamkit_emu.compiler import hot
from beamkit_emu.machines.atari.board import OS_BIT, OS_ROM, Board, block_of, blocks
from beamkit_emu.system import MISSING_ROM, note_unemulated
from beamkit_emu.tracing.marks import IS_STAND_IN


@hot
def screen_blocks(antic: Antic) -> int:
    return block_of(antic.scan) | block_of(playfield.scanned(antic.scan, LINE_BUFFER_SIZE))


@hot
def font_block(antic: Antic) -> int:
    return block_of(antic.chbase << 8)


@hot
def object_blocks(antic: Antic) -> int:
    start = (antic.pmbase & 0xF8) << 8
    return blocks(start, start + OBJECTS_SIZE)


@hot
def list_and_object_blocks(antic: Antic) -> int:
    """The blocks that may be read as the next line starts."""
    return block_of(antic.display_list) | object_blocks(antic)


@hot
def update(m: Board) -> None:
    """Guard the ROMs, the hardware, and whatever this line or a quiet line after it may read."""
    antic = m.antic
    m.guarded = m.read_only
    if m.quiet_lines and antic.fetches_missiles and is_displaying(antic):
        m.guarded |= object_blocks(antic)
    if antic.plan.period and antic.is_first_row:
        m.guarded |= screen_blocks(antic)
    if antic.plan.period and antic.instruction & MODE < FIRST_BITMAP_MODE:
        m.guarded |= font_block(antic)
        if lacks_font(m):
            note_unemulated(m, MISSING_ROM)


@hot
def lacks_font(m: Board) -> bool:
    """Whether CHBASE points into the built-in system, where the real ROM has another font."""
    claims = byte_at(m.trace.claims, m.antic.chbase << 8 & ~0x1FF)
    return claims & IS_STAND_IN != 0 and m.antic.chbase << 8 >= OS_ROM and m.roms & OS_BIT != 0
