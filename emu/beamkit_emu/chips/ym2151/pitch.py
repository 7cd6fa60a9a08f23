"""From a channel's note to the step by which each of its operators' phases moves in a sample."""

import numpy as np

from beamkit_emu.arrays import item_at
from beamkit_emu.chips.ym2151.state import (
    CHANNELS,
    KEY_CODE,
    KEY_FRACTION,
    MULTIPLE,
    OPERATORS,
    SENSITIVITY,
    SUSTAIN_RATE,
    Ym2151,
    register,
)
from beamkit_emu.compiler import cold, hot

SEMITONE, OCTAVE = 64, 768  # in key fractions
CYCLE = 1 << 20

# For octave 2, from its C sharp. A4 is then 440 Hz. The chip's own table is within 2 cents.
STEPS = (1299 * 2 ** (np.arange(OCTAVE) / OCTAVE)).astype(np.int64)
COARSE_DETUNES = np.array([round(cents * SEMITONE / 100) for cents in (0, 600, 781, 950)])
# What DT1 adds to the step, by the top five bits of the key code.
FINE_DETUNES = np.array(
    [
        [0] * 32,
        [0, 0, 0, 0, *[1] * 8, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 8, 8, 8],
        [*[1] * 4, *[2] * 5, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, *range(8, 15), 16, 16, 16, 16],
        [*[2] * 5, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, *range(8, 15), 16, 17, 19, 20, *[22] * 4],
    ]
)
VIBRATO_SCALES = np.array([0, 1, 2, 4, 8, 16, 64, 128])  # in 32nds, for each PMS


@hot
def vibrato_scale(chip: Ym2151, channel: int) -> int:
    return int(VIBRATO_SCALES[register(chip, SENSITIVITY + channel) >> 4 & 7])


@hot
def note_of(chip: Ym2151, channel: int) -> int:
    """A channel's note in key fractions, with vibrato.

    Every fourth key code is the same as the next.
    """
    code = register(chip, KEY_CODE + channel) & 0x7F
    bend = abs(chip.lfo.vibrato) * vibrato_scale(chip, channel) >> 5
    note = (code - code // 4) * SEMITONE + (register(chip, KEY_FRACTION + channel) >> 2)
    return max(note - bend, 0) if chip.lfo.vibrato < 0 else note + bend


@cold
def tune(chip: Ym2151, channel: int) -> None:
    note, key = note_of(chip, channel), register(chip, KEY_CODE + channel) >> 2 & 31
    for index in range(channel, OPERATORS, CHANNELS):
        detuned = note + COARSE_DETUNES[register(chip, SUSTAIN_RATE + index) >> 6]
        octave, place = divmod(min(detuned, 8 * OCTAVE - 1), OCTAVE)
        setting = register(chip, MULTIPLE + index)
        fine = FINE_DETUNES[setting >> 4 & 3, key]
        step = (STEPS[place] << octave >> 2) + (-fine if setting & 0x40 else fine)
        item_at(chip.operators, index).step = step * (setting & 15) or step >> 1
