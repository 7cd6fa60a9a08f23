"""The APU as the CPU sees it. It must have caught up."""

import numpy as np

from beamkit_emu.arrays import byte_at, item_at, set_byte
from beamkit_emu.chips.apu import envelope, generators, sequencer, sweep
from beamkit_emu.chips.apu.state import (
    CHANNELS,
    CONTROL,
    FIRST,
    LENGTH,
    NR50,
    NR52,
    PER_CHANNEL,
    PERIOD,
    VOLUME,
    WAVE,
    WAVE_RAM,
    Apu,
    dac_is_on,
    held,
    register,
)
from beamkit_emu.compiler import cold, hot
from beamkit_emu.state import NEVER

PCM12, PCM34 = 0xFF76, 0xFF77  # on the Color, the channels' outputs
POWER = TRIGGER = 0x80

# The bits that always read as 1.
UNREADABLE = np.frombuffer(
    bytes.fromhex("803F00FFBF FF3F00FFBF 7FFF9FFFBF FFFF0000BF 000070") + b"\xff" * 9 + bytes(16),
    np.uint8,
)


@hot
def read(apu: Apu, address: int) -> int:
    if address == NR52:
        value = 0x70 | POWER * apu.is_powered
        for index in range(CHANNELS):
            value |= item_at(apu.channels, index).is_playing << index
        return value
    address = address_reached(apu, address)
    return held(apu, address) | byte_at(UNREADABLE, address - FIRST)


@hot
def read_outputs(apu: Apu, address: int) -> int:
    first = 2 * (address - PCM12)
    return generators.output(apu, first) | generators.output(apu, first + 1) << 4


@hot
def is_busy(apu: Apu, address: int) -> bool:
    return address >= WAVE_RAM and apu.channels[WAVE].is_playing


@hot
def address_reached(apu: Apu, address: int) -> int:
    """The address that an access really reaches.

    While the wave plays, any access to wave RAM goes to the byte being played. On the original,
    that works only at the moment when the channel reads it, and otherwise the access goes nowhere.
    """
    wave = apu.channels[WAVE]
    if not is_busy(apu, address):
        return address
    is_in_reach = apu.is_color or wave.stepped_at == apu.time
    return WAVE_RAM + wave.position // 2 if is_in_reach else WAVE_RAM - 1


@hot
def is_length(address: int) -> bool:
    return address < NR50 and (address - FIRST) % PER_CHANNEL == LENGTH


@cold
def write(apu: Apu, address: int, value: int) -> None:
    address = address_reached(apu, address)
    index, place = divmod(address - FIRST, PER_CHANNEL)
    if is_length(address) and (apu.is_powered or not apu.is_color):
        full = full_length(index)
        item_at(apu.channels, index).length = full - (value & full - 1)
    if address == NR52:
        switch_power(apu, value & POWER != 0)
    elif address >= WAVE_RAM or apu.is_powered:
        old = held(apu, address)
        set_byte(apu.registers, address - FIRST, value)
        if index < CHANNELS:
            follow_write(apu, index, place, old, value)


@hot
def follow_write(apu: Apu, index: int, place: int, old: int, value: int) -> None:
    channel = item_at(apu.channels, index)
    if place >= PERIOD and channel.is_playing:
        generators.follow_period(apu, index)
    if place == CONTROL:
        control(apu, index, old, value)
    elif place == VOLUME and index != WAVE and channel.is_playing:
        envelope.rewrite(channel, old, value)
    elif place == index == 0:
        sweep.follow_setting(apu)
    channel.is_playing &= dac_is_on(apu, index)


@hot
def full_length(index: int) -> int:
    return 256 if index == WAVE else 64


@hot
def control(apu: Apu, index: int, old: int, value: int) -> None:
    """Follow a write to NRx4.

    A length counter that starts just after a counting step counts at once.
    """
    channel, is_early = item_at(apu.channels, index), sequencer.has_just_counted(apu)
    if is_early and not old & sequencer.LENGTH_COUNTS:
        sequencer.count_length(apu, index)
    if value & TRIGGER:
        trigger(apu, index)
        if channel.length == 0:
            channel.length = full_length(index)
            if is_early:
                sequencer.count_length(apu, index)


@hot
def trigger(apu: Apu, index: int) -> None:
    channel = item_at(apu.channels, index)
    if index != WAVE:
        envelope.trigger(channel, register(apu, index, VOLUME))
    elif not apu.is_color:
        corrupt_wave(apu)
    if index == 0:
        sweep.trigger(apu)
    generators.trigger(apu, index)
    channel.is_playing = True


@hot
def corrupt_wave(apu: Apu) -> None:
    """On the original, a trigger during a read copies that byte, or its four, to the start."""
    wave = apu.channels[WAVE]
    if wave.is_playing and wave.steps_at - apu.time == generators.WAVE_TICK:
        byte = (wave.position + 1) % generators.WAVE_STEPS // 2
        for offset in range(1 if byte < 4 else 4):
            source = byte if byte < 4 else byte & ~3 | offset
            set_byte(apu.registers, WAVE_RAM - FIRST + offset, held(apu, WAVE_RAM + source))


@hot
def switch_power(apu: Apu, is_on: bool) -> None:
    """The original keeps its lengths. If the sequencer's input is high, its first step is lost."""
    if is_on == apu.is_powered:
        return
    apu.is_powered, apu.powered_at = is_on, apu.time
    apu.steps = -1 if sequencer.input_is_high(apu) else 0
    apu.sweep.checks_at = NEVER
    for offset in range(NR52 - FIRST):
        set_byte(apu.registers, offset, 0)
    for index in range(CHANNELS):
        channel = item_at(apu.channels, index)
        channel.is_playing, channel.position, channel.sample = False, 0, 0
        channel.length *= not apu.is_color
