"""Drive 1 with an .atr in it, which is all that is on the serial bus."""

from beamkit_asm.formats import atr
from kit.firmware.atari.errors import BAD_CHECKSUM, REFUSED, TIMEOUT, DeviceError
from kit.firmware.atari.workspace import Workspace
from kit.firmware.errors import unsupported
from kit.firmware.versions import Change, VersionedFiles

FIRST_DRIVE, ANY_DEVICE = 0x31, 0x4F  # an XL polls the second to find devices
READ, WRITE, PUT, STATUS, READ_GEOMETRY = b"RWPSN"
FORMAT_COMMANDS = 0x21, 0x22
READS_DATA = 0x40  # in DSTATS
MOTOR_ON, IS_DOUBLE_DENSITY, IS_ENHANCED_DENSITY = 0x10, 0x20, 0x80
ENHANCED_SECTORS, TRACKS = 1040, 40
DISK = "disk"

_UNSUPPORTED = {0x40: "the printer", 0x5F: "the cassette", 0x60: "the cassette"}


class Drive:
    def __init__(self, disk: atr.Disk | None = None) -> None:
        self.disk = disk
        # The short boot sectors of a double-density disk are padded, to space all equally.
        sectors = (each.ljust(disk.sector_size, b"\0") for each in disk.sectors) if disk else ()
        self.versions = VersionedFiles({DISK: b"".join(sectors)})
        self.failures: set[str] = set()

    def serve(self, memory: Workspace) -> None:
        """Carry out the command in the device control block, as SIOV does."""
        device, command = (memory["DDEVIC"] + memory["DUNIT"] - 1) & 0xFF, memory["DCOMND"]
        if device in _UNSUPPORTED:
            raise unsupported(_UNSUPPORTED[device])
        if not self.answers_to(device):
            raise DeviceError(TIMEOUT)
        sector = memory.word("DAUX1")
        if command in (WRITE, PUT):
            self.write(memory, sector, memory.read(memory.word("DBUFLO"), memory.word("DBYTLO")))
        else:
            _deliver(memory, self.answer(memory, command, sector))

    def answers_to(self, device: int) -> bool:
        is_here = device == FIRST_DRIVE and self.disk is not None
        if not is_here and device != ANY_DEVICE:
            self.failures.add(f"SIO timed out: there is no serial device ${device:02X}")
        return is_here

    def answer(self, memory: Workspace, command: int, sector: int) -> bytes:
        """The data that the drive sends for any command but a write."""
        assert self.disk
        if command == READ:
            return self.read(memory, sector)
        if command in (STATUS, READ_GEOMETRY):
            return _status(self.disk) if command == STATUS else _geometry(self.disk)
        if command in FORMAT_COMMANDS:
            self._change(memory, Change(DISK, b""))
            return b"\xff" * self.disk.sector_size  # a list of no bad sectors
        # Loaders try other drives' commands, and expect a plain one to refuse.
        self.failures.add(f"the disk drive refused the command ${command:02X}")
        raise DeviceError(REFUSED)

    def read(self, memory: Workspace, sector: int) -> bytes:
        if self.disk is None or not 1 <= sector <= len(self.disk.sectors):
            raise DeviceError(REFUSED)
        start, length = (sector - 1) * self.disk.sector_size, len(self.disk.sectors[sector - 1])
        image = self.versions.read(memory.version(DISK), DISK) or b""
        return image[start : start + length].ljust(length, b"\0")

    def write(self, memory: Workspace, sector: int, data: bytes) -> None:
        if self.disk is None or len(data) != len(self.read(memory, sector)):
            raise DeviceError(REFUSED)
        self._change(memory, Change(DISK, data, (sector - 1) * self.disk.sector_size))

    def _change(self, memory: Workspace, change: Change) -> None:
        memory.set_version(DISK, self.versions.add(memory.version(DISK), change))


def _deliver(memory: Workspace, data: bytes) -> None:
    """Copy the answer to the buffer. If the length asked for is wrong, fail as real SIO does.

    Asking for too much times out. Asking for too little takes a data byte as the checksum.
    """
    if memory["DSTATS"] & READS_DATA:
        wanted = memory.word("DBYTLO")
        memory.write(memory.word("DBUFLO"), data[:wanted])
        if wanted != len(data):
            raise DeviceError(TIMEOUT if wanted > len(data) else BAD_CHECKSUM)


def _status(disk: atr.Disk) -> bytes:
    """The drive's flags, the controller's inverted ones, and the seconds that a format may take."""
    if disk.sector_size == atr.DOUBLE_DENSITY:
        density = IS_DOUBLE_DENSITY
    else:
        density = IS_ENHANCED_DENSITY if len(disk.sectors) == ENHANCED_SECTORS else 0
    return bytes([MOTOR_ON | density, 0xFF, 0xE0, 0])


def _geometry(disk: atr.Disk) -> bytes:
    """A PERCOM block. A disk of an odd size is one long track."""
    count = min(len(disk.sectors), 0xFFFF)
    tracks = TRACKS if count in (720, ENHANCED_SECTORS) else 1
    is_mfm = disk.sector_size == atr.DOUBLE_DENSITY or count == ENHANCED_SECTORS
    layout = bytes([tracks, 1]) + (count // tracks).to_bytes(2) + bytes([0, 4 * is_mfm])
    return layout + disk.sector_size.to_bytes(2) + b"\xff\0\0\0"
