"""What `beamkit_emu.idling` needs to know of the Electron, to leap over a loop that waits."""

from beamkit_emu import idling
from beamkit_emu.chips.electron_ula import beam
from beamkit_emu.chips.electron_ula.state import GRAPHICS_LINES, clocks_per_byte
from beamkit_emu.cpu.mos6502.idling import IDLING
from beamkit_emu.machines.electron.board import Board
from beamkit_emu.machines.electron.bus import is_irq_changing
from beamkit_emu.machines.electron.video import LOWEST_SCREEN


def is_plain(m: Board, address: int) -> bool:
    return address < LOWEST_SCREEN


def phase(m: Board) -> int:
    return m.clock & 1


def horizon(m: Board) -> int:
    """In modes 0 to 3, each line of the picture holds the CPU up."""
    is_contended = clocks_per_byte(m.ula) == 1 and m.ula.line < GRAPHICS_LINES
    return m.ram_event if is_contended or is_irq_changing(m) else beam.next_field_event(m.ula)


WIRING = IDLING | {idling.is_plain: is_plain, idling.phase: phase, idling.horizon: horizon}
