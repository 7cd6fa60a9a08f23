"""The APU's frame sequencer.

The divider steps the lengths, the sweep and the envelopes at 512 Hz.
"""

from beamkit_emu.arrays import item_at
from beamkit_emu.chips.apu import envelope, generators, mixing, sweep
from beamkit_emu.chips.apu.state import CHANNELS, CONTROL, VOLUME, WAVE, Apu, register
from beamkit_emu.compiler import cold, hot
from beamkit_emu.sound import SoundLog

STEP_CLOCKS = 1 << 13
LENGTH_COUNTS = 0x40  # in NRx4


@cold
def catch_up(apu: Apu, log: SoundLog, clock: int, divider: int) -> None:
    end = apu.time + divider - apu.divider
    while apu.time < end:
        steps_at = apu.time + STEP_CLOCKS - apu.divider % STEP_CLOCKS
        until = min(end, steps_at, apu.sweep.checks_at)
        for index in range(CHANNELS):
            if log.is_on:
                mixing.play(apu, log, index, until, clock - end)
            generators.run(apu, index, until)
        apu.divider, apu.time = apu.divider + until - apu.time, until
        if until == apu.sweep.checks_at:
            sweep.check(apu)
        if until == steps_at:
            step(apu)


@hot
def input_is_high(apu: Apu) -> bool:
    """The level of the divider's bit whose fall steps the sequencer."""
    return apu.divider & STEP_CLOCKS // 2 != 0


@hot
def clear_divider(apu: Apu) -> None:
    if input_is_high(apu):
        step(apu)
    apu.divider = 0


@cold
def step(apu: Apu) -> None:
    number = apu.steps % 8
    apu.steps += 1
    for index in range(CHANNELS):
        channel = item_at(apu.channels, index)
        if number % 2 == 0:
            count_length(apu, index)
        if index != WAVE and channel.is_playing:
            if number == 6:
                envelope.count(channel)
            elif number % 2:
                envelope.step_if_due(channel, register(apu, index, VOLUME))
    if number % 4 == 2:
        sweep.step(apu)


@hot
def has_just_counted(apu: Apu) -> bool:
    """Whether the next step leaves the lengths alone."""
    return apu.steps % 2 == 1


@hot
def count_length(apu: Apu, index: int) -> None:
    channel = item_at(apu.channels, index)
    if channel.length and register(apu, index, CONTROL) & LENGTH_COUNTS:
        channel.length -= 1
        channel.is_playing &= channel.length != 0
