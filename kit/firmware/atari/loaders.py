"""Starts a program: a .xex as a DOS loads it, or a disk as the ROM boots it."""

from collections.abc import Sequence

from beamkit_asm.formats import atr, xex
from kit.errors import RunError
from kit.firmware.atari.drive import FIRST_DRIVE, READ, STATUS, Drive
from kit.firmware.atari.errors import SUCCESS
from kit.firmware.atari.workspace import JAM, Workspace

# A .xex returns to a JAM at the bottom of the stack. It cannot be in ROM, since an INITAD routine
# may switch the ROM out so that the next segment loads under it.
RETURN = 0x01FF
BOOT_BUFFER, BOOT_HEADER = 0x0400, 6
IDLE = RETURN - 3  # where an idle loop goes, under a ROM that has none
JMP = 0x4C


class Executable:
    def __init__(self, segments: Sequence[xex.Segment]) -> None:
        self.segments = segments
        self.lost: set[int] = set()  # the addresses of segments that met the ROM

    def begin(self, memory: Workspace) -> None:
        memory.set_word("RUNAD", self.segments[0].address)
        self._load_from(memory, 0)

    def resume(self, memory: Workspace, os_is_mapped: bool) -> None:
        """Carry on after an INITAD or RUNAD routine has returned."""
        index = int.from_bytes(memory.read_hidden("next_segment", 4))
        if index <= len(self.segments):
            self._load_from(memory, index)
        elif memory.word("DOSVEC") == RETURN:
            memory.write(IDLE, bytes([JMP, *IDLE.to_bytes(2, "little")]))
            memory.model.cpu.set_register("s", (IDLE - 1) & 0xFF)
            memory.model.cpu.set_register("pc", IDLE)
        elif os_is_mapped:
            memory.model.cpu.set_register("pc", memory.word("DOSVEC"))
        else:
            raise RunError("the program returned with the operating system's ROM switched out")

    def _load_from(self, memory: Workspace, index: int) -> None:
        """Load segments until one sets INITAD or the file ends, and call that routine or RUNAD."""
        while index < len(self.segments):
            segment, index = self.segments[index], index + 1
            if not memory.write(segment.address, segment.data):
                self.lost.add(segment.address)
            if segment.sets(xex.INITAD):
                self._call(memory, "INITAD", index)
                return
        self._call(memory, "RUNAD", index + 1)

    def _call(self, memory: Workspace, vector: str, next_index: int) -> None:
        memory.write_hidden("next_segment", next_index.to_bytes(4))
        memory[RETURN] = JAM
        memory.model.cpu.set_register("s", (RETURN - 1) & 0xFF)
        memory.model.cpu.enter_subroutine(memory.word(vector), RETURN)


def can_boot(disk: atr.Disk) -> bool:
    return any(disk.sectors[0][:BOOT_HEADER])


def check_boots(disk: atr.Disk) -> None:
    count = disk.sectors[0][1] or 256
    if not can_boot(disk):
        raise RunError("the disk does not boot: its first sector has no boot header")
    if count > len(disk.sectors):
        raise RunError(f"the disk boots from {count} sectors, but has only {len(disk.sectors)}")


def boot_entry(disk: atr.Disk) -> int:
    return (int.from_bytes(disk.sectors[0][2:4], "little") + BOOT_HEADER) & 0xFFFF


def boot_disk(memory: Workspace, drive: Drive) -> None:
    """Sector 1 starts with flags, a count of sectors, their address and a value for DOSINI."""
    header = drive.read(memory, 1)[:BOOT_HEADER]
    count, address = header[1] or 256, int.from_bytes(header[2:4], "little")
    for index in range(count):
        data = drive.read(memory, index + 1)[: atr.SINGLE_DENSITY]
        memory.write(BOOT_BUFFER, data)
        memory.write(address + index * atr.SINGLE_DENSITY, data)
    memory.write("DVSTAT", drive.answer(memory, STATUS, 0))
    memory.write("DFLAGS", header[:4])
    memory.write("DOSINI", header[4:])
    memory.set_word("RAMLO", address + BOOT_HEADER)
    # Boot code often sets only what differs from this last read.
    memory.write("DDEVIC", bytes([FIRST_DRIVE, 1, READ, SUCCESS]))
    for name, value in ("DBUFLO", BOOT_BUFFER), ("DTIMLO", 7), ("DBYTLO", 128), ("DAUX1", count):
        memory.set_word(name, value)
    cpu = memory.cpu
    cpu.a, cpu.x, cpu.y = memory.word("RAMLO") >> 8, 0xFF, 0xFF  # some boot code relies on these
    memory.model.cpu.enter_subroutine(memory.word("RAMLO"), memory.address("booted"))
