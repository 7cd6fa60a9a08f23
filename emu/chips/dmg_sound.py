"""The Game Boy's sound registers, as far as a program can read them back. Nothing is heard.

NR52 shows which channels are on, so triggers, DACs and length counters are followed.

Not emulated: the waveforms, the sweep's overflow, and wave RAM's locking while it plays.
"""

from typing import Annotated

import numpy as np

from emu.arrays import byte_at, item_at, set_byte, set_item
from emu.compiler import cold, hot
from emu.state import Bytes

FIRST, NR52, WAVE_RAM, END = 0xFF10, 0xFF26, 0xFF30, 0xFF40
CHANNELS, WAVE_CHANNEL = 4, 2
PER_CHANNEL = 5
LENGTH, VOLUME, CONTROL = 1, 2, 4  # places among a channel's registers
POWER = TRIGGER = 0x80
LENGTH_COUNTS = 0x40
STEP_LOG = 13  # the sequencer steps at 512 Hz, from the divider; every other step counts lengths

# The bits that always read as 1.
UNREADABLE = np.frombuffer(
    bytes.fromhex("803F00FFBF FF3F00FFBF 7FFF9FFFBF FFFF0000BF 000070") + b"\xff" * 9 + bytes(16),
    np.uint8,
)


class Sound:
    powered: bool
    playing: int  # a bit for each channel
    steps: int  # of the sequencer, since power was turned on
    divider: int  # up to which it has been run
    lengths: Annotated[list[int], CHANNELS]
    registers: Annotated[Bytes, END - FIRST]


@hot
def register(sound: Sound, channel: int, place: int) -> int:
    return byte_at(sound.registers, channel * PER_CHANNEL + place)


@hot
def full_length(channel: int) -> int:
    return 256 if channel == WAVE_CHANNEL else 64


@hot
def count_length(sound: Sound, channel: int, counts: int) -> None:
    left = item_at(sound.lengths, channel)
    if left and register(sound, channel, CONTROL) & LENGTH_COUNTS:
        set_item(sound.lengths, channel, max(0, left - counts))
        if left <= counts:
            sound.playing &= ~(1 << channel)


@cold
def catch_up(sound: Sound, divider: int) -> None:
    steps = sound.steps + (divider >> STEP_LOG) - (sound.divider >> STEP_LOG)
    for channel in range(CHANNELS):
        count_length(sound, channel, (steps + 1) // 2 - (sound.steps + 1) // 2)
    sound.steps, sound.divider = steps, divider


@hot
def clear_divider(sound: Sound, divider: int) -> None:
    """If the sequencer's bit was set, its fall is a step."""
    catch_up(sound, divider + (1 << STEP_LOG - 1))
    sound.divider = 0


@hot
def read(sound: Sound, address: int) -> int:
    if address == NR52:
        return 0x70 | POWER * sound.powered | sound.playing
    return byte_at(sound.registers, address - FIRST) | byte_at(UNREADABLE, address - FIRST)


@cold
def write(sound: Sound, address: int, value: int) -> None:
    channel, place = divmod(address - FIRST, PER_CHANNEL)
    if channel < CHANNELS and place == LENGTH:  # this works even with the power off
        full = full_length(channel)
        set_item(sound.lengths, channel, full - (value & full - 1))
    if address == NR52:
        switch_power(sound, value & POWER != 0)
    elif address >= WAVE_RAM or sound.powered:
        old = byte_at(sound.registers, address - FIRST)
        set_byte(sound.registers, address - FIRST, value)
        if channel < CHANNELS:
            if place == CONTROL:
                control(sound, channel, old, value)
            if not dac_is_on(sound, channel):
                sound.playing &= ~(1 << channel)


@hot
def dac_is_on(sound: Sound, channel: int) -> bool:
    if channel == WAVE_CHANNEL:
        return register(sound, channel, 0) & 0x80 != 0
    return register(sound, channel, VOLUME) & 0xF8 != 0


@hot
def control(sound: Sound, channel: int, old: int, value: int) -> None:
    """A length counter that starts just after a counting step counts once at once."""
    early = sound.steps & 1
    if not old & LENGTH_COUNTS:
        count_length(sound, channel, early)
    if value & TRIGGER:
        sound.playing |= 1 << channel
        if item_at(sound.lengths, channel) == 0:
            set_item(sound.lengths, channel, full_length(channel))
            count_length(sound, channel, early)


@hot
def switch_power(sound: Sound, on: bool) -> None:
    if on != sound.powered:
        sound.powered, sound.playing, sound.steps = on, 0, 0
        for offset in range(NR52 - FIRST):
            set_byte(sound.registers, offset, 0)
