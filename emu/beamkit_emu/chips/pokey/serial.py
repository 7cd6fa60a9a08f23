"""The serial port. Input is taken at the sender's speed, whatever the timers are set to."""

from beamkit_emu.arrays import item_at, set_byte
from beamkit_emu.chips.pokey.state import (
    FAST_1,
    FAST_3,
    FORCE_BREAK,
    INPUT_READY,
    LINK_1_AND_2,
    LINK_3_AND_4,
    LONGEST_FRAME,
    SERIAL_CLOCKS,
    Pokey,
    is_held,
)
from beamkit_emu.compiler import hot
from beamkit_emu.state import NEVER

BITS = 10  # with the start and stop bits
STOP_BIT = 0x200
LINKED_DELAY = 7  # clocks that a fast pair of timers takes beyond its count
RECEIVING, LINE_IS_LOW, OVERRUN = 0x02, 0x10, 0x20  # in SKSTAT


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
    if serial.sent_count < LONGEST_FRAME:
        set_byte(serial.sent, serial.sent_count, serial.serout)
        serial.sent_count, serial.sent_bit_clocks = serial.sent_count + 1, bit_clocks(pokey)
    return True


@hot
def bit_clocks(pokey: Pokey) -> int:
    """The clocks in a bit of output, or 0 unless a pair of timers on the fast clock makes them."""
    high = output_timer(pokey)
    wanted = FAST_3 | LINK_3_AND_4 if high == 3 else FAST_1 | LINK_1_AND_2
    if high < 0 or pokey.audctl & wanted != wanted:
        return 0
    count = item_at(pokey.timers, high).audf << 8 | item_at(pokey.timers, high - 1).audf
    return 2 * (count + LINKED_DELAY)


@hot
def start_receiving(pokey: Pokey, byte: int, clock: int, clocks_to_a_bit: int) -> None:
    serial = pokey.serial
    serial.incoming, serial.incoming_at = STOP_BIT | byte << 1, clock
    serial.incoming_bit_clocks = clocks_to_a_bit


@hot
def receive(pokey: Pokey) -> None:
    """Take the incoming byte, as its stop bit comes."""
    if not is_held(pokey):
        pokey.serial.serin = pokey.serial.incoming >> 1 & 0xFF
        pokey.serial.has_overrun |= pokey.latched & INPUT_READY != 0
        pokey.latched |= pokey.irqen & INPUT_READY


@hot
def input_status(pokey: Pokey, clock: int) -> int:
    """The bits of SKSTAT that are low."""
    serial = pokey.serial
    status, elapsed = OVERRUN * serial.has_overrun, clock - serial.incoming_at
    if not 0 <= elapsed < BITS * serial.incoming_bit_clocks:
        return status
    is_high = serial.incoming >> elapsed // serial.incoming_bit_clocks & 1
    return status | RECEIVING | (0 if is_high else LINE_IS_LOW)
