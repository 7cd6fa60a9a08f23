"""Wires a disc controller to the board: its NMI, and the 1770's latch."""

from beamkit_emu.chips import wd1770
from beamkit_emu.chips.wd1770 import Wd1770
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.mos6502.registers import NMI
from beamkit_emu.machines.bbc.board import Board, Unemulated
from beamkit_emu.machines.bbc.peripherals import NMI_SOURCE
from beamkit_emu.system import note_unemulated

FIRST_DRIVE = 0x01  # in the latch. The other bits differ from board to board.


@hot
def follow_controller(m: Board, is_interrupting: bool, was_refused: bool) -> None:
    request = 1 << NMI_SOURCE if is_interrupting else 0
    if request & ~m.other_requests:
        m.cpu.inputs |= NMI
    m.other_requests = m.other_requests & ~(1 << NMI_SOURCE) | request
    if was_refused:
        note_unemulated(m, Unemulated.DISC.value)


@cold
def follow_1770(m: Board, fdc: Wd1770) -> None:
    follow_controller(m, wd1770.is_interrupting(fdc), fdc.was_refused)
    fdc.was_refused = False


@hot
def write_latch(fdc: Wd1770, value: int, side: int, single_density: int, running: int) -> None:
    """The last three arguments are the latch's bits with those meanings, on this board."""
    fdc.is_selected, fdc.side = value & FIRST_DRIVE != 0, 1 if value & side else 0
    fdc.is_single_density = value & single_density != 0
    if not value & running:
        wd1770.reset(fdc)
