"""Which of the X16's controller buttons a gamepad's stand for. The firmware names the keys."""

from typing import ClassVar

from beamkit_emu.machines.x16.board import Board
from beamkit_emu.model.input import Input


class X16Input(Input[Board]):
    host_keys: ClassVar = {
        f"Pad{name}": f"JOY{name.upper()}" for name in "Up Down Left Right Start Select L R".split()
    } | {"PadA": "JOYB", "PadB": "JOYA", "PadX": "JOYY", "PadY": "JOYX"}  # by their places
