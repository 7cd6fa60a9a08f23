"""Single-sided Acorn DFS disc images: a two-sector catalogue, then the files."""

from collections.abc import Sequence
from dataclasses import dataclass

from beamkit_asm.diagnostics import AssemblyError, Diagnostic, count
from beamkit_asm.errors import KitError
from beamkit_asm.formats.dfs import CATALOGUE, ENTRY, MAX_FILES, SECTOR, SECTORS, Catalogue, Entry
from beamkit_asm.formats.dfs import NAME_LENGTH as NAME_LENGTH
from beamkit_asm.formats.dfs import Boot as Boot
from beamkit_asm.program import SavedFile

SUFFIX = ".ssd"


@dataclass(frozen=True)
class Disc:
    files: Sequence[SavedFile]
    boot: Boot = Boot.NOTHING

    def find(self, name: str) -> SavedFile | None:
        return next((file for file in self.files if _key(file.name) == _key(name)), None)


def _split(name: str) -> tuple[str, str]:
    return (name[0], name[2:]) if len(name) > 2 and name[1] == "." else ("$", name)


def _key(name: str) -> str:
    return ".".join(_split(name)).upper()


def is_valid_name(name: str) -> bool:
    return 0 < len(_split(name)[1]) <= NAME_LENGTH and name.isascii()


def write(disc: Disc) -> bytes:
    return extended(Catalogue(boot=disc.boot).pack(), disc.files)


def extended(image: bytes, files: Sequence[SavedFile]) -> bytes:
    """The image with `files` added. It ends with the last of them, as BeebAsm's do."""
    everything = [*read(image).files, *files]
    catalogue = Catalogue.unpack(image)
    end = max((entry.end * SECTOR for entry in catalogue.entries), default=CATALOGUE)
    body = image.ljust(end, b"\0")[CATALOGUE:end]
    for index, file in enumerate(files, len(catalogue.entries)):
        sector = (CATALOGUE + len(body)) // SECTOR
        body += file.data + bytes(-len(file.data) % SECTOR)
        if fault := _fault(file, everything[:index], CATALOGUE + len(body)):
            raise AssemblyError([Diagnostic("error", fault, file.origin)])
        entry = Entry(*_split(file.name), file.load, file.execute, len(file.data), sector)
        catalogue.entries.insert(0, entry)
    return catalogue.pack() + body


def replaced(image: bytes, file: SavedFile) -> bytes:
    """The image with `file` in place of the one of that name, even if locked. No other moves."""
    catalogue = Catalogue.unpack(image)
    catalogue.entries = [each for each in catalogue.entries if _key(each.path) != _key(file.name)]
    entry = Entry(*_split(file.name), file.load, file.execute, len(file.data), 0)
    if not catalogue.place(entry):
        raise KitError(f"the disc has no room for '{file.name}'")
    start, end = entry.sector * SECTOR, entry.end * SECTOR
    before = image[:start].ljust(start, b"\0")[CATALOGUE:]
    return catalogue.pack() + before + file.data.ljust(end - start, b"\0") + image[end:]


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


def read(image: bytes) -> Disc:
    if len(image) < CATALOGUE:
        raise KitError(f"{len(image)} bytes are too few for a DFS disc's catalogue")
    if image[SECTOR + 5] % ENTRY:
        raise KitError("this is not a DFS disc: its catalogue has a broken file count")
    catalogue = Catalogue.unpack(image)
    return Disc([_read_file(image, entry) for entry in reversed(catalogue.entries)], catalogue.boot)


def _read_file(image: bytes, entry: Entry) -> SavedFile:
    name, start = entry.path.removeprefix("$."), entry.sector * SECTOR
    if entry.length and start + entry.length > len(image):
        raise KitError(f"the image is cut short: it ends before its file {name!r} does")
    return SavedFile(name, image[start : start + entry.length], entry.load, entry.execute)
