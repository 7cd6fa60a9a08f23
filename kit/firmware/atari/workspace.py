"""The operating system's variables, by the names that `workspace.asm` gives them."""

from collections.abc import Mapping
from typing import Any

from beamkit_emu.model import Model
from kit.firmware.memory import patch, read_wrapping
from kit.firmware.versions import VERSION_SIZE

JAM = 0x02


class Workspace:
    """Indexing by a variable's name or address reads or writes a byte, as the CPU sees it."""

    def __init__(self, model: Model[Any], labels: Mapping[str, int]) -> None:
        self.model = model
        self.labels = labels
        self.cpu = model.state.cpu

    def address(self, place: str | int) -> int:
        return self.labels[place] if isinstance(place, str) else place & 0xFFFF

    def __getitem__(self, place: str | int) -> int:
        return self.model.peek(self.address(place))

    def __setitem__(self, place: str | int, value: int) -> None:
        self.write(place, bytes([value & 0xFF]))

    def word(self, place: str | int) -> int:
        peek, address = self.model.peek, self.address(place)
        return peek(address) | peek(address + 1 & 0xFFFF) << 8

    def set_word(self, place: str | int, value: int) -> None:
        self.write(place, (value & 0xFFFF).to_bytes(2, "little"))

    def read(self, place: str | int, length: int) -> bytes:
        return read_wrapping(self.model, self.address(place), length)

    def write(self, place: str | int, data: bytes) -> bool:
        """Write as the CPU would, wrapping at $FFFF. Return False if any byte fell on ROM."""
        start = self.address(place)
        try:
            self.model.write_block(start, data)
        except ValueError:
            cells = enumerate(data, start) if len(data) > 1 else ()
            stored = [self.write(address, bytes([byte])) for address, byte in cells]
            return bool(stored) and all(stored)
        return True

    def read_hidden(self, name: str, length: int, offset: int = 0) -> bytes:
        """Read a variable in the RAM under the hardware's addresses, which the CPU cannot reach."""
        return self.model.memory[self.labels[name] + offset :][:length].tobytes()

    def write_hidden(self, name: str, data: bytes, offset: int = 0) -> None:
        patch(self.model, self.labels[name] + offset, data)

    def version(self, store: str) -> int:
        """Which version of the "disk" or of the "files" the machine sees."""
        return int.from_bytes(self.read_hidden(f"{store}_version", VERSION_SIZE))

    def set_version(self, store: str, version: int) -> None:
        self.write_hidden(f"{store}_version", version.to_bytes(VERSION_SIZE))
