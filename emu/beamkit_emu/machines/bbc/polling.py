"""What `beamkit_emu.idling` needs to know of the board, to leap over a loop that waits."""

from beamkit_emu import idling
from beamkit_emu.chips import via6522
from beamkit_emu.compiler import hot
from beamkit_emu.cpu.mos6502.idling import IDLING
from beamkit_emu.machines.bbc import peripherals, video_sleep
from beamkit_emu.machines.bbc.board import Board


@hot
def note_via_read(m: Board, via: via6522.Via, register: int) -> None:
    """The other chips reach a VIA only as they wake."""
    until = via6522.steady_until(via, register, m.clock)
    idling.note_read(m, min(until, min(m.video.due, peripherals.other_chips_due(m))))


def is_plain(m: Board, address: int) -> bool:
    return video_sleep.place_out_of_sight(m, address) >= 0


def phase(m: Board) -> int:
    return m.clock & 1


def horizon(m: Board) -> int:
    """A run with a log may wake on each line too, but a loop that logs nothing need not."""
    due = min(peripherals.next_event(m), m.video.due)
    return min(due, peripherals.before_repeat(m)) if m.trace.logging else due


WIRING = IDLING | {idling.is_plain: is_plain, idling.phase: phase, idling.horizon: horizon}
