"""The Game Boy's serial port, with nothing plugged into it."""

from beamkit_emu.compiler import cold, hot
from beamkit_emu.state import NEVER

SB, SC = 0xFF01, 0xFF02
TRANSFERRING, INTERNAL_CLOCK = 0x80, 0x01
BIT_CLOCKS = 512


class Serial:
    data: int
    control: int
    bits_left: int
    due: int  # the clock of the next shift, or NEVER


@hot
def read(serial: Serial, address: int) -> int:
    return serial.data if address == SB else serial.control | 0x7E


@hot
def write(serial: Serial, address: int, value: int, now: int, divider: int) -> None:
    if address == SB:
        serial.data = value
    else:
        serial.control, serial.bits_left = value, 8
        follow_divider(serial, now, divider)


@hot
def follow_divider(serial: Serial, now: int, divider: int) -> None:
    """The bit clock comes from the divider. With no partner, an external one never ticks."""
    running = serial.control & (TRANSFERRING | INTERNAL_CLOCK) == TRANSFERRING | INTERNAL_CLOCK
    serial.due = now + BIT_CLOCKS - divider % BIT_CLOCKS if running else NEVER


@cold
def shift(serial: Serial) -> bool:
    """Call this when it is due. True after the last bit, which requests an interrupt."""
    serial.data = (serial.data << 1 | 1) & 0xFF
    serial.bits_left -= 1
    if serial.bits_left:
        serial.due += BIT_CLOCKS
    else:
        serial.control, serial.due = serial.control & ~TRANSFERRING, NEVER
    return not serial.bits_left
