"""Players and missiles: shift registers that are loaded as the beam reaches their position."""

from beamkit_emu.arrays import byte_at, item_at, set_byte
from beamkit_emu.chips.gtia.state import COLOUR_CLOCKS, MISSILES, OBJECTS, Gtia
from beamkit_emu.compiler import cold, hot


@hot
def start_line(gtia: Gtia) -> None:
    if gtia.has_objects:
        for position in range(COLOUR_CLOCKS):
            set_byte(gtia.present, position, 0)
    gtia.shifted, gtia.has_objects = 0, False


@hot
def shift_up_to(gtia: Gtia, position: int) -> None:
    end = min(position, COLOUR_CLOCKS)
    if end <= gtia.shifted:
        return
    for index in range(OBJECTS):
        each = item_at(gtia.objects, index)
        if each.graphics | each.shifter:
            shift(gtia, index, end)
    gtia.shifted = end


@cold
def shift(gtia: Gtia, index: int, end: int) -> None:
    """A new image is ORed into what is left of the last."""
    each, position = item_at(gtia.objects, index), gtia.shifted
    shifter, phase = each.shifter, each.phase
    while position < end:
        if not shifter:
            if not position <= each.position < end:
                break
            position = each.position
        phase = 0 if position == each.position else (phase + 1) & each.size
        shifter = shifter if phase else shifter << 1 & 0xFF
        shifter |= each.graphics if position == each.position else 0
        if shifter >> 7:
            set_byte(gtia.present, position, byte_at(gtia.present, position) | 1 << index)
            gtia.has_objects = True
        position += 1
    each.shifter, each.phase = shifter, phase if shifter else 0


@hot
def set_missiles(gtia: Gtia, value: int, delayed: int) -> None:
    for missile in range(4):
        if not delayed >> missile & 1:
            item_at(gtia.objects, MISSILES + missile).graphics = value >> 2 * missile << 6 & 0xC0


@hot
def take_missiles(gtia: Gtia, value: int, line: int) -> None:
    """VDELAY does not delay: it ignores the data of even lines."""
    set_missiles(gtia, value, 0 if line & 1 else gtia.vdelay)


@hot
def take_player(gtia: Gtia, player: int, value: int, line: int) -> None:
    if line & 1 or not gtia.vdelay >> 4 >> player & 1:
        item_at(gtia.objects, player).graphics = value
