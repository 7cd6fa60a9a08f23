"""What the Master has besides the Model B's parts."""

from typing import Annotated

from beamkit_emu.chips.adc7002 import Adc
from beamkit_emu.chips.floppy import Floppy
from beamkit_emu.chips.mc146818 import Rtc
from beamkit_emu.chips.wd1770 import Wd1770
from beamkit_emu.machines import sideways
from beamkit_emu.machines.bbc.board import Board
from beamkit_emu.machines.page_table import BANKS
from beamkit_emu.state import Bytes

# Among the banks. The private RAM (ANDY) and the filing systems' (HAZEL) are under the shadow
# screen (LYNNE), where the video shows them if its start is set that low.
PRIVATE_AT, FILING_AT, SIDEWAYS_AT = 0x0000, 0x1000, 0x8000
BANKS_SIZE = SIDEWAYS_AT + sideways.RAM_SIZE


class MasterBoard(Board):
    access_control: int
    memory: Annotated[Bytes, BANKS + BANKS_SIZE]
    marks: Annotated[Bytes, BANKS + BANKS_SIZE]
    rtc: Rtc
    adc: Adc
    wd1770: Wd1770
    floppy: Floppy  # these two are filled only for the user's own ROMs
    roms: sideways.Roms
