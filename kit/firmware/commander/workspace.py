"""The KERNAL's variables, by their labels in `workspace.asm`."""

from collections.abc import Mapping

import numpy as np

from beamkit_emu.machines.x16.board import BANKED_RAM, ROM
from beamkit_emu.machines.x16.model import CommanderX16
from beamkit_emu.state import Bytes


class Workspace:
    """Indexing gives a byte. Those in RAM bank 0 are reached whichever bank is in."""

    def __init__(self, model: CommanderX16, labels: Mapping[str, int]) -> None:
        self.model = model
        self.labels = labels

    def __getitem__(self, name: str) -> int:
        return int(self.array(name, 1)[0])

    def __setitem__(self, name: str, value: int) -> None:
        self.array(name, 1)[0] = value & 0xFF

    def array(self, name: str, size: int) -> Bytes:
        address = self.labels[name]
        if BANKED_RAM <= address < ROM:
            return np.asarray(self.model.state.banked)[address - BANKED_RAM :][:size]
        return self.model.memory[address : address + size]

    def number(self, name: str, size: int = 2) -> int:
        return int.from_bytes(self.array(name, size), "little")

    def set_number(self, name: str, value: int, size: int = 2) -> None:
        self.array(name, size)[:] = list((value % 256**size).to_bytes(size, "little"))
