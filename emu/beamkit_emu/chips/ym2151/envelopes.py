"""Each operator's envelope. They all share one counter, which ticks at every third sample."""

import numpy as np

from beamkit_emu.arrays import item_at
from beamkit_emu.chips.ym2151.state import (
    ATTACK,
    ATTACK_RATE,
    CHANNELS,
    DECAY,
    KEY_CODE,
    OPERATORS,
    RELEASE,
    RELEASE_RATE,
    SILENT,
    SUSTAIN,
    Operator,
    Ym2151,
    register,
)
from beamkit_emu.compiler import cold, hot
from beamkit_emu.state import NEVER

TICK = 3  # samples
INSTANT = 62  # an attack at this rate or more takes no time


def _steps_of(rate: int) -> list[int]:
    """Every four rates double the speed. Those between skip or double some of eight steps."""
    if rate < 48:
        return [int(each) for each in ("01010101", "01011101", "01110111", "01111111")[rate % 4]]
    pattern = ("1111", "1112", "1212", "1222")[rate % 4]
    return [min(int(each) << rate // 4 - 12, 8) for each in 2 * pattern]


STEPS = np.array([step for rate in range(64) for step in _steps_of(rate)])


@hot
def slowness(rate: int) -> int:
    """An envelope steps once in every `1 << slowness` ticks."""
    return max(11 - rate // 4, 0)


@hot
def next_step(operator: Operator, tick: int) -> int:
    return (tick >> slowness(operator.rate)) + 1 << slowness(operator.rate)


@hot
def rate_of(chip: Ym2151, index: int, stage: int) -> int:
    """High notes are quicker, by as much as the operator's key scaling says."""
    setting = register(chip, ATTACK_RATE + OPERATORS * stage + index)
    rate = 2 * (setting & 15) + 1 if stage == RELEASE else setting & 31
    key = register(chip, KEY_CODE + index % CHANNELS) >> 2 & 31
    scaling = register(chip, ATTACK_RATE + index) >> 6
    return min(2 * rate + (key >> 3 - scaling), 63) if rate else 0


@hot
def sustain_level(chip: Ym2151, index: int) -> int:
    """It is in steps of 3 dB, but the last is 93 dB."""
    setting = register(chip, RELEASE_RATE + index) >> 4
    return (31 if setting == 15 else setting) << 5


@cold
def plan(chip: Ym2151, index: int, tick: int) -> None:
    """Find an operator's stage, its rate and its next step, after a change to any of them."""
    operator = item_at(chip.operators, index)
    if operator.stage == ATTACK and operator.attenuation == 0:
        operator.stage = DECAY
    if operator.stage == DECAY and operator.attenuation >= sustain_level(chip, index):
        operator.stage = SUSTAIN
    operator.rate = rate_of(chip, index, operator.stage)
    is_over = operator.stage != ATTACK and operator.attenuation == SILENT
    operator.due = NEVER if is_over or not operator.rate else next_step(operator, tick)
    chip.envelopes_due = min(chip.envelopes_due, operator.due)


@cold
def set_keys(chip: Ym2151, keys: int) -> None:
    """An attack starts from the level that the last note had come to, but with a new phase."""
    for index in range(OPERATORS):
        operator, is_down = item_at(chip.operators, index), keys >> index & 1 == 1
        if is_down == (operator.stage == RELEASE):
            operator.stage = ATTACK if is_down else RELEASE
            if is_down:
                operator.phase = 0
                if rate_of(chip, index, ATTACK) >= INSTANT:
                    operator.attenuation = 0
            plan(chip, index, chip.sample // TICK)


@hot
def catch_up(chip: Ym2151, sample: int) -> None:
    if chip.envelopes_due <= sample // TICK:
        advance_all(chip, sample // TICK)


@cold
def advance_all(chip: Ym2151, tick: int) -> None:
    due = NEVER
    for index in range(OPERATORS):
        operator = item_at(chip.operators, index)
        while operator.due <= tick:
            advance(chip, index, tick)
        due = min(due, operator.due)
    chip.envelopes_due = due


@hot
def advance(chip: Ym2151, index: int, end: int) -> None:
    """Step up to a tick, or to the end of the stage.

    An attack is a curve, and the rest are straight.
    """
    operator = item_at(chip.operators, index)
    shift, level, tick = slowness(operator.rate), operator.attenuation, operator.due
    limit = sustain_level(chip, index) if operator.stage == DECAY else SILENT
    is_over = False
    while tick <= end and not is_over:
        step = STEPS[8 * operator.rate + (tick >> shift & 7)]
        if operator.stage == ATTACK:
            level += ~level * step >> 4
            is_over = level <= 0
        else:
            level += step
            is_over = level >= limit
        tick += 1 << shift
    operator.attenuation, operator.due = min(max(level, 0), SILENT), tick
    if is_over:
        plan(chip, index, tick - (1 << shift))
