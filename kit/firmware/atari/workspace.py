"""The operating system's variables, by the names that `workspace.asm` gives them."""

from collections.abc import Mapping
from typing import Any

from beamkit_emu.model import Model

JAM, SUCCESS = 0x02, 1
VERSION_LENGTH = 16  # of the hash by which the machine knows its disk, or its files


class DeviceError(Exception):
    """A failure that the program is told of, by the status in Y."""

    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status


class Workspace:
    """Each variable goes by its name or its address."""

    def __init__(self, model: Model[Any], labels: Mapping[str, int]) -> None:
        self.model = model
        self.labels = labels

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
        start = self.address(place)
        data = self.model.read_block(start, min(start + length, 0x10000))
        return data + self.read(0, length - len(data)) if start + length > 0x10000 else data

    def write(self, place: str | int, data: bytes) -> bool:
        """As the CPU would: addresses wrap, and ROM keeps what it has. False if any was lost."""
        start = self.address(place)
        try:
            self.model.write_block(start, data)
        except ValueError:
            cells = enumerate(data, start) if len(data) > 1 else ()
            stored = [self.write(address, bytes([byte])) for address, byte in cells]
            return bool(stored) and all(stored)
        return True

    def read_hidden(self, name: str, length: int, offset: int = 0) -> bytes:
        return self.model.memory[self.labels[name] + offset :][:length].tobytes()

    def write_hidden(self, name: str, data: bytes, offset: int = 0) -> None:
        self.model.memory[self.labels[name] + offset :][: len(data)] = memoryview(data)
