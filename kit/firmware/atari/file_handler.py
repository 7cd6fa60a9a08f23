"""D: for a machine with no DOS. It has the commands, modes and errors of DOS 2."""

import re
import struct
from fnmatch import fnmatchcase
from typing import NamedTuple

from kit.firmware.atari.characters import EOL
from kit.firmware.atari.errors import (
    BAD_COMMAND,
    BAD_DRIVE,
    BAD_NAME,
    BAD_POINT,
    END_OF_FILE,
    LAST_BYTE,
    LOCKED,
    NOT_FOUND,
    SUCCESS,
    DeviceError,
)
from kit.firmware.atari.file_store import NAME, FileStore
from kit.firmware.atari.workspace import Workspace
from kit.firmware.errors import unsupported
from kit.firmware.memory import pushed_word
from kit.firmware.versions import Change

OPEN, CLOSE, STATUS, IS_PUT, IS_BYTES = 3, 12, 13, 0x08, 0x02
RENAME, DELETE, LOCK, UNLOCK, POINT, NOTE = 32, 33, 35, 36, 37, 38
READ, DIRECTORY, WRITE, APPEND, UPDATE = 4, 6, 8, 9, 12
SECTOR_BYTES, FREE_SECTORS, FIRST_SECTOR = 125, 707, 4
ICAX3 = 0x034C
LONGEST_PATH, SYSTEM_ROM = 40, 0xC000

_CHANNEL = struct.Struct("<12sBI")
_PATH = re.compile(rb"D\d?:>?([\w@*?.]*)(?:[, ]+([\w@*?.]*))?")


class Channel(NamedTuple):
    name: str  # or the pattern of a directory
    mode: int
    position: int


