"""What makes each channel's waveform, as a number from 0 to 15."""

import numpy as np

from beamkit_emu.arrays import byte_at, item_at
from beamkit_emu.chips.apu.state import (
    LENGTH,
    LONGEST_PERIOD,
    NOISE,
    PERIOD,
    TICK,
    VOLUME,
    WAVE,
    WAVE_RAM,
    Apu,
    held,
    next_tick,
    period,
    register,
)
from beamkit_emu.compiler import hot

PULSE_STEPS, WAVE_STEPS = 8, 32
DUTIES = np.array([0x80, 0x81, 0xE1, 0x7E], np.uint8)  # a bit for each step
WAVE_TICK = 2  # clocks
WAVE_START_DELAY = 3 * WAVE_TICK

SHORT_NOISE = 0x08  # in NR43
LONG_BITS, SHORT_BITS, COUNT_BITS = 15, 7, 14
SHORT_PERIOD = (1 << SHORT_BITS) - 1


@hot
def interval(apu: Apu, index: int) -> int:
    """The clocks between a channel's steps."""
    if index == NOISE:
        return max(1, 2 * (register(apu, NOISE, PERIOD) & 7)) * TICK
    return (LONGEST_PERIOD + 1 - period(apu, index)) * (WAVE_TICK if index == WAVE else TICK)


@hot
def run(apu: Apu, index: int, end: int) -> None:
    channel = item_at(apu.channels, index)
    if channel.is_playing and channel.steps_at <= end:
        step(apu, index, (end - channel.steps_at) // interval(apu, index) + 1)


@hot
def step(apu: Apu, index: int, count: int) -> None:
    """Make `count` steps of the waveform at once, which is exact while no register changes."""
    channel, clocks = item_at(apu.channels, index), interval(apu, index)
    channel.steps_at += count * clocks
    channel.stepped_at = channel.steps_at - clocks
    position = channel.position + count
    if index == NOISE:
        shift_noise(apu, noise_shifts(apu, position) - noise_shifts(apu, channel.position))
        channel.position = position % (1 << COUNT_BITS)
    elif index == WAVE:
        channel.position = position % WAVE_STEPS
        channel.sample = wave_sample(apu, channel.position)
    else:
        channel.position = position % PULSE_STEPS
        channel.sample = duty(apu, index) >> channel.position & 1


@hot
def duty(apu: Apu, index: int) -> int:
    return byte_at(DUTIES, register(apu, index, LENGTH) >> 6)


@hot
def wave_sample(apu: Apu, position: int) -> int:
    byte = held(apu, WAVE_RAM + position // 2)
    return byte & 15 if position & 1 else byte >> 4


@hot
def wave_shift(apu: Apu) -> int:
    """NR32 makes it quieter by dropping bits."""
    setting = register(apu, WAVE, VOLUME) >> 5 & 3
    return setting - 1 if setting else 4


@hot
def noise_bit(apu: Apu) -> int:
    """The register shifts as this bit of the count rises. The count has no bit 14 or 15."""
    return register(apu, NOISE, PERIOD) >> 4


@hot
def noise_shifts(apu: Apu, count: int) -> int:
    bit = noise_bit(apu)
    return count + (1 << bit) >> bit + 1 if bit < COUNT_BITS else 0


@hot
def noise_is_short(apu: Apu) -> bool:
    return register(apu, NOISE, PERIOD) & SHORT_NOISE != 0


@hot
def shift_noise(apu: Apu, shifts: int) -> None:
    """Each new bit goes in at the top, and for short noise at bit 6 too."""
    noise, is_short = apu.channels[NOISE], noise_is_short(apu)
    bits, length = noise.sample, SHORT_BITS if is_short else LONG_BITS
    if is_short and shifts > 2 * SHORT_PERIOD:  # by when the upper bits repeat too
        shifts = SHORT_PERIOD + shifts % SHORT_PERIOD
    while shifts:
        count = min(shifts, length - 1)  # so many new bits depend only on old ones
        mask = (1 << count) - 1
        new = ~(bits ^ bits >> 1) & mask
        bits = (new << LONG_BITS | bits) >> count
        if is_short:
            bits = bits & ~(mask << length - count) | new << length - count
        shifts -= count
    noise.sample = bits


@hot
def trigger(apu: Apu, index: int) -> None:
    """A pulse keeps its place in its cycle, and is silent until its first step if it was off."""
    channel, clocks = item_at(apu.channels, index), interval(apu, index)
    if index == NOISE:
        channel.sample, channel.steps_at = 0, noise_start(apu) + clocks
    elif index == WAVE:
        channel.position, channel.steps_at = 0, apu.time + WAVE_START_DELAY + clocks
    else:
        channel.steps_at = next_tick(apu) + (1 if channel.is_playing else 2) * TICK + clocks
    channel.sample *= channel.is_playing
    channel.stepped_at = apu.time - TICK


@hot
def is_out_of_step(apu: Apu, time: int) -> bool:
    """With a divisor, the noise counts only on every other tick."""
    return register(apu, NOISE, PERIOD) & 7 != 0 and (time - apu.powered_at) // TICK % 2 == 0


@hot
def noise_start(apu: Apu) -> int:
    start = next_tick(apu) + 2 * TICK
    if is_out_of_step(apu, start):
        return start + (TICK if register(apu, NOISE, PERIOD) & 7 == 1 else -TICK)
    return start


@hot
def follow_period(apu: Apu, index: int) -> None:
    """Follow a write to the period. It waits for the next step, unless one is in this very tick."""
    channel = item_at(apu.channels, index)
    if index != WAVE and apu.time - channel.stepped_at < TICK:
        channel.steps_at = channel.stepped_at + interval(apu, index)
        channel.steps_at += TICK * (index == NOISE and is_out_of_step(apu, channel.steps_at))


@hot
def output(apu: Apu, index: int) -> int:
    channel = item_at(apu.channels, index)
    if not channel.is_playing:
        return 0
    if index == WAVE:
        return channel.sample >> wave_shift(apu)
    return channel.volume * (channel.sample & 1)
