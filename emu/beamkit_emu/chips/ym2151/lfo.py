"""The low-frequency oscillator, and the noise, which is also one of its waves."""

import numpy as np

from beamkit_emu.arrays import byte_at
from beamkit_emu.chips import shift_register
from beamkit_emu.chips.ym2151 import pitch
from beamkit_emu.chips.ym2151.state import (
    CHANNELS,
    LFO_RATE,
    LFO_WAVE,
    NOISE,
    TEST,
    Ym2151,
    register,
)
from beamkit_emu.compiler import cold, hot

SAWTOOTH, SQUARE, TRIANGLE, RANDOM = range(4)
HELD = 0x02  # in the test register
PLACE, PLACES = 1 << 22, 256  # a wave has so many places, each so long in phase

_NOISE_BITS = shift_register.sequence([14, 17])
NOISE_BYTES = np.bitwise_or.reduce([np.roll(_NOISE_BITS, bit) << bit for bit in range(8)])


@hot
def speed(chip: Ym2151) -> int:
    """LFRQ is a floating-point number."""
    rate = register(chip, LFO_RATE)
    return (16 + (rate & 15)) << (rate >> 4)


@hot
def samples_to_change(chip: Ym2151) -> int:
    return (PLACE - chip.lfo.phase % PLACE + speed(chip) - 1) // speed(chip)


@hot
def noise_period(chip: Ym2151) -> int:
    """In half samples."""
    return 32 - (register(chip, NOISE) & 31)


@hot
def noise_after(chip: Ym2151, samples: int) -> int:
    shifts = chip.noise_shifts + (chip.noise_count + 2 * samples) // noise_period(chip)
    return byte_at(NOISE_BYTES, shifts % len(NOISE_BYTES))


@hot
def advance(chip: Ym2151, samples: int) -> None:
    lfo = chip.lfo
    if not register(chip, TEST) & HELD:
        phase = lfo.phase + speed(chip) * samples
        has_moved, lfo.phase = phase // PLACE != lfo.phase // PLACE, phase % (PLACE * PLACES)
        if has_moved:
            lfo.noise = noise_after(chip, samples - phase % PLACE // speed(chip))
            update(chip)
    shifts, chip.noise_count = divmod(chip.noise_count + 2 * samples, noise_period(chip))
    chip.noise_shifts += shifts


@hot
def heights(chip: Ym2151) -> tuple[int, int]:
    """The wave's values: from 0 to 255 for the amplitude, and from -128 to 127 for the pitch."""
    wave, place = register(chip, LFO_WAVE) & 3, chip.lfo.phase // PLACE
    if wave == SAWTOOTH:
        return 255 - place, (place ^ 128) - 128
    if wave == SQUARE:
        return (255, 127) if place < 128 else (0, -128)
    if wave == TRIANGLE:
        return abs(255 - 2 * place), 128 - abs(255 - 2 * ((place + 64) % PLACES))
    return chip.lfo.noise, chip.lfo.noise - 128


@cold
def update(chip: Ym2151) -> None:
    lfo = chip.lfo
    amplitude, bend = heights(chip)
    lfo.tremolo = amplitude * lfo.amplitude_depth >> 7
    depth = abs(bend) * lfo.pitch_depth >> 7
    before, lfo.vibrato = lfo.vibrato, -depth if bend < 0 else depth
    for channel in range(CHANNELS if lfo.vibrato != before else 0):
        if pitch.vibrato_scale(chip, channel):
            pitch.tune(chip, channel)
