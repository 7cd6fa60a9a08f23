"""What `beamkit_emu.loop_skipping` needs to know of the Model B's board."""

from beamkit_emu import loop_skipping
from beamkit_emu.chips import via6522
from beamkit_emu.compiler import hot
from beamkit_emu.cpu.mos6502.idle_loops import LOOP_SKIPPING
from beamkit_emu.machines.bbc import peripherals, video_sleep
from beamkit_emu.machines.bbc.board import Board


@hot
def note_via_read(m: Board, via: via6522.Via, register: int) -> None:
    """A VIA's register changes only by its timers, or as another chip wakes and signals to it."""
    until = via6522.steady_until(via, register, m.clock)
    loop_skipping.note_read(m, min(until, min(m.video.due, peripherals.other_chips_due(m))))


def is_cpu_only_ram(m: Board, address: int) -> bool:
    return video_sleep.fast_write_index(m, address) >= 0


def clock_phase(m: Board) -> int:
    """The stretch of a 1 MHz access depends on which half of a 1 MHz cycle it starts in."""
    return m.clock & 1


def skip_limit(m: Board) -> int:
    """When a chip must wake. A loop that logs nothing need not wake the video for each line."""
    due = min(peripherals.next_event(m), m.video.due)
    return min(due, peripherals.line_before_repeated_request(m)) if m.trace.logging else due


WIRING = LOOP_SKIPPING | {
    loop_skipping.is_cpu_only_ram: is_cpu_only_ram,
    loop_skipping.clock_phase: clock_phase,
    loop_skipping.skip_limit: skip_limit,
}
