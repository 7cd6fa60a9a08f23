"""The Model B's keys by name, for Python to press."""

from beamkit_emu.chips import bbc_keyboard
from beamkit_emu.machines.bbc.board import Board
from beamkit_emu.model.input import Input


class BbcInput(Input[Board]):
    keys = bbc_keyboard.KEYS

    def set_key(self, key: int, pressed: bool) -> None:
        bbc_keyboard.set_key(self.state.keyboard, key, pressed)
