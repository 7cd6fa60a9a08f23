"""The KERNAL's calls for the Commodore bus, on which only device 8 answers."""

from collections.abc import Callable

from beamkit_emu.cpu.mos6502.registers import flagged
from beamkit_emu.machines.x16.model import CommanderX16
from kit.firmware.x16 import transfers
from kit.firmware.x16.drive.dos import DEVICE, END_OF_FILE, NO_DEVICE, TIMED_OUT, Dos

SECTOR, PAGE = 512, 256
DEVICE_BITS = 0x1F
NOTHING = 0xC7  # what a read gives when there is no byte


class Bus:
    def __init__(self, model: CommanderX16, dos: Dos, status_address: int) -> None:
        self.model, self.dos, self.status_address = model, dos, status_address
        self.cpu = model.state.cpu

    def address(self, device: int) -> bool:
        """Select a device for LISTEN or TALK. Return whether it is there."""
        self.dos.state.is_addressed = device == DEVICE
        if device != DEVICE:
            self.warn_of_missing(device)
            self.report(NO_DEVICE)
        return device == DEVICE

    def warn_of_missing(self, device: int) -> None:
        self.dos.volume.warn(f"OPEN or LOAD found no device {device}; files are on {DEVICE}")

    def report(self, status: int) -> None:
        self.model.state.memory[self.status_address] |= status

    def read(self, count: int) -> bytes:
        is_there = self.dos.state.is_addressed
        data, status = self.dos.read(count) if is_there else (b"", END_OF_FILE | TIMED_OUT)
        self.report(status)
        return data

    def write(self, data: bytes) -> None:
        self.report(self.dos.write(data) if self.dos.state.is_addressed else NO_DEVICE)

    def listen_or_talk(self) -> None:
        self.address(self.cpu.a & DEVICE_BITS)
        self.cpu.carry = 0

    def second(self) -> None:
        if self.dos.state.is_addressed:
            self.dos.listen(self.cpu.a)

    def talk_second(self) -> None:
        if self.dos.state.is_addressed:
            self.dos.talk(self.cpu.a)

    def release(self) -> None:
        self.dos.unlisten()

    def read_byte(self) -> None:
        self.cpu.a, self.cpu.carry = flagged(self.cpu, (self.read(1) or [NOTHING])[0]), 0

    def write_byte(self) -> None:
        self.write(bytes([self.cpu.a]))
        self.cpu.carry = 0

    def read_block(self) -> None:
        """MACPTR. With the carry set, the address is a port's and does not advance."""
        cpu, channel = self.cpu, self.dos.state.channels[self.dos.state.talking]
        if not (self.dos.state.is_addressed and channel.can_read):
            cpu.carry = 1  # which tells the caller to go byte by byte
            return
        data = self.read(cpu.a or SECTOR - channel.position % SECTOR)
        write = transfers.write_to_port if cpu.carry else transfers.write_across_banks
        write(self.model, cpu.y << 8 | cpu.x, data)
        (cpu.y, cpu.x), cpu.carry = divmod(len(data), PAGE), 0

    def write_block(self) -> None:
        cpu, count = self.cpu, self.cpu.a or PAGE
        read = transfers.read_from_port if cpu.carry else transfers.read_across_banks
        self.write(read(self.model, cpu.y << 8 | cpu.x, count))
        (cpu.y, cpu.x), cpu.carry = divmod(count, PAGE), 0


CALLS: dict[int, Callable[[Bus], None]] = {
    0xFEB1: Bus.write_block,  # MCIOUT
    0xFF44: Bus.read_block,  # MACPTR
    0xFF93: Bus.second,
    0xFF96: Bus.talk_second,
    0xFFA5: Bus.read_byte,  # ACPTR
    0xFFA8: Bus.write_byte,  # CIOUT
    0xFFAB: Bus.release,  # UNTLK
    0xFFAE: Bus.release,  # UNLSN
    0xFFB1: Bus.listen_or_talk,
    0xFFB4: Bus.listen_or_talk,
}
