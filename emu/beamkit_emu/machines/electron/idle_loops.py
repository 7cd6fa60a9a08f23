"""What `beamkit_emu.loop_skipping` needs to know of the Electron."""

from beamkit_emu import loop_skipping
from beamkit_emu.cpu.mos6502.idle_loops import LOOP_SKIPPING
from beamkit_emu.machines.electron import bus
from beamkit_emu.machines.electron.board import Board


def is_cpu_only_ram(m: Board, address: int) -> bool:
    return bus.write_index(m, address) >= 0


def skip_limit(m: Board) -> int:
    return m.ram_event


def clock_phase(m: Board) -> int:
    """The stretch of a 1 MHz access depends on which half of a 1 MHz cycle it starts in."""
    return m.clock & 1


WIRING = LOOP_SKIPPING | {
    loop_skipping.is_cpu_only_ram: is_cpu_only_ram,
    loop_skipping.clock_phase: clock_phase,
    loop_skipping.skip_limit: skip_limit,
}
