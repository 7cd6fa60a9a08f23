"""The output half of the serial port. Nothing is listening, but programs time things by it."""

from beamkit_emu.chips.pokey.state import FORCE_BREAK, SERIAL_CLOCKS, Pokey
from beamkit_emu.compiler import hot
from beamkit_emu.state import NEVER

BITS = 10  # with the start and stop bits
STOP_BIT = 0x200


@hot
def output_timer(pokey: Pokey) -> int:
    """The index of the timer that clocks the output, or -1 for the external clock."""
    clocks = (pokey.skctl & SERIAL_CLOCKS) >> 4
    return -1 if clocks < 2 else 3 if clocks < 6 else 1


@hot
def is_busy(pokey: Pokey) -> bool:
    """With the external clock, which nothing drives, a byte waits for ever."""
    return output_timer(pokey) >= 0 and (pokey.serial.is_full or pokey.serial.bits_left > 0)


@hot
def sends_one(pokey: Pokey) -> bool:
    serial = pokey.serial
    return not pokey.skctl & FORCE_BREAK and (not serial.bits_left or serial.shifter & 1 != 0)


@hot
def pulse(pokey: Pokey) -> bool:
    """Two of the timer's pulses make a bit. True if SEROUT has just been emptied."""
    serial = pokey.serial
    serial.clock_is_high, serial.pulse_at = not serial.clock_is_high, NEVER
    if not serial.clock_is_high:
        return False
    serial.shifter >>= 1
    serial.bits_left = max(serial.bits_left - 1, 0)
    if serial.bits_left or not serial.is_full:
        return False
    serial.shifter, serial.bits_left, serial.is_full = STOP_BIT | serial.serout << 1, BITS, False
    return True
