"""POKEY's registers and counters."""

from typing import Annotated

from beamkit_emu.compiler import hot
from beamkit_emu.state import Bytes

# Bits of AUDCTL.
SLOW_CLOCK, LINK_3_AND_4, LINK_1_AND_2, FAST_3, FAST_1, SHORT_NOISE = 1, 8, 0x10, 0x20, 0x40, 0x80
FILTER_1 = 4  # and the bit below is channel 2's

# Bits of SKCTL. With neither of the first two, the chip is held in its initial state.
DEBOUNCE, SCAN_KEYS, FAST_POTS, TWO_TONE, ASYNCHRONOUS = 1, 2, 4, 8, 0x10
SERIAL_CLOCKS, FORCE_BREAK = 0x70, 0x80

# Bits of IRQEN and IRQST.
TIMER_1, TIMER_2, TIMER_4, OUTPUT_DONE, OUTPUT_READY, KEY, BREAK_KEY = 1, 2, 4, 8, 0x10, 0x40, 0x80
INPUT_READY = 0x20

LONGEST_FRAME = 257  # on the serial bus: a sector and its checksum


class Timer:
    audf: int
    audc: int
    ticks_left: int  # while `borrow_at` is NEVER: it is stopped, or counts its partner's borrows
    borrow_at: int


class Voice:
    clock: int  # up to which it has been played
    pulses: int  # from its timer, that it has yet to take
    pulses_at: int  # the first of those
    interval: int
    is_high: bool
    is_inverted: bool  # by the high-pass filter's flip-flop


class Serial:
    serout: int
    is_full: bool  # SEROUT holds a byte that has yet to be sent
    shifter: int  # the bits to go, from the one on the line
    bits_left: int
    clock_is_high: bool
    pulse_at: int
    sent: Annotated[Bytes, LONGEST_FRAME]  # for whatever is listening, which resets the count
    sent_count: int
    sent_bit_clocks: int
    incoming: int  # the bits of the byte on the input line, from its start bit
    incoming_at: int
    incoming_bit_clocks: int
    serin: int
    has_overrun: bool


class Pokey:
    audctl: int
    skctl: int
    irqen: int
    latched: int  # interrupts
    repeated: int  # those that came again before they had been cleared
    arriving: int  # those that are latched at `arrives_at`
    arrives_at: int
    started_at: int  # when the initial state ended, which sets the phase of the slow clocks
    restart_at: int  # STIMER takes effect
    resync_at: int  # two-tone mode restarts timers 1 and 2
    timers: Annotated[list[Timer], 4]
    voices: Annotated[list[Voice], 4]
    serial: Serial
    noise: int  # 17 bits
    noise_at: int
    noise_origin: int  # a clock at which the channels heard the start of its sequence
    pots_started_at: int
    kbcode: int
    key_is_down: bool
    shift_is_down: bool
    key_overrun: bool


@hot
def is_held(pokey: Pokey) -> bool:
    """Whether SKCTL holds the chip in its initial state."""
    return not pokey.skctl & (DEBOUNCE | SCAN_KEYS)
