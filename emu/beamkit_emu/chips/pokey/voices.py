"""The four sound channels, which their timers' pulses drive.

Evenly spaced pulses are only counted, until a write could change what they do. Each of the first
two channels then catches up along with the one that clocks its filter.
"""

import numpy as np

from beamkit_emu.arrays import item_at
from beamkit_emu.chips.pokey import polynomials
from beamkit_emu.chips.pokey.polynomials import FIVE_BIT_PERIOD
from beamkit_emu.chips.pokey.state import FILTER_1, TWO_TONE, Pokey, Voice
from beamkit_emu.compiler import cold, hot
from beamkit_emu.sound import SoundLog, set_level

CHANNELS, FILTERS = 4, 2
VOLUME, VOLUME_ONLY, TOGGLES, FOUR_BIT, UNGATED = 0x0F, 0x10, 0x20, 0x40, 0x80  # in AUDC1-4
WAVEFORM = TOGGLES | FOUR_BIT | UNGATED
ULTRASONIC = 36  # clocks between pulses, for a tone above 24 kHz

# The bits of the volume are not quite in proportion. These are millivolts.
LEVELS = (np.arange(16)[:, None] >> np.arange(4) & 1) @ [120, 260, 560, 1120]
LOUDEST = int(LEVELS[-1])


@hot
def delay_of(index: int) -> int:
    """Channels 3 and 4 are kept a clock late, since their pulses reach the filters late."""
    return index // FILTERS


@hot
def expects(pokey: Pokey, index: int, clock: int, interval: int) -> bool:
    """Whether pulses from a clock on would keep step with those that have been counted."""
    voice = item_at(pokey.voices, index)
    return voice.interval == interval and end_of_pulses(voice) == clock + delay_of(index)


@hot
def end_of_pulses(voice: Voice) -> int:
    return voice.pulses_at + voice.pulses * voice.interval


@hot
def add_pulse(pokey: Pokey, log: SoundLog, index: int, clock: int, interval: int) -> None:
    voice = item_at(pokey.voices, index)
    if not expects(pokey, index, clock, interval):
        catch_up_pair(pokey, log, index % FILTERS, clock + delay_of(index) - 1)
        voice.pulses_at, voice.interval, voice.pulses = clock + delay_of(index), interval, 0
    voice.pulses += 1


@hot
def catch_up(pokey: Pokey, log: SoundLog, clock: int) -> None:
    """The timers must have caught up."""
    for index in range(FILTERS):
        catch_up_pair(pokey, log, index, clock)


@hot
def restart(pokey: Pokey, log: SoundLog, clock: int) -> None:
    catch_up(pokey, log, clock)
    for index in range(CHANNELS):
        item_at(pokey.voices, index).is_high = True


@cold
def catch_up_pair(pokey: Pokey, log: SoundLog, index: int, end: int) -> None:
    voice, partner = item_at(pokey.voices, index), item_at(pokey.voices, index + FILTERS)
    if is_filtered(pokey, index):
        count = pulses_due(partner, end)
        is_heard = log.is_on and follows_pulses(pokey, index)
        for pulse in range(0 if is_heard else max(0, count - 1), count):
            play(pokey, log, index, partner.pulses_at + pulse * partner.interval)
            voice.is_inverted = voice.is_high
    else:
        voice.is_inverted = True
    play(pokey, log, index, end)
    play(pokey, log, index + FILTERS, end)


@hot
def is_filtered(pokey: Pokey, index: int) -> bool:
    return index < FILTERS and pokey.audctl & FILTER_1 >> index != 0


@hot
def control(pokey: Pokey, index: int) -> int:
    return item_at(pokey.timers, index).audc


@hot
def follows_pulses(pokey: Pokey, index: int) -> bool:
    return 0 < control(pokey, index) & (VOLUME | VOLUME_ONLY) <= VOLUME


@hot
def pulses_due(voice: Voice, end: int) -> int:
    if end_of_pulses(voice) - voice.interval <= end or not voice.pulses:
        return voice.pulses
    return max(0, (end - voice.pulses_at) // voice.interval + 1)


@hot
def play(pokey: Pokey, log: SoundLog, index: int, end: int) -> None:
    voice = item_at(pokey.voices, index)
    count = pulses_due(voice, end)
    if log.is_on:
        count = log_levels(pokey, log, index, end, count)
    if count:
        take_pulses(pokey, index, count)
    voice.clock = end


@cold
def log_levels(pokey: Pokey, log: SoundLog, index: int, end: int, count: int) -> int:
    """Log the pulses that can be heard, and give how many are left for `take_pulses`."""
    voice, level = item_at(pokey.voices, index), int(LEVELS[control(pokey, index) & VOLUME])
    if not follows_pulses(pokey, index):
        set_level(log, index, voice.clock, level, level)
        return count
    if is_ultrasonic(pokey, index) and end < end_of_pulses(voice):
        set_level(log, index, voice.clock, level // 2, level // 2)
        return count
    log_pulses(pokey, log, index, count, level)
    return 0


@hot
def log_pulses(pokey: Pokey, log: SoundLog, index: int, count: int, level: int) -> None:
    voice, audc = item_at(pokey.voices, index), control(pokey, index)
    is_high, now = voice.is_high, voice.pulses_at - delay_of(index)
    output = level * (is_high != voice.is_inverted)
    set_level(log, index, voice.clock, output, output)
    for _ in range(count):
        if is_let_through(pokey, audc, now - index):
            is_high = not is_high if audc & TOGGLES else noise_at(pokey, audc, now - index)
            output = level * (is_high != voice.is_inverted)
            set_level(log, index, now, output, output)
        now += voice.interval
    voice.is_high = is_high
    drop_pulses(voice, count)


@hot
def is_ultrasonic(pokey: Pokey, index: int) -> bool:
    """Whether a channel plays a plain tone so high that only its average gets to the speaker."""
    is_plain = ~control(pokey, index) & (TOGGLES | UNGATED) == 0 and not is_filtered(pokey, index)
    is_even = index >= FILTERS or not pokey.skctl & TWO_TONE
    return is_plain and is_even and item_at(pokey.voices, index).interval <= ULTRASONIC


@hot
def take_pulses(pokey: Pokey, index: int, count: int) -> None:
    """Reach the state after some pulses without playing them.

    Toggles cancel in twos, and only the last sample of noise matters.
    """
    voice, audc = item_at(pokey.voices, index), control(pokey, index)
    first = voice.pulses_at - delay_of(index) - index  # noise reaches each a clock after the last
    if audc & TOGGLES:
        for pulse in range(count % 2 if audc & UNGATED else count % (2 * FIVE_BIT_PERIOD)):
            voice.is_high ^= is_let_through(pokey, audc, first + pulse * voice.interval)
    else:
        for pulse in range(count - 1, max(0, count - FIVE_BIT_PERIOD) - 1, -1):
            clock = first + pulse * voice.interval
            if is_let_through(pokey, audc, clock):
                voice.is_high = noise_at(pokey, audc, clock)
                break
    drop_pulses(voice, count)


@hot
def drop_pulses(voice: Voice, count: int) -> None:
    voice.pulses_at, voice.pulses = voice.pulses_at + count * voice.interval, voice.pulses - count


@hot
def is_let_through(pokey: Pokey, audc: int, clock: int) -> bool:
    return audc & UNGATED != 0 or polynomials.five_bit(pokey, clock)


@hot
def noise_at(pokey: Pokey, audc: int, clock: int) -> bool:
    if audc & FOUR_BIT:
        return polynomials.four_bit(pokey, clock)
    return polynomials.longest(pokey, clock)
