"""Wakes the sound chips before the CPU uses them, and watches for their hazards."""

from beamkit_emu.arrays import byte_at, item_at, set_byte
from beamkit_emu.chips.vera import pcm, psg
from beamkit_emu.chips.vera import registers as vera
from beamkit_emu.chips.vera.state import LINE_CLOCKS, LINES, PALETTE, SOUND
from beamkit_emu.chips.ym2151 import lfo, playback
from beamkit_emu.chips.ym2151.state import ATTACK_RATE, CHANNELS, KEYS, TEST
from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import Kind
from beamkit_emu.machines.x16.board import EXPANSION, FM_SOUND, VERA, Board, Unemulated
from beamkit_emu.system import note_unemulated
from beamkit_emu.tracing.log import log_hazard

FIRST_FM_CHANNEL = pcm.CHANNEL + 1
CHANNEL_NAMES = (
    *(f"PSG {n}" for n in range(psg.VOICES)),
    "PCM",
    *(f"FM {n}" for n in range(CHANNELS)),
)
FULL_SCALE = 3 << 15  # the loudest PCM with the loudest FM

# A FIFO that runs dry is a hazard if it cut off an audible stream that resumes within three frames.
SHORTEST_STREAM, ALOUD, LONGEST_GAP = 64, 256, 3 * LINES * LINE_CLOCKS


@cold
def catch_up(m: Board) -> None:
    psg.catch_up(m.vera.psg, m.vera.vram, m.sound_log, m.clock)
    pcm.catch_up(m.vera.pcm, m.sound_log, m.clock)
    playback.catch_up(m.fm, m.sound_log, FIRST_FM_CHANNEL, m.clock)


@hot
def before_read(m: Board, address: int) -> None:
    if address == VERA + vera.AUDIO_CTRL:
        pcm.catch_up(m.vera.pcm, m.sound_log, m.clock)


@hot
def accepts_write(m: Board, address: int, value: int) -> bool:
    """Called before each write to a chip. False if the chip is too busy to take it."""
    register = address - VERA
    if vera.DATA0 <= register <= vera.DATA1:
        if SOUND <= item_at(m.vera.ports, register - vera.DATA0).address < PALETTE:
            psg.catch_up(m.vera.psg, m.vera.vram, m.sound_log, m.clock)
    elif vera.AUDIO_CTRL <= register <= vera.AUDIO_DATA:
        pcm.catch_up(m.vera.pcm, m.sound_log, m.clock)
        if register == vera.AUDIO_DATA and not m.vera.pcm.level:
            check_for_gap(m)
    elif register == vera.CTRL and value & vera.RESET:
        catch_up(m)
    elif FM_SOUND <= address < EXPANSION and address & 1:
        return fm_accepts(m, value)
    return True


@cold
def check_for_gap(m: Board) -> None:
    fifo = m.vera.pcm
    gap = m.clock - fifo.dry_at
    if 0 <= gap < LONGEST_GAP and fifo.streamed >= SHORTEST_STREAM and last_swing(fifo) > ALOUD:
        log_hazard(m, Kind.FIFO_EMPTY, 0, 0, gap)


@hot
def last_swing(fifo: pcm.Pcm) -> int:
    """The distance between the highest and the lowest of the samples that it last played."""
    lowest = highest = pcm.sample_before(fifo, fifo.head)
    for back in range(0, SHORTEST_STREAM, 1 << pcm.sample_shift(fifo)):
        sample = pcm.sample_before(fifo, fifo.head - back)
        lowest, highest = min(lowest, sample), max(highest, sample)
    return pcm.scaled(fifo, highest - lowest)


@cold
def fm_accepts(m: Board, value: int) -> bool:
    chip = m.fm
    if m.clock < chip.busy_until:
        log_hazard(m, Kind.SOUND_BUSY, FM_SOUND + 1, 0, chip.busy_until - m.clock)
        return False
    playback.catch_up(chip, m.sound_log, FIRST_FM_CHANNEL, m.clock)
    set_byte(m.from_preset, chip.address, 0)
    if chip.address == TEST and value & ~lfo.HELD:
        note_unemulated(m, Unemulated.FM_TEST.value)
    if chip.address == KEYS and value >> 3 & 15:
        for address in range(ATTACK_RATE + value % CHANNELS, 256, CHANNELS):
            if byte_at(m.from_preset, address):
                note_unemulated(m, Unemulated.PRESETS.value)
    return True
