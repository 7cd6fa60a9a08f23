"""LOAD and SAVE."""

from beamkit_emu.chips.vera.registers import ADDR_L
from beamkit_emu.machines.x16.board import BANKED_RAM, RAM_BANK, ROM
from kit.firmware.memory import read_wrapping
from kit.firmware.x16 import transfers
from kit.firmware.x16.channels import (
    DEVICE_NOT_PRESENT,
    FILE_NOT_FOUND,
    FIRST_DRIVE,
    ILLEGAL_DEVICE,
    MISSING_NAME,
    SHOW_PROGRESS,
    Channels,
)
from kit.firmware.x16.drive.dos import CLOSE, DATA, LOAD_CHANNEL, LONGEST_FILE, OPEN, SAVE_CHANNEL

TO_RAM, VERIFY, TARGET_BITS = 0, 1, 0x1F  # in A, where any other value is a half of VRAM
USE_HEADER, HAS_NO_HEADER = 0x01, 0x02  # in the secondary address
MISMATCH = 0x10  # in the status


class Loader:
    def __init__(self, channels: Channels) -> None:
        self.channels, self.bus, self.workspace = channels, channels.bus, channels.workspace
        self.model, self.cpu = self.workspace.model, self.workspace.cpu

    def load(self) -> None:
        workspace, target, dos = self.workspace, self.cpu.a & TARGET_BITS, self.bus.dos
        secondary, name = workspace["secondary"], self.channels.name or b":*"  # the first file
        if not self._open(LOAD_CHANNEL, name, "SEARCHING FOR"):
            return
        dos.talk(LOAD_CHANNEL)
        data = self.bus.read(LONGEST_FILE)
        dos.tell(CLOSE | LOAD_CHANNEL)
        if not data:
            self.channels.fail(FILE_NOT_FOUND)
        elif secondary & HAS_NO_HEADER:
            self._transfer(target, workspace.number("load_address"), data)
        elif secondary & USE_HEADER:
            self._transfer(target, int.from_bytes(data[:2], "little"), data[2:])
        else:
            self._transfer(target, workspace.number("load_address"), data[2:])

    def save(self, *, has_header: bool) -> None:
        start, end = self.workspace.number("save_address"), self.workspace.number("load_address")
        if not (name := self.channels.name):
            self.channels.fail(MISSING_NAME)
        elif self._open(SAVE_CHANNEL, name, "SAVING"):
            data = read_wrapping(self.model, start, max(0, end - start))
            header = start.to_bytes(2, "little") * has_header
            self.bus.report(self.bus.dos.tell(DATA | SAVE_CHANNEL, header + data))
            self.bus.dos.tell(CLOSE | SAVE_CHANNEL)
            self.cpu.carry = 0

    def _open(self, channel: int, name: bytes, doing: str) -> bool:
        workspace = self.workspace
        workspace["status"] = 0
        if workspace["device"] < FIRST_DRIVE:
            self.bus.warn_of_missing(workspace["device"])
            self.channels.fail(ILLEGAL_DEVICE)
            return False
        self.channels.say(SHOW_PROGRESS, f"\r{doing} {name.decode('latin-1')}")
        workspace["secondary"] = DATA | channel
        if not self.bus.address(workspace["device"]):
            self.channels.fail(DEVICE_NOT_PRESENT)
            return False
        self.bus.dos.tell(OPEN | channel, name)
        return True

    def _transfer(self, target: int, address: int, data: bytes) -> None:
        cpu, video, say = self.cpu, self.channels.editor.screen.video, self.channels.say
        doing = "VERIFYING" if target == VERIFY else "LOADING"
        say(SHOW_PROGRESS, f"\r{doing} FROM {self._place(address)}")
        end = (address + len(data)) & 0xFFFF
        if target == TO_RAM:
            end = transfers.write_across_banks(self.model, address, data)
        elif target == VERIFY:
            is_same = transfers.read_across_banks(self.model, address, len(data)) == data
            self.bus.report(MISMATCH * (not is_same))
        else:
            video.write((target & 1) << 16 | address, data)
        say(SHOW_PROGRESS, f" TO {self._place(end)}")
        self.workspace.set_number("load_address", end)
        if target in (TO_RAM, VERIFY):
            cpu.a, (cpu.y, cpu.x) = 0, divmod(end, 256)
        else:
            cpu.x, cpu.y, cpu.a = video[ADDR_L], video[ADDR_L + 1], video[ADDR_L + 2] & 1
        cpu.carry = 0

    def _place(self, address: int) -> str:
        bank = f"{self.model.peek(RAM_BANK):02X}:" if BANKED_RAM <= address < ROM else ""
        return f"${bank}{address:04X}"
