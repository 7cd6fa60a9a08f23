"""The machine's registers and memory, as the Acorn services use them."""

from collections.abc import Callable, Mapping
from typing import Any

from beamkit_emu.machines.bbc.board import RAM_END
from beamkit_emu.model import Model
from kit.errors import RunError
from kit.firmware.memory import patch, read_wrapping

RETURN = b"\r"
CARRY = 0x01
CALL_A, CALL_X = 0xEF, 0xF0  # where OSBYTE and OSWORD keep their caller's registers
ERROR_POINTER = 0xFD


class Workspace:
    """Indexing by a label of `filing.asm` reads or writes a variable that is kept in ROM."""

    def __init__(self, model: Model[Any], labels: Mapping[str, int]) -> None:
        self.model, self.labels = model, labels
        self.cpu = model.state.cpu

    def __getitem__(self, name: str) -> int:
        return int.from_bytes(self.model.memory[self._field(name)].tobytes(), "little")

    def __setitem__(self, name: str, value: int) -> None:
        field = self._field(name)
        self.write_hidden(name, value.to_bytes(field.stop - field.start, "little"))

    def _field(self, name: str) -> slice:
        return slice(self.labels[name], self.labels.get(f"{name}_end", self.labels[name] + 1))

    def write_hidden(self, name: str, data: bytes) -> None:
        patch(self.model, self.labels[name], data)

    @property
    def block(self) -> int:
        """The address in X and Y."""
        return int(self.cpu.x | self.cpu.y << 8)

    @property
    def carry(self) -> bool:
        return bool(self.model.cpu.get_register("p") & CARRY)

    @carry.setter
    def carry(self, is_set: bool) -> None:
        self.model.cpu.set_register("p", self.model.cpu.get_register("p") & ~CARRY | is_set)

    def go_to(self, label: str) -> None:
        self.cpu.pc = self.labels[label]

    def read(self, address: int, length: int) -> bytes:
        return read_wrapping(self.model, address, length)

    def number_at(self, address: int, length: int = 2) -> int:
        return int.from_bytes(self.read(address, length), "little")

    def text_at(self, address: int, end: bytes = RETURN) -> str:
        return self.read(address, 256).partition(end)[0].decode("latin-1")

    def store(self, address: int, data: bytes, what: str) -> None:
        address &= 0xFFFF
        if address + len(data) > RAM_END:
            span = f"${address:04X} to ${address + len(data) - 1:04X}"
            raise RunError(f"{what} would fill {span}, but RAM ends at ${RAM_END - 1:04X}")
        self.model.write_block(address, data)

    # The next three take a file's 32-bit address, whose top half chooses a side of the Tube.

    def store_data(self, address: int, data: bytes, what: str) -> None:
        """Zeros that would fall on ROM are dropped, as a real machine would lose them too."""
        room = max(RAM_END - (address & 0xFFFF), 0)
        self.store(address, data[:room] + data[room:].rstrip(b"\0") if room else data, what)

    def read_data(self, address: int, length: int) -> bytes:
        return self.read(address, length)

    def start_code(self, address: int) -> None:
        self.cpu.a, self.cpu.pc = 1, address & 0xFFFF

    @property
    def last_error(self) -> tuple[int, str]:
        """The number and the text after the last BRK."""
        error = self.number_at(ERROR_POINTER)
        return self.model.peek(error), self.text_at(error + 1, b"\0")

    def catch_error(self, basic: Callable[[], Any]) -> None:
        """Deal with a BRK that has no handler on BRKV: end the run, unless BASIC has ON ERROR."""
        error, (number, text) = self.number_at(ERROR_POINTER), self.last_error
        if self.model.language and basic().catch(number, text):
            return
        said = f": error {number}, {text!r}" if text and text.isprintable() else ""
        raise RunError(f"BRK at ${(error - 1) & 0xFFFF:04X} with no handler on BRKV{said}")

    def print_and_return(self, text: str) -> None:
        self.write_hidden("output", text.encode("latin-1"))
        self["output_length"], self["output_sent"] = len(text), 0
        self.go_to("trap_next_output")
