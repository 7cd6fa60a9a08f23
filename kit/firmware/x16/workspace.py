"""The KERNAL's variables, by their labels in `workspace.asm`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from beamkit_emu.machines.x16.board import BANKED_RAM, ROM
from beamkit_emu.machines.x16.model import CommanderX16
from beamkit_emu.state import Bytes


class Workspace:
    """Indexing by label reaches a byte, even one in RAM bank 0 while another bank is in."""

    def __init__(self, model: CommanderX16, labels: Mapping[str, int]) -> None:
        self.model = model
        self.labels = labels
        self.cpu = model.state.cpu
        self._fixed, self._banked = model.state.memory, model.state.banked

    def __getitem__(self, name: str) -> int:
        memory, index = self._place(name)
        return int(memory[index])

    def __setitem__(self, name: str, value: int) -> None:
        memory, index = self._place(name)
        memory[index] = value & 0xFF

    def array(self, name: str, size: int) -> Bytes:
        memory, index = self._place(name)
        return np.asarray(memory)[index : index + size]

    def number(self, name: str, size: int = 2) -> int:
        memory, index = self._place(name)
        return int.from_bytes(memory[index : index + size], "little")

    def set_number(self, name: str, value: int, size: int = 2) -> None:
        self.array(name, size)[:] = list((value % 256**size).to_bytes(size, "little"))

    def words(self, name: str, count: int) -> list[int]:
        """Read signed 16-bit numbers."""
        return list(self.array(name, 2 * count).view("<i2").tolist())

    def set_words(self, name: str, values: Iterable[int]) -> None:
        words = [value & 0xFFFF for value in values]
        self.array(name, 2 * len(words)).view("<u2")[:] = words

    def arguments(self, count: int) -> list[int]:
        return self.words("r0", count)

    def addresses(self, count: int) -> list[int]:
        return [value & 0xFFFF for value in self.arguments(count)]

    @contextmanager
    def in_bank(self, bank: int) -> Iterator[None]:
        """Switch both RAM and ROM to `bank` for a while."""
        banks = self.model.memory[:2].copy()
        self.model.memory[:2] = bank
        yield
        self.model.memory[:2] = banks

    def _place(self, name: str) -> tuple[Bytes, int]:
        address = self.labels[name]
        if BANKED_RAM <= address < ROM:
            return self._banked, address - BANKED_RAM
        return self._fixed, address


# Calls that Python serves whole, by their addresses. Each gives about how many cycles it takes.
Calls = dict[int, Callable[[Workspace], int]]
