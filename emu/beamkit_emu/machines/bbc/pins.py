"""Where a machine that is built on the Model B's board differs. The defaults are the Model B's."""

from beamkit_emu.compiler import pin
from beamkit_emu.machines import sideways
from beamkit_emu.machines.bbc.board import RAM_END, Board
from beamkit_emu.state import NEVER


@pin
def load(m: Board, address: int) -> int:
    """Read memory as it is paged. The address is not a chip's."""
    return sideways.load(m, address)


@pin
def store(m: Board, address: int, value: int) -> None:
    sideways.store(m, address, value)


@pin
def map_banks(m: Board) -> None:
    """Bring the page table into line with the latches."""
    sideways.map_slot(m)


@pin
def screen_offset(m: Board) -> int:
    """Where in `memory` the video's RAM starts."""
    return 0


@pin
def teletext_page(m: Board, crtc_address: int) -> int:
    """Where mode 7's screen is. The lower place is for a Model A, which has half the RAM."""
    return (RAM_END if crtc_address & 0x800 else RAM_END // 2) - 0x400


@pin
def wake_other_chips(m: Board) -> None:
    """Wake any chips besides the video, the keyboard and the VIAs."""


@pin
def other_chips_due(m: Board) -> int:
    return NEVER
