"""The Electron's keys by name, for Python to press."""

from typing import ClassVar

from beamkit_emu.machines.electron.board import Board
from beamkit_emu.model.input import Input

# A line for each of the four rows. A key's number is its column, with its row above that.
_LAYOUT = """
    RIGHT LEFT   -  0 9 8 7 6 5 4 3 2 1 ESCAPE
    COPY  DOWN   UP P O I U Y T R E W Q CAPSLOCK
    --    RETURN :  ; L K J H G F D S A CTRL
    SPACE DELETE -- / . , M N B V C X Z SHIFT
"""


class ElectronInput(Input[Board]):
    keys: ClassVar = {
        name: row << 4 | column
        for row, names in enumerate(_LAYOUT.strip().splitlines())
        for column, name in enumerate(names.split())
        if name != "--"
    }

    def set_key(self, key: int, pressed: bool) -> None:
        column, bit = key & 15, 1 << (key >> 4)
        self.state.keys[column] = self.state.keys[column] & ~bit | bit * pressed