class FileHandler:
    def __init__(self, memory: Workspace, files: FileStore) -> None:
        self.memory = memory
        self.files = files
        self.cpu = memory.cpu
        self.block: int = self.cpu.x & 0x70

    @property
    def channel(self) -> Channel:
        held = self.memory.read_hidden("channels", _CHANNEL.size, self._offset)
        name, mode, position = _CHANNEL.unpack(held)
        return Channel(name.rstrip(b"\0").decode(), mode, position)

    @channel.setter
    def channel(self, new: Channel) -> None:
        held = _CHANNEL.pack(new.name.encode(), new.mode, new.position)
        self.memory.write_hidden("channels", held, self._offset)

    @property
    def _offset(self) -> int:
        return (self.block >> 4) * _CHANNEL.size

    def command(self) -> int:
        """Serve any command but a put, which has its own entry since BASIC calls it directly."""
        command = self.memory["ICCOMZ"]
        if OPEN < command < IS_PUT:
            return self._get()
        if command == OPEN:
            self._open(self.memory["ICAX1Z"])
        elif command == POINT:
            self._point()
        elif command == NOTE:
            self._note()
        elif command in (STATUS, RENAME, DELETE, LOCK, UNLOCK):
            self._change_each(command)
        elif command != CLOSE:
            raise unsupported(f"D:'s command {command}")
        return SUCCESS

    def put(self) -> int:
        channel = self.channel
        data = bytes([self.cpu.a])
        if self._may_burst():
            data = self._burst(self.memory.read(self.memory.word("ICBALZ"), self._wanted))
        end = channel.position + len(data)
        if channel.mode == UPDATE and end > len(self._contents(channel)):
            raise DeviceError(END_OF_FILE)
        self.files.change(self.memory, Change(channel.name, data, channel.position))
        self.channel = channel._replace(position=end)
        self.memory["CIOCHR"] = data[-1]
        return SUCCESS

    def _get(self) -> int:
        channel, start = self.channel, self.memory.word("ICBALZ")
        contents = self._contents(channel)
        data = contents[channel.position : channel.position + max(self._wanted, 1)]
        if not data:
            raise DeviceError(END_OF_FILE)
        data = self._burst(data) if self._may_burst() else data[:1]
        self.memory.write(start, data[:-1])
        self.cpu.a, end = data[-1], channel.position + len(data)
        self.channel = channel._replace(position=end)
        return LAST_BYTE if end == len(contents) and channel.mode != DIRECTORY else SUCCESS

    @property
    def _wanted(self) -> int:
        return self.memory.word("ICBLLZ")

    def _may_burst(self) -> bool:
        """Whether to move a whole buffer at once: only when CIO is the caller, moving bytes."""
        caller = pushed_word(self.memory.model, 1)
        return caller >= SYSTEM_ROM and self._wanted > 1 and self.memory["ICCOMZ"] & IS_BYTES != 0

    def _burst(self, data: bytes) -> bytes:
        """Advance CIO's buffer to the last byte of `data`, which CIO then handles as usual."""
        self.memory.set_word("ICBALZ", self.memory.word("ICBALZ") + len(data) - 1)
        self.memory.set_word("ICBLLZ", self._wanted - len(data) + 1)
        return data

    def _contents(self, channel: Channel) -> bytes:
        if channel.mode != DIRECTORY:
            return self.files.read(self.memory, channel.name)
        lines, free = [], FREE_SECTORS
        for name in self._matches(channel.name):
            sectors = max(1, -(-len(self.files.read(self.memory, name)) // SECTOR_BYTES))
            lock = "*" if self.files.is_locked(self.memory, name) else " "
            lines.append(f"{lock} {_padded(name)} {min(sectors, 999):03}")
            free -= sectors
        lines.append(f"{max(free, 0):03} FREE SECTORS")
        return b"".join(line.encode("latin-1") + bytes([EOL]) for line in lines)

    def _open(self, mode: int) -> None:
        pattern, position = self._patterns()[0], 0
        if mode not in (READ, DIRECTORY, WRITE, APPEND, UPDATE):
            raise DeviceError(BAD_COMMAND)
        if mode == DIRECTORY:
            self.channel = Channel(pattern, mode, 0)
            return
        is_new = mode == WRITE and NAME.fullmatch(pattern)
        name = pattern if is_new else self._found(pattern)[0]
        if mode != READ and self.files.is_locked(self.memory, name):
            raise DeviceError(LOCKED)
        if mode == WRITE:
            self.files.change(self.memory, Change(name, b""))
        elif mode == APPEND:
            position = len(self.files.read(self.memory, name))
        self.channel = Channel(name, mode, position)

    def _change_each(self, command: int) -> None:
        pattern, new_pattern = self._patterns()
        for name in self._found(pattern):
            data = self.files.read(self.memory, name)
            if command in (LOCK, UNLOCK):
                self.files.change(self.memory, Change(name, data, is_locked=command == LOCK))
            elif self.files.is_locked(self.memory, name):
                raise DeviceError(LOCKED)
            elif command != STATUS:
                new_name = _renamed(name, new_pattern) if command == RENAME else None
                self.files.change(self.memory, Change(name, None))
                if new_name:
                    self.files.change(self.memory, Change(new_name, data))

    def _note(self) -> None:
        """Each file is taken to lie in unbroken sectors, from the first that is free."""
        sector, byte = divmod(self.channel.position, SECTOR_BYTES)
        self.memory.set_word(ICAX3 + self.block, FIRST_SECTOR + sector)
        self.memory[ICAX3 + self.block + 2] = byte

    def _point(self) -> None:
        sector, byte = self.memory.word(ICAX3 + self.block), self.memory[ICAX3 + self.block + 2]
        position = (sector - FIRST_SECTOR) * SECTOR_BYTES + byte
        if byte > SECTOR_BYTES or not 0 <= position <= len(self._contents(self.channel)):
            raise DeviceError(BAD_POINT)
        self.channel = self.channel._replace(position=position)

    def _patterns(self) -> tuple[str, str]:
        """The file name in the buffer, and the new name if the command is a rename."""
        if self.memory["ICDNOZ"] != 1:
            self.files.failures.add(f"there is no drive D{self.memory['ICDNOZ']}:")
            raise DeviceError(BAD_DRIVE)
        path = _PATH.match(self.memory.read(self.memory.word("ICBALZ"), LONGEST_PATH))
        if not path or not path[1]:
            raise DeviceError(BAD_NAME)
        return _shortened(path[1]), _shortened(path[2] or b"")

    def _matches(self, pattern: str) -> list[str]:
        names = self.files.names(self.memory)
        return [name for name in names if fnmatchcase(_padded(name), _padded(pattern))]

    def _found(self, pattern: str) -> list[str]:
        if not (names := self._matches(pattern)):
            self.files.failures.add(f"D: found no file called {pattern!r}")
            raise DeviceError(NOT_FOUND)
        return names


def _shortened(name: bytes) -> str:
    stem, _, extension = name.decode().upper().partition(".")
    return f"{stem[:8]}.{extension.partition('.')[0][:3]}".rstrip(".")


def _padded(name: str) -> str:
    """Eleven characters, as in a directory. A * fills the rest of its part with ?."""

    def padded(part: str, length: int) -> str:
        before, star, _ = part.partition("*")
        return before.ljust(length, "?" if star else " ")

    stem, _, extension = name.partition(".")
    return padded(stem, 8) + padded(extension, 3)


def _renamed(name: str, pattern: str) -> str:
    letters = zip(_padded(name), _padded(pattern), strict=False)
    padded = "".join(old if new == "?" else new for old, new in letters)
    new_name = f"{padded[:8].rstrip()}.{padded[8:].rstrip()}".rstrip(".")
    if not NAME.fullmatch(new_name):
        raise DeviceError(BAD_NAME)
    return new_name
