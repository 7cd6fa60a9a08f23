"""The APU's registers and counters."""

from typing import Annotated

from beamkit_emu.arrays import byte_at
from beamkit_emu.compiler import hot
from beamkit_emu.state import Bytes

FIRST, NR50, NR51, NR52, WAVE_RAM, END = 0xFF10, 0xFF24, 0xFF25, 0xFF26, 0xFF30, 0xFF40
CHANNELS, WAVE, NOISE = 4, 2, 3
PER_CHANNEL = 5
SWEEP, LENGTH, VOLUME, PERIOD, CONTROL = range(PER_CHANNEL)  # places among a channel's registers
LONGEST_PERIOD = 0x7FF
TICK = 4  # clocks. All but the wave count these, in step with when the power was turned on.


class Channel:
    is_playing: bool
    length: int
    steps_at: int
    stepped_at: int
    position: int  # a pulse's step, the wave's half byte, or the count that divides the noise
    sample: int  # a pulse's bit, the wave's four, or the noise's shift register
    volume: int
    envelope_timer: int
    envelope_has_ended: bool


class Sweep:
    is_enabled: bool
    has_subtracted: bool  # since the last trigger
    period: int  # its copy of the channel's
    timer: int
    held_until: int  # by a trigger
    checks_at: int  # for an overflow


class Apu:
    is_color: bool
    is_powered: bool
    powered_at: int
    time: int  # up to which it has been run
    divider: int  # at that time
    steps: int  # of the sequencer, since the power was turned on
    sweep: Sweep
    channels: Annotated[list[Channel], CHANNELS]
    registers: Annotated[Bytes, END - FIRST]


@hot
def held(apu: Apu, address: int) -> int:
    """The value that was written to a register, without the bits that read as 1."""
    return byte_at(apu.registers, address - FIRST)


@hot
def register(apu: Apu, index: int, place: int) -> int:
    return byte_at(apu.registers, index * PER_CHANNEL + place)


@hot
def period(apu: Apu, index: int) -> int:
    return (register(apu, index, CONTROL) & 7) << 8 | register(apu, index, PERIOD)


@hot
def dac_is_on(apu: Apu, index: int) -> bool:
    if index == WAVE:
        return register(apu, index, 0) & 0x80 != 0
    return register(apu, index, VOLUME) & 0xF8 != 0


@hot
def next_tick(apu: Apu) -> int:
    """The time of the next tick. At double speed, a write can come between two."""
    return apu.time + (apu.powered_at - apu.time) % TICK
