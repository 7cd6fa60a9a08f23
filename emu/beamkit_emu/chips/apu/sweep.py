"""What slides channel 1's pitch."""

from beamkit_emu.arrays import set_byte
from beamkit_emu.chips.apu import generators
from beamkit_emu.chips.apu.state import (
    CONTROL,
    LONGEST_PERIOD,
    PERIOD,
    SWEEP,
    TICK,
    Apu,
    next_tick,
    period,
    register,
)
from beamkit_emu.compiler import hot
from beamkit_emu.state import NEVER

SHIFT, SUBTRACTS, PACE = 0x07, 0x08, 0x70  # in NR10


@hot
def setting(apu: Apu) -> int:
    return register(apu, 0, SWEEP)


@hot
def pace(apu: Apu) -> int:
    return (setting(apu) & PACE) >> 4 or 8


@hot
def trigger(apu: Apu) -> None:
    sweep = apu.sweep
    sweep.period, sweep.timer, sweep.has_subtracted = period(apu, 0), pace(apu), False
    sweep.is_enabled = setting(apu) & (PACE | SHIFT) != 0
    sweep.held_until, sweep.checks_at = next_tick(apu) + 2 * TICK, NEVER
    if setting(apu) & SHIFT:
        begin_check(apu, next_tick(apu) + TICK)


@hot
def step(apu: Apu) -> None:
    sweep = apu.sweep
    if not sweep.is_enabled or not apu.channels[0].is_playing or apu.time <= sweep.held_until:
        return
    sweep.timer -= 1
    if sweep.timer:
        return
    sweep.timer = pace(apu)
    if setting(apu) & PACE:
        if setting(apu) & SHIFT and next_period(apu) <= LONGEST_PERIOD:
            set_period(apu, next_period(apu))
        begin_check(apu, apu.time)


@hot
def set_period(apu: Apu, value: int) -> None:
    apu.sweep.period = value
    set_byte(apu.registers, PERIOD, value & 0xFF)
    set_byte(apu.registers, CONTROL, register(apu, 0, CONTROL) & ~7 | value >> 8)
    generators.follow_period(apu, 0)


@hot
def next_period(apu: Apu) -> int:
    change = apu.sweep.period >> (setting(apu) & SHIFT)
    return apu.sweep.period + (-change if setting(apu) & SUBTRACTS else change)


@hot
def begin_check(apu: Apu, time: int) -> None:
    """The next period is worked out ahead, which takes a tick for each place that it shifts."""
    apu.sweep.checks_at = time + ((setting(apu) & SHIFT) + 1) * TICK
    apu.sweep.has_subtracted |= setting(apu) & SUBTRACTS != 0


@hot
def check(apu: Apu) -> None:
    """End the note if the next period would overflow."""
    apu.sweep.checks_at = NEVER
    apu.channels[0].is_playing &= next_period(apu) <= LONGEST_PERIOD


@hot
def follow_setting(apu: Apu) -> None:
    if apu.sweep.has_subtracted and not setting(apu) & SUBTRACTS:
        apu.channels[0].is_playing = False
    if not setting(apu) & SHIFT:
        apu.sweep.checks_at = NEVER
