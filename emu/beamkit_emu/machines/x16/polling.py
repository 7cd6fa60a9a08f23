"""What `beamkit_emu.idling` needs to know of the X16."""

from beamkit_emu.chips.vera import composer, registers, sprites
from beamkit_emu.compiler import hot
from beamkit_emu.machines.x16.board import BANKED_RAM, VERA, VIAS, Board, next_timer
from beamkit_emu.state import NEVER


def is_plain(m: Board, address: int) -> bool:
    return address < VIAS


@hot
def steady_until(m: Board, address: int) -> int:
    """Of the chips, only VERA's flags and its count of lines are worth waiting on."""
    if address == VERA + registers.ISR:
        return horizon(m)
    if VERA + registers.CTRL <= address < VERA + registers.DISPLAY:
        return m.next_event
    return 0 if VIAS <= address < BANKED_RAM else NEVER


@hot
def horizon(m: Board) -> int:
    """Lines can be drawn later, unless one may be crowded, or a request repeated, on the way."""
    if m.requests or m.cpu.inputs or m.clock >= m.next_event or sprites.may_be_crowded(m.vera):
        return m.next_event
    return min(composer.next_flag(m.vera), next_timer(m))
