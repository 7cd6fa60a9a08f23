"""The audio bank's variables, by their labels in `bank.asm`."""

from beamkit_emu.machines.x16.board import ROM
from beamkit_emu.state import Bytes
from kit.firmware.x16.workspace import Workspace


class AudioWorkspace(Workspace):
    """The variables that only Python writes are in the ROM bank, out of a program's reach."""

    def _place(self, name: str) -> tuple[Bytes, int]:
        address = self.labels[name]
        if address < ROM:
            return super()._place(name)
        return self.model.state.audio_rom, address - ROM
