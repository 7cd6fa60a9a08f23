"""The samples. An operator never multiplies: it adds its attenuation to a sine's logarithm."""

import numpy as np

from beamkit_emu.arrays import item_at
from beamkit_emu.chips.ym2151 import envelopes, lfo
from beamkit_emu.chips.ym2151.state import (
    C1,
    C2,
    CHANNELS,
    CONNECTION,
    DECAY_RATE,
    M1,
    M2,
    NOISE,
    OPERATORS,
    RELEASE,
    SENSITIVITY,
    SILENT,
    TOTAL_LEVEL,
    Ym2151,
    clock_of,
    register,
)
from beamkit_emu.compiler import cold, hot
from beamkit_emu.sound import SoundLog, set_level

NOISE_ON = 0x80  # in place of the last operator

# A logarithm counts 256 to each halving. It is doubled here, and the low bit is the sign.
_SINE = np.sin((np.arange(1024) + 0.5) * np.pi / 512)
LOG_SINE = (2 * np.rint(-256 * np.log2(abs(_SINE))) + (_SINE < 0)).astype(np.int16)
_LOGS = np.arange(LOG_SINE.max() // 2 + 4 * SILENT + 1)
_POWERS = np.rint(2 ** (11 - (_LOGS % 256 + 1) / 256)).astype(np.int64) << 2 >> _LOGS // 256
LINEAR = np.outer(_POWERS, [1, -1]).ravel().astype(np.int16)

# An algorithm is a set of these wires. C2 always goes to the output.
M1_C1, M1_M2, C1_M2, M1_C2, C1_C2, M2_C2, M1_OUT, C1_OUT, M2_OUT = (1 << bit for bit in range(9))
ALGORITHMS = np.array(
    [
        M1_C1 | C1_M2 | M2_C2,
        M1_M2 | C1_M2 | M2_C2,
        C1_M2 | M1_C2 | M2_C2,
        M1_C1 | C1_C2 | M2_C2,
        M1_C1 | M2_C2 | C1_OUT,
        M1_C1 | M1_M2 | M1_C2 | C1_OUT | M2_OUT,
        M1_C1 | C1_OUT | M2_OUT,
        M1_OUT | C1_OUT | M2_OUT,
    ]
)


@cold
def play(chip: Ym2151, log: SoundLog, first_channel: int, count: int) -> None:
    """Log `count` samples, in which the LFO stays still. Only the envelopes are moved on."""
    heard = 0
    for channel in range(CHANNELS):
        if is_idle(chip, channel):
            forget_outputs(chip, channel)
            set_level(log, first_channel + channel, clock_of(chip.sample + 1), 0, 0)
        else:
            heard |= 1 << channel
    for elapsed in range(count if heard else 0):
        clock = clock_of(chip.sample + elapsed + 1)
        envelopes.catch_up(chip, chip.sample + elapsed)
        for channel in range(CHANNELS):
            if heard >> channel & 1:
                level, sides = mix(chip, channel, elapsed), register(chip, CONNECTION + channel)
                left, right = level * (sides >> 6 & 1), level * (sides >> 7)
                set_level(log, first_channel + channel, clock, left, right)


@hot
def is_idle(chip: Ym2151, channel: int) -> bool:
    for index in range(channel, OPERATORS, CHANNELS):
        operator = item_at(chip.operators, index)
        if operator.stage != RELEASE or operator.attenuation < SILENT:
            return False
    return True


@hot
def forget_outputs(chip: Ym2151, channel: int) -> None:
    last = item_at(chip.outputs, channel)
    last.m1 = last.older_m1 = last.c1 = 0


@hot
def mix(chip: Ym2151, channel: int, elapsed: int) -> int:
    """The chip works in the order M1, M2, C1, C2, and a result comes too late for the next one."""
    last, connection = item_at(chip.outputs, channel), register(chip, CONNECTION + channel)
    wires, feedback = ALGORITHMS[connection & 7], connection >> 3 & 7
    tremolo = chip.lfo.tremolo * (1 << (register(chip, SENSITIVITY + channel) & 3) >> 1)

    to_m1 = last.m1 + last.older_m1 >> 9 - feedback if feedback else 0
    m1 = output(chip, M1 + channel, elapsed, tremolo, to_m1)
    to_m2 = through(wires & M1_M2, last.m1) + through(wires & C1_M2, last.c1)
    m2 = output(chip, M2 + channel, elapsed, tremolo, to_m2)
    c1 = output(chip, C1 + channel, elapsed, tremolo, through(wires & M1_C1, m1))
    to_c2 = through(wires & M1_C2, m1) + through(wires & M2_C2, m2)
    c2 = output(chip, C2 + channel, elapsed, tremolo, to_c2 + through(wires & C1_C2, last.c1))
    if channel == CHANNELS - 1 and register(chip, NOISE) & NOISE_ON:
        c2 = noise(chip, elapsed, tremolo)

    last.older_m1, last.m1, last.c1 = last.m1, m1, c1
    others = through(wires & M1_OUT, m1) + through(wires & M2_OUT, m2)
    return c2 + others + through(wires & C1_OUT, c1)


@hot
def through(wire: int, value: int) -> int:
    return value if wire else 0


@hot
def attenuation(chip: Ym2151, index: int, tremolo: int) -> int:
    level = item_at(chip.operators, index).attenuation
    level += 8 * (register(chip, TOTAL_LEVEL + index) & 0x7F)
    return min(level + through(register(chip, DECAY_RATE + index) & 0x80, tremolo), SILENT)


@hot
def output(chip: Ym2151, index: int, elapsed: int, tremolo: int, modulation: int) -> int:
    """An operator's output.

    It has 14 bits, and at its greatest moves another's phase by four cycles.
    """
    operator = item_at(chip.operators, index)
    place = (operator.phase + elapsed * operator.step >> 10) + (modulation >> 1) & 1023
    logarithm = LOG_SINE[np.uint64(place)] + 8 * attenuation(chip, index, tremolo)
    return np.int64(LINEAR[np.uint64(logarithm)])  # type: ignore[return-value]


@hot
def noise(chip: Ym2151, elapsed: int, tremolo: int) -> int:
    """Noise has no logarithm to add to, so its envelope is straight in amplitude, not decibels."""
    level = 2 * (SILENT - attenuation(chip, OPERATORS - 1, tremolo))
    return level if lfo.noise_after(chip, elapsed) & 1 else -level
