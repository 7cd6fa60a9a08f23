"""POKEY as the CPU and the keyboard see it."""

from beamkit_emu.arrays import item_at
from beamkit_emu.chips.pokey import noise, polynomials, serial, timers, voices
from beamkit_emu.chips.pokey.state import (
    BREAK_KEY,
    FAST_POTS,
    KEY,
    OUTPUT_DONE,
    OUTPUT_READY,
    SCAN_KEYS,
    SERIAL_CLOCKS,
    TIMER_1,
    TIMER_2,
    TIMER_4,
    TWO_TONE,
    Pokey,
    is_held,
)
from beamkit_emu.compiler import hot
from beamkit_emu.sound import SoundLog
from beamkit_emu.state import NEVER

NAMES = (
    "AUDF1/POT0 AUDC1/POT1 AUDF2/POT2 AUDC2/POT3 AUDF3/POT4 AUDC3/POT5 AUDF4/POT6 AUDC4/POT7"
    " AUDCTL/ALLPOT STIMER/KBCODE SKRES/RANDOM POTGO - SEROUT/SERIN IRQEN/IRQST SKCTL/SKSTAT"
)
AUDCTL, STIMER, SKRES, POTGO, SEROUT, IRQEN, SKCTL = 8, 9, 10, 11, 13, 14, 15
ALLPOT, KBCODE, RANDOM, SERIN, IRQST, SKSTAT = 8, 9, 10, 13, 14, 15

NO_PADDLE = 228  # where the count stops if nothing charges the line
KEY_DOWN, SHIFT_DOWN, KEY_OVERRUN = 0x04, 0x08, 0x40  # SKSTAT's bits are low when true


def power_on(pokey: Pokey) -> None:
    pokey.arrives_at = pokey.restart_at = pokey.resync_at = pokey.serial.pulse_at = NEVER
    pokey.kbcode = pokey.serial.serin = 0xFF
    for index in range(4):
        timers.reload(pokey, index, 0)


@hot
def catch_up(pokey: Pokey, log: SoundLog, clock: int) -> None:
    """Bring up to date all that the CPU can read. The voices are left asleep."""
    timers.catch_up(pokey, log, clock)
    noise.catch_up(pokey, clock)


@hot
def prepare_read(pokey: Pokey, log: SoundLog, register: int, clock: int) -> None:
    timers.catch_up(pokey, log, clock)
    if register == RANDOM:
        noise.catch_up(pokey, clock)


@hot
def prepare_write(pokey: Pokey, log: SoundLog, register: int, value: int, clock: int) -> None:
    """Catch up whatever a write affects.

    A new volume changes no state, so it wakes nothing unless someone listens. A sample player
    writes little else.
    """
    if register < AUDCTL and register & 1:
        index = register >> 1
        if log.is_on or (value ^ voices.control(pokey, index)) & voices.WAVEFORM:
            timers.catch_up(pokey, log, clock)
            voices.catch_up_pair(pokey, log, index % voices.FILTERS, clock)
        return
    timers.catch_up(pokey, log, clock)
    if register == AUDCTL or register == SKCTL:
        noise.catch_up(pokey, clock)
        voices.catch_up(pokey, log, clock)


@hot
def status(pokey: Pokey) -> int:
    """The end of output is not latched, and shows even when it is not enabled."""
    return pokey.latched | (0 if pokey.serial.bits_left else OUTPUT_DONE)


@hot
def requests(pokey: Pokey) -> int:
    return status(pokey) & pokey.irqen


@hot
def next_event(pokey: Pokey) -> int:
    """The first clock at which `requests` could change by itself."""
    waiting = pokey.irqen & ~pokey.latched
    if not waiting & ~(KEY | BREAK_KEY):
        return NEVER
    is_sending = waiting & (OUTPUT_DONE | OUTPUT_READY) and serial.is_busy(pokey)
    if is_sending or pokey.skctl & TWO_TONE:
        return timers.next_change(pokey)
    due = min(pokey.restart_at, pokey.arrives_at if pokey.arriving & waiting else NEVER)
    for index in range(4):
        partner = timers.interrupt_of(index ^ 1) if timers.is_linked(pokey, index) else 0
        if waiting & (timers.interrupt_of(index) | partner):
            due = min(due, item_at(pokey.timers, index).borrow_at)
    return due


@hot
def read(pokey: Pokey, register: int, clock: int) -> int:
    if register <= ALLPOT:
        period = 1 if pokey.skctl & FAST_POTS else timers.PERIOD_15K
        count = min((clock - pokey.pots_started_at) // period, NO_PADDLE)
        return count if register < ALLPOT else 0xFF if count < NO_PADDLE else 0
    if register == KBCODE:
        return pokey.kbcode
    if register == RANDOM:
        return noise.random(pokey)
    if register == SERIN:
        return pokey.serial.serin
    if register == IRQST:
        return status(pokey) ^ 0xFF
    if register == SKSTAT:
        low = pokey.key_is_down * KEY_DOWN | pokey.shift_is_down * SHIFT_DOWN
        return (low | pokey.key_overrun * KEY_OVERRUN | serial.input_status(pokey, clock)) ^ 0xFF
    return 0xFF


@hot
def is_steady(pokey: Pokey, register: int, clock: int) -> bool:
    """Whether `read` gives the same until the `next_event`, or until another byte comes in."""
    port = pokey.serial
    if pokey.latched & (TIMER_1 | TIMER_2 | TIMER_4):
        return False  # a read may find that it has been repeated
    if register == SKSTAT:
        return clock >= port.incoming_at + serial.BITS * port.incoming_bit_clocks
    if register == IRQST:
        return not serial.is_busy(pokey)
    return register > ALLPOT and register != RANDOM


@hot
def write(pokey: Pokey, register: int, value: int, clock: int) -> None:
    if register < AUDCTL:
        if register & 1:
            item_at(pokey.timers, register >> 1).audc = value
        else:
            item_at(pokey.timers, register >> 1).audf = value
    elif register == AUDCTL or register == SKCTL:
        timers.pause(pokey, clock)
        if register == AUDCTL:
            pokey.audctl = value
        else:
            write_skctl(pokey, value, clock)
        timers.resume(pokey, clock)
        polynomials.follow_register(pokey)
    elif register == STIMER:
        pokey.restart_at = clock + timers.RESTART_DELAY
    elif register == SKRES:
        pokey.key_overrun = pokey.serial.has_overrun = False
    elif register == POTGO:
        pokey.pots_started_at = clock
    elif register == SEROUT:
        pokey.serial.serout, pokey.serial.is_full = value, True
    elif register == IRQEN:
        pokey.irqen = value
        pokey.latched &= value


@hot
def write_skctl(pokey: Pokey, value: int, clock: int) -> None:
    if is_held(pokey):
        pokey.started_at = clock
    pokey.skctl = value
    if is_held(pokey):
        pokey.serial.is_full, pokey.serial.bits_left = False, 0
    if not value & SERIAL_CLOCKS:
        pokey.serial.clock_is_high = False
    if not value & SCAN_KEYS:
        pokey.key_is_down = False


def press_key(pokey: Pokey, code: int) -> None:
    """While one key is down, others are ignored."""
    if pokey.skctl & SCAN_KEYS and not pokey.key_is_down:
        pokey.kbcode, pokey.key_is_down = code, True
        pokey.key_overrun |= pokey.latched & KEY != 0
        pokey.latched |= pokey.irqen & KEY


def press_break(pokey: Pokey) -> None:
    if pokey.skctl & SCAN_KEYS:
        pokey.latched |= pokey.irqen & BREAK_KEY
