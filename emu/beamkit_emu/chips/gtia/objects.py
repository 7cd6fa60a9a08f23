"""Players and missiles: shift registers that are loaded as the beam reaches their position."""

import numpy as np

from beamkit_emu.arrays import byte_at, fill, item_at
from beamkit_emu.chips import lanes
from beamkit_emu.chips.gtia.state import COLOUR_CLOCKS, LEFT, MISSILES, OBJECTS, ROOM, Gtia
from beamkit_emu.compiler import cold, hot
from beamkit_emu.compiler.vectors import LANES, load, store, where
from beamkit_emu.state import Bytes

# The bits of a size mask a counter, and the register shifts when that is 0. So a size of 2 is
# normal, unless it is set in mid-bit. Then the counter sticks.
STUCK = 2
WIDEST = 0xE0  # where a wide playfield ends
SCALES = np.array([0, 1, 0, 2], np.uint8)  # for each size, a bit is 1 << this colour clocks wide

# For each scale, the bit of the register that each colour clock shows. The last is for a stuck one.
_SHOWN_BITS = np.concatenate(
    [0x80 >> np.arange(2 * LANES) // width for width in (1, 2, 4, 2 * LANES)]
).astype(np.uint8)
_STUCK_SCALE = 3


@hot
def has_any(gtia: Gtia) -> bool:
    """Whether any object may be present in this line so far."""
    return gtia.objects_right != 0


@hot
def shift_up_to(gtia: Gtia, position: int) -> None:
    """Run the shifters up to a colour clock.

    A whole line is left as the last one was, if no register has changed and no shifter has bits
    left.
    """
    end = min(position, COLOUR_CLOCKS)
    if end > gtia.shifted and not (gtia.objects_repeat and end == COLOUR_CLOCKS):
        shift_all(gtia, end)
    gtia.shifted = max(gtia.shifted, end)


@cold
def shift_all(gtia: Gtia, end: int) -> None:
    """A new image is ORed into what is left of the last."""
    if gtia.shifted == 0 and has_any(gtia):
        fill(gtia.present, 0, ROOM, 0)
        gtia.objects_left, gtia.objects_right = ROOM, 0
    left_over = 0
    for index in range(OBJECTS):
        each = item_at(gtia.objects, index)
        left_over |= each.shifter
        loads_at = each.position if gtia.shifted <= each.position < end else end
        if each.shifter and gtia.shifted < loads_at:
            each.phase = (each.phase + 1) & each.size
            each.shifter = each.shifter if each.phase else each.shifter << 1 & 0xFF
            shift_out(gtia, index, gtia.shifted, loads_at)
        if loads_at < end and each.graphics | each.shifter:
            each.phase, each.shifter = 0, each.shifter << 1 & 0xFF | each.graphics
            shift_out(gtia, index, loads_at, end)
        left_over |= each.shifter
    gtia.objects_repeat = end - gtia.shifted == COLOUR_CLOCKS and not left_over


@hot
def shift_out(gtia: Gtia, index: int, start: int, end: int) -> None:
    """Show an object between two colour clocks.

    Its register has been clocked for `start` already.
    """
    each = item_at(gtia.objects, index)
    if each.phase == STUCK and each.size == STUCK:
        for position in range(start, end, LANES):
            show(gtia, index, _STUCK_SCALE, position, end)
        return
    scale = byte_at(SCALES, each.size)
    show(gtia, index, scale, start, min(end, start + (8 << scale)))
    clocks = each.phase + end - start - 1
    each.shifter = each.shifter << min(clocks >> scale, 8) & 0xFF
    each.phase = clocks & (1 << scale) - 1 if each.shifter else 0


@hot
def show(gtia: Gtia, index: int, scale: int, start: int, end: int) -> None:
    """Add an object's pixels to `present`, unless it is hidden in the horizontal blank."""
    each = item_at(gtia.objects, index)
    if end <= LEFT or start >= WIDEST:
        return
    bits = load(_SHOWN_BITS, 2 * LANES * scale + each.phase) & each.shifter
    image = where(bits, lanes.first(end - start), 0) & 1 << index
    store(gtia.present, start, load(gtia.present, start) | image)
    gtia.objects_left = min(gtia.objects_left, start)
    gtia.objects_right = max(gtia.objects_right, end)


@hot
def set_graphics(gtia: Gtia, index: int, value: int) -> int:
    """Set an object's graphics, and give the bits that have changed."""
    each = item_at(gtia.objects, index)
    before, each.graphics = each.graphics, value
    return before ^ value


@hot
def set_missiles(gtia: Gtia, value: int, delayed: int) -> None:
    changed = 0
    for missile in range(4):
        if not delayed >> missile & 1:
            changed |= set_graphics(gtia, MISSILES + missile, value >> 2 * missile << 6 & 0xC0)
    gtia.objects_repeat &= changed == 0


@hot
def take_missiles(gtia: Gtia, value: int, line: int) -> None:
    """VDELAY does not delay: it ignores the data of even lines."""
    set_missiles(gtia, value, 0 if line & 1 else gtia.vdelay)


@hot
def take_players(gtia: Gtia, bus: Bytes, cycle: int, line: int) -> None:
    changed, delayed = 0, 0 if line & 1 else gtia.vdelay >> 4
    for player in range(4):
        if not delayed >> player & 1:
            changed |= set_graphics(gtia, player, byte_at(bus, cycle + player))
    gtia.objects_repeat &= changed == 0
