"""VERA as the KERNAL uses it: through the registers, so that a program sees what has changed."""

from collections.abc import Iterator
from contextlib import contextmanager

from beamkit_emu.chips.vera import ports, registers
from beamkit_emu.chips.vera.registers import ADDR_L, CTRL, DATA0
from beamkit_emu.chips.vera.state import SOUND, VRAM_SIZE
from beamkit_emu.machines.x16.model import CommanderX16

STEP_BY_1 = 0x10  # in ADDR_H
SECOND_PORT, LIMITS = 1, 2  # values of CTRL


class Video:
    """Indexing reads and writes a register."""

    def __init__(self, model: CommanderX16) -> None:
        self.model = model
        self.vera = model.state.vera

    def __getitem__(self, register: int) -> int:
        return int(registers.read(self.vera, register))

    def __setitem__(self, register: int, value: int) -> None:
        registers.write(self.vera, register, value, self.model.state.clock)

    def set_from(self, first: int, *values: int) -> None:
        for register, value in enumerate(values, first):
            self[register] = value

    def seek(self, address: int, step: int = STEP_BY_1) -> None:
        """Like the real KERNAL, this moves whichever port the program has left selected."""
        if self.vera.control & SECOND_PORT:  # which FX watches
            self.set_from(ADDR_L, *(address % VRAM_SIZE | step << 16).to_bytes(3, "little"))
        else:
            self.vera.ports[0].mode = step & 0xFE
            ports.move_to(self.vera, self.vera.ports[0], address % VRAM_SIZE | (step & 1) << 16)

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """Select port 0, and afterwards put it and CTRL back as they were."""
        control, self[CTRL] = self[CTRL], 0
        port = [self[ADDR_L + index] for index in range(3)]
        yield
        self.set_from(ADDR_L, *port)
        self[CTRL] = control

    def read(self, address: int, count: int) -> bytes:
        self.seek(address)
        return bytes(self[DATA0] for _ in range(count))

    def write(self, address: int, data: bytes) -> None:
        """The data goes to port 0, so it goes astray if the other port is selected."""
        self.seek(address)
        self.send(data)

    def send(self, data: bytes, register: int = DATA0) -> None:
        port = self.vera.ports[register - DATA0]
        is_plain = port.mode == STEP_BY_1 and data and not self.vera.fx.control
        if is_plain and port.address + len(data) <= SOUND:
            self.model.video.vram.data[port.address : port.address + len(data)] = data
            ports.move_to(self.vera, port, port.address + len(data))
            return
        if is_plain:
            # All but the last byte can then go at once.
            self.model.video.write_vram(port.address, data[:-1])
            port.address, data = (port.address + len(data) - 1) % VRAM_SIZE, data[-1:]
        for value in data:
            self[register] = value
