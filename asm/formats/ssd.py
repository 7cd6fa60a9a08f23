"""Single-sided Acorn DFS disc images: a two-sector catalogue, then the files."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from asm.diagnostics import AssemblyError, Diagnostic, count
from asm.errors import KitError
from asm.program import SavedFile

SECTOR = 256
SECTORS = 800
CATALOGUE = 2 * SECTOR
MAX_FILES = 31
NAME_LENGTH = 7


class Boot(IntEnum):
    """What SHIFT+BREAK does with the file !BOOT."""

    NOTHING, LOAD, RUN, EXEC = range(4)


@dataclass(frozen=True)
class Disc:
    files: Sequence[SavedFile]
    boot: Boot = Boot.NOTHING

    def find(self, name: str, directory: str = "$") -> SavedFile | None:
        wanted = _key(name, directory)
        return next((file for file in self.files if _key(file.name) == wanted), None)


def _split(name: str, directory: str = "$") -> tuple[str, str]:
    return (name[0], name[2:]) if len(name) > 2 and name[1] == "." else (directory, name)


def _key(name: str, directory: str = "$") -> str:
    return ".".join(_split(name, directory)).upper()


def is_valid_name(name: str) -> bool:
    return 0 < len(_split(name)[1]) <= NAME_LENGTH and name.isascii()


def write(disc: Disc) -> bytes:
    """The image ends with the last file, as BeebAsm's do."""
    names, details, body = b"", b"", b""
    for index, file in enumerate(disc.files):
        sector = (CATALOGUE + len(body)) // SECTOR
        body += file.data + bytes(-len(file.data) % SECTOR)
        if fault := _fault(file, disc.files[:index], CATALOGUE + len(body)):
            raise AssemblyError([Diagnostic("error", fault, file.origin)])
        directory, name = _split(file.name)
        # The catalogue lists files from the end of the disc backwards.
        names = (name.ljust(NAME_LENGTH) + directory).encode("ascii") + names
        details = _details(file, sector) + details
    header = bytes([0, 0, 0, 0, 0, len(names), disc.boot << 4 | SECTORS >> 8, SECTORS & 0xFF])
    return (bytes(8) + names).ljust(SECTOR, b"\0") + (header + details).ljust(SECTOR, b"\0") + body


def _fault(file: SavedFile, earlier: Sequence[SavedFile], end: int) -> str | None:
    if not is_valid_name(file.name):
        return f"'{file.name}' cannot go on a disc: a name is 1 to {NAME_LENGTH} ASCII characters"
    if Disc(earlier).find(file.name):
        return f"the disc already has a file called '{file.name}'"
    if len(earlier) == MAX_FILES:
        return f"a disc holds only {MAX_FILES} files"
    if end > SECTORS * SECTOR:
        return f"'{file.name}' overfills the disc by {count(end // SECTOR - SECTORS, 'sector')}"
    return None


def _details(file: SavedFile, sector: int) -> bytes:
    """Three 18-bit numbers and a 10-bit one. The top two bits of each share a byte."""
    load, execute, length = file.load, file.execute, len(file.data)
    tops = sector >> 8 | (load >> 16 & 3) << 2 | (length >> 16) << 4 | (execute >> 16 & 3) << 6
    lows = b"".join((number & 0xFFFF).to_bytes(2, "little") for number in (load, execute, length))
    return lows + bytes([tops, sector & 0xFF])


def read(image: bytes) -> Disc:
    if len(image) < CATALOGUE:
        raise KitError(f"{len(image)} bytes are too few for a DFS disc's catalogue")
    entries = image[SECTOR + 5]
    if entries % 8:
        raise KitError("this is not a DFS disc: its catalogue has a broken file count")
    files = [_read_file(image, offset) for offset in range(entries, 0, -8)]
    return Disc(files, Boot(image[SECTOR + 6] >> 4 & 3))


def _read_file(image: bytes, offset: int) -> SavedFile:
    # The top bit of the directory marks a locked file.
    text = bytes(byte & 0x7F for byte in image[offset : offset + 8]).decode("ascii")
    name = f"{text[7]}.{text[:7].rstrip(' ' + chr(0))}".removeprefix("$.")
    entry = image[SECTOR + offset : SECTOR + offset + 8]
    load, execute, length = (
        int.from_bytes(entry[at : at + 2], "little") | (entry[6] >> shift & 3) << 16
        for at, shift in ((0, 2), (2, 6), (4, 4))
    )
    start = ((entry[6] & 3) << 8 | entry[7]) * SECTOR
    if length and start + length > len(image):
        raise KitError(f"the image is cut short: it ends before its file {name!r} does")
    return SavedFile(name, image[start : start + length], load, execute)
