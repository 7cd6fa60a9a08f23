"""Moves the chip on in spans of samples, within each of which no key and no pitch changes."""

from beamkit_emu.arrays import item_at
from beamkit_emu.chips.ym2151 import envelopes, lfo, pitch, synthesis, timers
from beamkit_emu.chips.ym2151.state import CHANNELS, OPERATORS, Ym2151, samples_by
from beamkit_emu.compiler import cold, hot
from beamkit_emu.sound import SoundLog


@cold
def catch_up(chip: Ym2151, log: SoundLog, first_channel: int, now: int) -> None:
    """Call it before a write, and at `timers_due`."""
    end = samples_by(now)
    follows_lfo = has_vibrato(chip) or (log.is_on and chip.lfo.amplitude_depth > 0)
    while chip.sample < end:
        count = 1 if chip.has_timer_keys else min(end, timers.first_overflow(chip)) - chip.sample
        if follows_lfo:
            count = min(count, lfo.samples_to_change(chip))
        if log.is_on:
            synthesis.play(chip, log, first_channel, count)
        advance(chip, count)
    for channel in range(0 if log.is_on else CHANNELS):
        synthesis.forget_outputs(chip, channel)


@hot
def has_vibrato(chip: Ym2151) -> bool:
    for channel in range(CHANNELS if chip.lfo.pitch_depth else 0):
        if pitch.vibrato_scale(chip, channel):
            return True
    return False


@hot
def advance(chip: Ym2151, count: int) -> None:
    for index in range(OPERATORS):
        operator = item_at(chip.operators, index)
        operator.phase = (operator.phase + count * operator.step) % pitch.CYCLE
    chip.sample += count
    envelopes.catch_up(chip, chip.sample)
    lfo.advance(chip, count)
    if chip.has_timer_keys:
        chip.has_timer_keys = False
        envelopes.set_keys(chip, chip.keys)
    if chip.sample == timers.first_overflow(chip):
        timers.overflow(chip)
