"""The four timers, which are kept as the clock at which each next borrows."""

from beamkit_emu.arrays import item_at
from beamkit_emu.chips.pokey import serial, voices
from beamkit_emu.chips.pokey.state import (
    ASYNCHRONOUS,
    FAST_1,
    FAST_3,
    LINK_1_AND_2,
    LINK_3_AND_4,
    OUTPUT_READY,
    SLOW_CLOCK,
    TIMER_1,
    TIMER_2,
    TIMER_4,
    TWO_TONE,
    Pokey,
    is_held,
)
from beamkit_emu.compiler import cold, hot
from beamkit_emu.sound import SoundLog
from beamkit_emu.state import NEVER

BORROW_DELAY = 3  # from the tick that counts past zero to the reload
RESTART_DELAY, RESYNC_DELAY, SERIAL_DELAY = 3, 2, 3
# The 64 kHz and 15 kHz clocks: cycles to a tick, and to the first after the initial state.
PERIOD_64K, FIRST_64K, PERIOD_15K, FIRST_15K = 28, 21, 114, 80


@hot
def is_linked(pokey: Pokey, index: int) -> bool:
    return pokey.audctl & (LINK_1_AND_2 if index < 2 else LINK_3_AND_4) != 0


@hot
def waits_for_start_bit(pokey: Pokey, index: int) -> bool:
    return index >= 2 and pokey.skctl & ASYNCHRONOUS != 0


@hot
def tick_period(pokey: Pokey, index: int) -> int:
    """0 if no clock drives the timer."""
    if waits_for_start_bit(pokey, index) or (index & 1 and is_linked(pokey, index)):
        return 0
    if (index == 0 and pokey.audctl & FAST_1) or (index == 2 and pokey.audctl & FAST_3):
        return 1
    if is_held(pokey):
        return 0
    return PERIOD_15K if pokey.audctl & SLOW_CLOCK else PERIOD_64K


@cold
def count_from(pokey: Pokey, index: int, clock: int, ticks: int) -> None:
    timer, period = item_at(pokey.timers, index), tick_period(pokey, index)
    timer.ticks_left, timer.borrow_at = ticks, NEVER
    if period:
        timer.borrow_at = clock - since_tick(pokey, period, clock) + ticks * period + BORROW_DELAY


@hot
def since_tick(pokey: Pokey, period: int, clock: int) -> int:
    if period == PERIOD_15K:
        return (clock - pokey.started_at - FIRST_15K) % PERIOD_15K
    return 0 if period == 1 else (clock - pokey.started_at - FIRST_64K) % PERIOD_64K


@hot
def reload(pokey: Pokey, index: int, clock: int) -> None:
    count_from(pokey, index, clock, item_at(pokey.timers, index).audf + 1)


@cold
def pause(pokey: Pokey, clock: int) -> None:
    """Turn the timers back into counts, before their clocks are changed."""
    for index in range(4):
        timer, period = item_at(pokey.timers, index), tick_period(pokey, index)
        if waits_for_start_bit(pokey, index):
            timer.ticks_left = timer.audf + 1
        elif period and timer.borrow_at - BORROW_DELAY > clock:
            timer.ticks_left = (timer.borrow_at - BORROW_DELAY - clock + period - 1) // period
            timer.borrow_at = NEVER


@cold
def resume(pokey: Pokey, clock: int) -> None:
    for index in range(4):
        timer = item_at(pokey.timers, index)
        if timer.borrow_at == NEVER:
            count_from(pokey, index, clock, timer.ticks_left)


@hot
def next_change(pokey: Pokey) -> int:
    due = min(pokey.arrives_at, pokey.restart_at, pokey.resync_at, pokey.serial.pulse_at)
    for index in range(4):
        due = min(due, item_at(pokey.timers, index).borrow_at)
    return due


