"""What `beamkit_emu.loop_skipping` needs to know of the X16."""

from beamkit_emu import loop_skipping
from beamkit_emu.chips.vera import composer, registers, sprites
from beamkit_emu.compiler import hot
from beamkit_emu.cpu.mos6502.idle_loops import LOOP_SKIPPING
from beamkit_emu.machines.x16.board import BANKED_RAM, VERA, VIAS, Board, next_timer
from beamkit_emu.state import NEVER


def is_cpu_only_ram(m: Board, address: int) -> bool:
    return address < VIAS


@hot
def steady_until(m: Board, address: int) -> int:
    """Until when a read gives the same byte.

    Of the chips, only VERA's flags and lines are followed.
    """
    if address == VERA + registers.ISR:
        return skip_limit(m)
    if VERA + registers.CTRL <= address < VERA + registers.DISPLAY:
        return m.next_event
    return 0 if VIAS <= address < BANKED_RAM else NEVER


@hot
def skip_limit(m: Board) -> int:
    """The next flag that VERA or a timer raises.

    Lines can be drawn after the skip, since an idle loop does not write to VERA. But the skip ends
    with this line if a later one may report crowded sprites or a repeated request.
    """
    if m.requests or m.cpu.inputs or m.clock >= m.next_event or sprites.may_be_crowded(m.vera):
        return m.next_event
    return min(composer.next_flag(m.vera), next_timer(m))


WIRING = LOOP_SKIPPING | {
    loop_skipping.is_cpu_only_ram: is_cpu_only_ram,
    loop_skipping.skip_limit: skip_limit,
}
