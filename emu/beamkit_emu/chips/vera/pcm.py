"""The level of the PCM FIFO, which a program can see. Its samples are not kept or played."""

from beamkit_emu.compiler import cold, hot
from beamkit_emu.state import NEVER

CAPACITY, LOW_LEVEL = 4095, 1024
STEREO, WIDE_SAMPLES, EMPTY, FULL = 0x10, 0x20, 0x40, 0x80  # bits of AUDIO_CTRL
RESET = 0x80  # the same register, when it is written

# The DAC ticks every 512 of VERA's clocks, which is 25 times in 4,096 of the CPU's.
TICKS, TICKS_CLOCKS = 25, 4096


class Pcm:
    control: int
    rate: int
    level: int
    phase: int  # the rate is added at each tick, and a sample is taken when bit 7 changes
    ticks: int  # so far


@cold
def catch_up(pcm: Pcm, now: int) -> None:
    ticks = now * TICKS // TICKS_CLOCKS
    sample_size = 1 << (pcm.control & STEREO > 0) + (pcm.control & WIDE_SAMPLES > 0)
    for _ in range(ticks - pcm.ticks if pcm.rate else 0):
        before, pcm.phase = pcm.phase, (pcm.phase + pcm.rate) & 0xFF
        if (before ^ pcm.phase) & 0x80:
            pcm.level = max(0, pcm.level - sample_size)
    pcm.ticks = ticks


@hot
def next_event(pcm: Pcm) -> int:
    """The next clock at which a draining FIFO's level may change."""
    return ((pcm.ticks + 1) * TICKS_CLOCKS + TICKS - 1) // TICKS if pcm.rate else NEVER


@hot
def is_low(pcm: Pcm) -> bool:
    return pcm.level < LOW_LEVEL


@hot
def status(pcm: Pcm) -> int:
    return FULL * (pcm.level == CAPACITY) | EMPTY * (pcm.level == 0) | pcm.control


@hot
def write_control(pcm: Pcm, value: int) -> None:
    pcm.control = value & ~(FULL | EMPTY)
    if value & RESET:
        pcm.level = 0


@hot
def add_byte(pcm: Pcm) -> None:
    pcm.level = min(pcm.level + 1, CAPACITY)