@cold
def catch_up(pokey: Pokey, log: SoundLog, clock: int) -> None:
    while next_change(pokey) <= clock:
        now = next_change(pokey)
        if now == pokey.arrives_at:
            pokey.repeated |= pokey.arriving & pokey.latched
            pokey.latched |= pokey.arriving & pokey.irqen
            pokey.arriving, pokey.arrives_at = 0, NEVER
        if now == pokey.serial.pulse_at and serial.pulse(pokey):
            pokey.latched |= OUTPUT_READY & pokey.irqen
        if now == pokey.restart_at:
            voices.restart(pokey, log, now)
        if now == pokey.restart_at or now == pokey.resync_at:
            restart(pokey, now)
        for index in range(4):
            if item_at(pokey.timers, index).borrow_at == now:
                borrow(pokey, index, now)
                period = period_of(pokey, index)
                voices.add_pulse(pokey, log, index, now, period)
                if now + 2 * period < clock:
                    skip_periods(pokey, index, period, clock)


@hot
def restart(pokey: Pokey, clock: int) -> None:
    """Reload the timers for STIMER, or the first two for two-tone mode. This wins over a borrow."""
    for index in range(4 if clock == pokey.restart_at else 2):
        reload(pokey, index, clock)
    pokey.restart_at = NEVER if clock == pokey.restart_at else pokey.restart_at
    pokey.resync_at = NEVER if clock == pokey.resync_at else pokey.resync_at


@hot
def borrow(pokey: Pokey, index: int, clock: int) -> None:
    """The low timer of a pair is reloaded only with the high one. Till then it wraps round."""
    if not is_linked(pokey, index):
        reload(pokey, index, clock)
    elif index & 1:
        reload(pokey, index - 1, clock)
        reload(pokey, index, clock)
    else:
        count_from(pokey, index, clock - BORROW_DELAY, 256)
        high = item_at(pokey.timers, index + 1)
        high.ticks_left -= 1
        if high.ticks_left == 0:
            high.borrow_at = clock + BORROW_DELAY
    if pokey.skctl & TWO_TONE and (index == 1 or (index == 0 and serial.sends_one(pokey))):
        pokey.resync_at = clock + RESYNC_DELAY
    pokey.arriving |= interrupt_of(index)
    if index == serial.output_timer(pokey):
        pokey.serial.pulse_at = clock + SERIAL_DELAY
    pokey.arrives_at = clock + 1 if pokey.arriving else NEVER


@hot
def interrupt_of(index: int) -> int:
    return TIMER_1 if index == 0 else TIMER_2 if index == 1 else TIMER_4 if index == 3 else 0


@hot
def period_of(pokey: Pokey, index: int) -> int:
    """The period of a timer or its pair, if nothing disturbs it. 0 if it is stopped."""
    is_paired = is_linked(pokey, index)
    low = index & ~1 if is_paired else index
    tick, ticks = tick_period(pokey, low), item_at(pokey.timers, low).audf + 1
    ticks += 256 * item_at(pokey.timers, low + 1).audf if is_paired else 0
    return ticks + BORROW_DELAY * (1 + is_paired) if tick == 1 else ticks * tick


@hot
def skip_periods(pokey: Pokey, index: int, period: int, clock: int) -> None:
    """Pass many periods at once, when their borrows could only add pulses to a voice.

    They go in twos, which leaves the serial clock as it would have been. The last few are not
    skipped, so the interrupts are latched as usual.
    """
    is_paired = is_linked(pokey, index)
    if pokey.skctl & TWO_TONE or serial.is_busy(pokey) or pokey.restart_at != NEVER:
        return
    if is_paired and (not index & 1 or item_at(pokey.timers, index).audf):
        return  # or the low one's pulses would not be evenly spaced
    low = index - is_paired
    first = item_at(pokey.timers, low)
    if period and voices.expects(pokey, low, first.borrow_at, period):
        count = max(0, (clock - first.borrow_at - 2 * BORROW_DELAY) // (2 * period)) * 2
        first.borrow_at += count * period
        for each in range(low, index + 1):
            item_at(pokey.voices, each).pulses += count
