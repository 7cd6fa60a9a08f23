"""What this board has besides the Model B's parts."""

from beamkit_emu.chips.adc7002 import Adc
from beamkit_emu.chips.fdc8271.state import Fdc
from beamkit_emu.chips.wd1770 import Wd1770
from beamkit_emu.machines.bbc.board import Board
from beamkit_emu.machines.sideways import Roms


class BoardWithRoms(Board):
    adc: Adc
    has_1770: bool  # in place of the 8271
    wd1770: Wd1770
    fdc: Fdc  # the 8271. It also holds the disc, whichever controller is fitted.
    roms: Roms
