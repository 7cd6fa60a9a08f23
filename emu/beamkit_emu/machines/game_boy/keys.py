"""The Game Boy's buttons by name, for Python to press."""

from typing import ClassVar

from beamkit_emu.machines.game_boy import joypad
from beamkit_emu.machines.game_boy.board import Board
from beamkit_emu.model.input import Input


class GameBoyInput(Input[Board]):
    keys: ClassVar = {name: 1 << bit for bit, name in enumerate(joypad.BUTTONS)}
    host_keys: ClassVar = {
        "KeyX": "A",
        "KeyZ": "B",
        "Enter": "START",
        "ShiftRight": "SELECT",
        "Backspace": "SELECT",
        "PadA": "A",
        "PadB": "B",
    }

    def set_key(self, key: int, pressed: bool) -> None:
        m = self.state
        joypad.change(m, m.joypad_select, m.buttons & ~key | key * pressed)
