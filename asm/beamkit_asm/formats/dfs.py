"""The catalogue of an Acorn DFS disc: the two sectors at the start of each side."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Self

SECTOR = 256
TRACK_SECTORS = 10
SECTORS = 80 * TRACK_SECTORS
CATALOGUE_SECTORS = 2
CATALOGUE = CATALOGUE_SECTORS * SECTOR
MAX_FILES = 31
NAME_LENGTH = 7
TITLE_LENGTH = 12
ENTRY = 8  # a file's bytes in each of the two sectors, which start with as many of the disc's own
LOCKED = 0x80  # in a file's directory


class Boot(IntEnum):
    """What SHIFT+BREAK does with the file !BOOT."""

    NOTHING, LOAD, RUN, EXEC = range(4)


def sectors_for(length: int) -> int:
    return -(-length // SECTOR)


@dataclass
class Entry:
    """Addresses and the length have 18 bits, and the sector 10. Their top bits share a byte."""

    directory: str
    name: str
    load: int
    execute: int
    length: int
    sector: int
    locked: bool = False

    @property
    def path(self) -> str:
        return f"{self.directory}.{self.name}"

    @property
    def end(self) -> int:
        return self.sector + sectors_for(self.length)

    @classmethod
    def unpack(cls, label: bytes, details: bytes) -> Self:
        text = bytes(byte & ~LOCKED for byte in label).decode("ascii")
        load, execute, length = (
            int.from_bytes(details[at : at + 2], "little") | (details[6] >> shift & 3) << 16
            for at, shift in ((0, 2), (2, 6), (4, 4))
        )
        name, sector = text[:NAME_LENGTH].rstrip(" \0"), (details[6] & 3) << 8 | details[7]
        return cls(text[-1], name, load, execute, length, sector, label[-1] >= LOCKED)

    def label(self) -> bytes:
        directory = ord(self.directory) | LOCKED * self.locked
        return self.name.ljust(NAME_LENGTH).encode("ascii") + bytes([directory])

    def details(self) -> bytes:
        numbers = self.load, self.execute, self.length
        load, execute, length = (number >> 16 & 3 for number in numbers)
        lows = b"".join((number & 0xFFFF).to_bytes(2, "little") for number in numbers)
        tops = self.sector >> 8 | load << 2 | length << 4 | execute << 6
        return lows + bytes([tops, self.sector & 0xFF])


@dataclass
class Catalogue:
    entries: list[Entry] = field(default_factory=list)  # from the end of the disc backwards
    boot: Boot = Boot.NOTHING
    title: bytes = b""
    cycle: int = 0  # counts the changes, in decimal digits
    sectors: int = SECTORS

    @classmethod
    def unpack(cls, data: bytes) -> Self:
        """Any bytes at all make a catalogue, as they do for the filing system."""
        labels, details = data[:SECTOR], data[SECTOR:CATALOGUE]
        cycle, last, options, size = details[4:ENTRY]
        entries = [
            Entry.unpack(labels[at : at + ENTRY], details[at : at + ENTRY])
            for at in range(ENTRY, last + 1, ENTRY)
        ]
        title = labels[:ENTRY] + details[:4]
        return cls(entries, Boot(options >> 4 & 3), title, cycle, (options & 3) << 8 | size)

    def pack(self) -> bytes:
        title = self.title.ljust(TITLE_LENGTH, b"\0")
        options = self.boot << 4 | self.sectors >> 8
        header = bytes([self.cycle, ENTRY * len(self.entries), options, self.sectors & 0xFF])
        labels = title[:ENTRY] + b"".join(entry.label() for entry in self.entries)
        details = title[ENTRY:] + header + b"".join(entry.details() for entry in self.entries)
        return labels.ljust(SECTOR, b"\0") + details.ljust(SECTOR, b"\0")

    def place(self, entry: Entry) -> bool:
        """Give a file the first gap that it fits. False if there is none."""
        entry.sector = CATALOGUE_SECTORS
        for index in range(len(self.entries), -1, -1):
            following = self.entries[index - 1] if index else None
            if entry.end <= (following.sector if following else self.sectors):
                self.entries.insert(index, entry)
                return True
            if following:
                entry.sector = following.end
        return False
