"""The APU on the board: what the boot ROM leaves in it, and the accesses that it loses."""

from beamkit_emu.chips.apu import registers
from beamkit_emu.chips.apu.state import NR52, Apu
from beamkit_emu.compiler import cold
from beamkit_emu.events import Kind
from beamkit_emu.machines.game_boy import unwritten
from beamkit_emu.machines.game_boy.board import Board
from beamkit_emu.tracing.log import log_hazard

NR30, DUTY = 0xFF1A, 0xC0

# The second note of the boot ROM's chime.
_AT_START = {
    NR52: 0x80,
    0xFF11: 0x80,
    0xFF12: 0xF3,
    0xFF13: 0xC1,
    0xFF14: 0x87,
    0xFF24: 0x77,
    0xFF25: 0xF3,
}


def power_on(apu: Apu) -> None:
    """The chime has faded out, but its channel is still on."""
    for address, value in _AT_START.items():
        registers.write(apu, address, value)
    apu.channels[0].volume, apu.channels[0].envelope_has_ended = 0, True


@cold
def check_write(m: Board, address: int, value: int) -> None:
    """Log a write that the APU is about to lose. While it is off, its registers all hold 0."""
    apu = m.sound
    lost = 0 if apu.is_powered or address >= NR52 else value
    if registers.is_length(address) and not apu.is_color:  # the original takes a length even so
        lost &= DUTY if address < NR30 else 0
    if lost:
        log_hazard(m, Kind.SOUND_OFF, address, value, 0)
    elif registers.is_busy(apu, address):
        log_hazard(m, Kind.WAVE_RAM_BUSY, address, 1, 0)
    unwritten.check_wave(m, address, value)


@cold
def check_read(m: Board, address: int) -> None:
    if registers.is_busy(m.sound, address):
        log_hazard(m, Kind.WAVE_RAM_BUSY, address, 0, 0)
