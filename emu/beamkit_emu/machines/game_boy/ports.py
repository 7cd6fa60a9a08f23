"""The joypad, and the serial port with nothing plugged into it."""

from beamkit_emu.chips import dmg_timer
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.game_boy.board import JOYPAD_INTERRUPT, SERIAL_INTERRUPT, Board, request
from beamkit_emu.state import NEVER

P1, SB, SC = range(0xFF00, 0xFF03)
BUTTONS = "RIGHT LEFT UP DOWN A B SELECT START".split()
SELECTS_DIRECTIONS, SELECTS_BUTTONS = 0x10, 0x20  # when clear
TRANSFERRING, INTERNAL_CLOCK = 0x80, 0x01
BIT_CLOCKS = 512


@hot
def joypad_lines(m: Board) -> int:
    directions = 0 if m.joypad_select & SELECTS_DIRECTIONS else m.buttons
    buttons = 0 if m.joypad_select & SELECTS_BUTTONS else m.buttons >> 4
    return ~(directions | buttons) & 0x0F


@hot
def change_joypad(m: Board, select: int, buttons: int) -> None:
    before = joypad_lines(m)
    m.joypad_select, m.buttons = select & (SELECTS_DIRECTIONS | SELECTS_BUTTONS), buttons
    if before & ~joypad_lines(m):
        request(m, JOYPAD_INTERRUPT, m.clock)


@hot
def write_serial_control(m: Board, value: int) -> None:
    m.serial.control, m.serial.bits_left = value, 8
    plan_serial(m)


@hot
def plan_serial(m: Board) -> None:
    """The bit clock comes from the divider. With no partner, an external one never ticks."""
    running = m.serial.control & (TRANSFERRING | INTERNAL_CLOCK) == TRANSFERRING | INTERNAL_CLOCK
    phase = dmg_timer.divider(m.timer, m.clock) % BIT_CLOCKS
    m.serial.due = m.clock + BIT_CLOCKS - phase if running else NEVER


@cold
def shift_serial(m: Board) -> None:
    serial = m.serial
    serial.data = (serial.data << 1 | 1) & 0xFF
    serial.bits_left -= 1
    if serial.bits_left:
        serial.due += BIT_CLOCKS
    else:
        request(m, SERIAL_INTERRUPT, serial.due)
        serial.control, serial.due = serial.control & ~TRANSFERRING, NEVER
