"""The SN76489 sound generator: three tones and noise. Its clocks here are half of its own 4 MHz."""

from typing import Annotated

import numpy as np

from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.chips import square_wave
from beamkit_emu.chips.square_wave import SquareWave
from beamkit_emu.compiler import cold, hot
from beamkit_emu.sound import SoundLog, set_level
from beamkit_emu.state import NEVER

CHANNELS, NOISE = 4, 3
TICK = 8  # clocks
LONGEST_PERIOD = 1024  # which is written as 0
# The data sheet asks for about 16 clocks. Released games show that real chips manage with 14.
LOAD_CLOCKS = 14
# Sample players set a tone to 62.5 kHz or more, so that only its average gets to the speaker.
ULTRASONIC = 2 * TICK

SELECTS, SELECTS_VOLUME, SILENT = 0x80, 0x90, 15
WHITE, FOLLOWS_TONE = 4, 3
NOISE_SEED = 0x4000  # the shift register has 15 bits

LOUDEST = 8192
LEVELS = np.array([round(LOUDEST * 10 ** (-step / 10)) for step in range(SILENT)] + [0])  # 2 dB


class Sn76489:
    clock: int
    is_enabled: bool  # its write enable is low
    data: int
    loads_at: int
    selected: int
    registers: Annotated[list[int], 2 * CHANNELS]  # each channel's period, and its attenuation
    waves: Annotated[list[SquareWave], CHANNELS]
    noise: int


def power_on(chip: Sn76489) -> None:
    chip.loads_at = NEVER
    for channel in range(CHANNELS):
        load(chip, SELECTS | channel << 5)
        load(chip, SELECTS_VOLUME | channel << 5 | SILENT)


@hot
def set_pins(chip: Sn76489, is_enabled: bool, data: int, clock: int) -> None:
    """The chip goes on taking bytes for as long as it is enabled, which sample players rely on."""
    if not is_enabled:
        chip.loads_at = NEVER
    elif not chip.is_enabled or data != chip.data:
        chip.loads_at = min(chip.loads_at, clock + LOAD_CLOCKS)
    chip.is_enabled, chip.data = is_enabled, data


@cold
def catch_up(chip: Sn76489, log: SoundLog, clock: int) -> None:
    finish_loading(chip, log, clock)
    play(chip, log, clock)


@hot
def finish_loading(chip: Sn76489, log: SoundLog, clock: int) -> None:
    """Take the byte if it is due.

    A volume moves no counter, so it wakes them only for a listener.
    """
    if chip.loads_at <= clock:
        if log.is_on or chip.data & SELECTS_VOLUME != SELECTS_VOLUME:
            play(chip, log, chip.loads_at)
        load(chip, chip.data)
        chip.loads_at = NEVER


@hot
def load(chip: Sn76489, value: int) -> None:
    if value & SELECTS:
        chip.selected = value >> 4 & 7
    old = item_at(chip.registers, chip.selected)
    is_tone = chip.selected & 1 == 0 and chip.selected != 2 * NOISE
    if is_tone and not value & SELECTS:
        set_item(chip.registers, chip.selected, (value & 0x3F) << 4 | old & 0x0F)
    else:
        set_item(chip.registers, chip.selected, old & ~0x0F | value & 0x0F)
    if chip.selected == 2 * NOISE:
        chip.noise = NOISE_SEED
    for channel in range(0 if chip.selected & 1 else CHANNELS):
        item_at(chip.waves, channel).interval = period(chip, channel) * TICK


@hot
def period(chip: Sn76489, channel: int) -> int:
    if channel == NOISE:
        rate = item_at(chip.registers, 2 * NOISE) & 3
        if rate != FOLLOWS_TONE:
            return 16 << rate
    return item_at(chip.registers, 2 * min(channel, NOISE - 1)) or LONGEST_PERIOD


@hot
def level_of(chip: Sn76489, channel: int) -> int:
    return int(LEVELS[item_at(chip.registers, 2 * channel + 1)])


@cold
def play(chip: Sn76489, log: SoundLog, end: int) -> None:
    for channel in range(NOISE):
        wave, level = item_at(chip.waves, channel), level_of(chip, channel)
        if log.is_on and wave.interval <= ULTRASONIC and wave.flips_at <= chip.clock + ULTRASONIC:
            set_level(log, channel, chip.clock, level // 2, level // 2)
            square_wave.skip(wave, end)
        else:
            square_wave.play(wave, log, channel, chip.clock, end, level)
    play_noise(chip, log, end)
    chip.clock = end


@hot
def play_noise(chip: Sn76489, log: SoundLog, end: int) -> None:
    wave, level = item_at(chip.waves, NOISE), level_of(chip, NOISE)
    tap = 2 if item_at(chip.registers, 2 * NOISE) & WHITE else 0
    now = wave.flips_at + wave.interval * wave.is_high  # the register shifts at each rise
    if log.is_on:
        set_level(log, NOISE, chip.clock, level * (chip.noise & 1), level * (chip.noise & 1))
    for _ in range(square_wave.skip(wave, end)):
        chip.noise = chip.noise >> 1 | ((chip.noise ^ (chip.noise & tap) >> 1) & 1) * NOISE_SEED
        if log.is_on:
            set_level(log, NOISE, now, level * (chip.noise & 1), level * (chip.noise & 1))
        now += 2 * wave.interval
