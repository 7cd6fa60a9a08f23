"""The Electron's parts."""

from enum import IntEnum
from typing import Annotated

from beamkit_emu.chips.electron_ula.state import Ula
from beamkit_emu.chips.monitor import Monitor
from beamkit_emu.machines.sideways import Roms, Sideways
from beamkit_emu.state import Bytes

RAM_END, OS_ROM, IO_START, ULA, IO_END = 0x8000, 0xC000, 0xFC00, 0xFE00, 0xFF00
KEY_COLUMNS = 14


class Unemulated(IntEnum):
    CASSETTE, ADD_ON = range(2)


class Board(Sideways):
    ram_event: int  # as `next_event`, but sooner if the ULA is about to take RAM for itself
    # A write to this part of RAM could change what is shown while the ULA sleeps.
    fetch_start: int
    fetch_end: int
    keys: Annotated[Bytes, KEY_COLUMNS]  # a bit for each row that is pressed
    ula: Ula
    monitor: Monitor
    roms: Roms  # last, since snapshots leave it out
