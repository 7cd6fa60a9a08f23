"""The joypad."""

from beamkit_emu.compiler import hot
from beamkit_emu.machines.game_boy.board import JOYPAD_INTERRUPT, Board, request

P1 = 0xFF00
BUTTONS = "RIGHT LEFT UP DOWN A B SELECT START".split()
SELECTS_DIRECTIONS, SELECTS_BUTTONS = 0x10, 0x20  # when clear


@hot
def lines(m: Board) -> int:
    directions = 0 if m.joypad_select & SELECTS_DIRECTIONS else m.buttons
    buttons = 0 if m.joypad_select & SELECTS_BUTTONS else m.buttons >> 4
    return ~(directions | buttons) & 0x0F


@hot
def is_held(m: Board) -> bool:
    """Whether any of the buttons that P1 selects is held."""
    return lines(m) != 0x0F


@hot
def change(m: Board, select: int, buttons: int) -> None:
    before = lines(m)
    m.joypad_select, m.buttons = select & (SELECTS_DIRECTIONS | SELECTS_BUTTONS), buttons
    if before & ~lines(m):
        request(m, JOYPAD_INTERRUPT, m.clock)
