"""Each channel's DAC, its panning and the master volume, for a listener.

A channel that changes far faster than can be heard is averaged, since each change costs time.
"""

from beamkit_emu.arrays import item_at
from beamkit_emu.chips.apu import generators
from beamkit_emu.chips.apu.envelope import LOUDEST
from beamkit_emu.chips.apu.generators import COUNT_BITS, PULSE_STEPS, WAVE_STEPS, interval
from beamkit_emu.chips.apu.state import CHANNELS, NOISE, NR50, NR51, WAVE, Apu, dac_is_on, held
from beamkit_emu.compiler import cold, hot
from beamkit_emu.sound import SoundLog, set_level

UNIT = 32  # of level, for each step of a DAC, which leaves room for averages
FULL_SCALE = CHANNELS * LOUDEST * UNIT * 8
ULTRASONIC = 174  # clocks to a cycle, which is 24 kHz
SHORTEST_WAVE_STEP, SHORTEST_NOISE_STEP = 32, 64  # clocks, as heard
NOISE_HISTORY = 7  # bits by which the newest eight are ahead of the output


@cold
def play(apu: Apu, log: SoundLog, index: int, end: int, offset: int) -> None:
    """Log a channel's levels up to `end`. `offset` turns the APU's time into the machine's."""
    if index == NOISE:  # it changes most often, and a copy of its own leaves out the others' tests
        play_channel(apu, log, NOISE, end, offset)
    else:
        play_channel(apu, log, index, end, offset)


@hot
def play_channel(apu: Apu, log: SoundLog, index: int, end: int, offset: int) -> None:
    channel, now = item_at(apu.channels, index), apu.time
    left, right = gain(apu, index, 4), gain(apu, index, 0)
    while now <= end:
        level, steps = 0, 0
        if is_audible(apu, index) and left + right:
            level, steps = next_stretch(apu, index, now)
        level = LOUDEST * UNIT // 2 - level  # a DAC inverts, and one that is off rests midway
        set_level(log, index, now + offset, level * left, level * right)
        now = channel.steps_at + (steps - 1) * interval(apu, index) if steps else end + 1
        if now <= end:
            generators.step(apu, index, steps)


@hot
def gain(apu: Apu, index: int, side: int) -> int:
    """A channel's gain on one side. `side` is the lowest bit of that half of NR50 and NR51."""
    is_mixed = dac_is_on(apu, index) and held(apu, NR51) >> side + index & 1 != 0
    return (held(apu, NR50) >> side & 7) + 1 if is_mixed else 0


@hot
def is_audible(apu: Apu, index: int) -> bool:
    channel = item_at(apu.channels, index)
    return channel.is_playing and (index == WAVE or channel.volume != 0)


@hot
def next_stretch(apu: Apu, index: int, now: int) -> tuple[int, int]:
    """The level, and for how many of the channel's steps it holds, or 0 if it never changes."""
    if index == NOISE:
        return noise_stretch(apu)
    channel, clocks = item_at(apu.channels, index), interval(apu, index)
    if channel.steps_at - now <= ULTRASONIC:  # or else a longer step has yet to end
        if index == WAVE and clocks < SHORTEST_WAVE_STEP:
            return wave_stretch(apu, clocks)
        if index != WAVE and clocks * PULSE_STEPS <= ULTRASONIC:
            return channel.volume * UNIT * ones_in(generators.duty(apu, index)) // PULSE_STEPS, 0
    return generators.output(apu, index) * UNIT, 1 if index == WAVE else steps_to_edge(apu, index)


@hot
def steps_to_edge(apu: Apu, index: int) -> int:
    channel, duty, steps = item_at(apu.channels, index), generators.duty(apu, index), 1
    while duty >> (channel.position + steps) % PULSE_STEPS & 1 == channel.sample:
        steps += 1
    return steps


@hot
def wave_stretch(apu: Apu, clocks: int) -> tuple[int, int]:
    """As `next_stretch`, for a wave so fast that groups of its samples are averaged."""
    group = WAVE_STEPS if clocks * WAVE_STEPS <= ULTRASONIC else 2
    while group * clocks < SHORTEST_WAVE_STEP:
        group *= 2
    position, total = apu.channels[WAVE].position, 0
    first = position & -group
    for each in range(first, first + group):
        total += generators.wave_sample(apu, each) >> generators.wave_shift(apu)
    return total * UNIT // group, 0 if group == WAVE_STEPS else first + group - position


@hot
def noise_stretch(apu: Apu) -> tuple[int, int]:
    """As `next_stretch`.

    Fast long noise is averaged, but not short noise, whose pitch would alias.
    """
    noise, bit = apu.channels[NOISE], generators.noise_bit(apu)
    level, group = generators.output(apu, NOISE) * UNIT, 1
    if bit >= COUNT_BITS:
        return level, 0
    if not generators.noise_is_short(apu):
        while (group * interval(apu, NOISE) << bit + 1) < SHORTEST_NOISE_STEP:
            group *= 2
    if group > 1:
        since = generators.noise_shifts(apu, noise.position) & group - 1
        bits = noise.sample >> NOISE_HISTORY - since & (1 << group) - 1
        level = noise.volume * UNIT * ones_in(bits) // group
    steps = group << bit + 1
    return level, steps - (noise.position + (1 << bit) & steps - 1)


@hot
def ones_in(byte: int) -> int:
    count = 0
    for bit in range(8):
        count += byte >> bit & 1
    return count
