"""What `beamkit_emu.idling` needs to know of the Electron, to leap over a loop that waits."""

from beamkit_emu import idling
from beamkit_emu.cpu.mos6502.idling import IDLING
from beamkit_emu.machines.electron import video
from beamkit_emu.machines.electron.board import RAM_END, Board


def is_plain(m: Board, address: int) -> bool:
    return address < RAM_END and not video.is_ahead_of_beam(m, address)


def horizon(m: Board) -> int:
    return m.ram_event


def phase(m: Board) -> int:
    return m.clock & 1


WIRING = IDLING | {idling.is_plain: is_plain, idling.phase: phase, idling.horizon: horizon}
