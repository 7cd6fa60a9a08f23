"""The disc filing system: files by name, through a catalogue that is kept in RAM."""

from beamkit_asm.diagnostics import suggestion
from beamkit_asm.formats.dfs import CATALOGUE, MAX_FILES, SECTOR, TRACK_SECTORS, Catalogue, Entry
from kit.firmware.acorn import command_arguments
from kit.firmware.acorn.channels import Access, all_channels
from kit.firmware.acorn.command_arguments import Name
from kit.firmware.acorn.drive import Drive
from kit.firmware.acorn.errors import CallError, Fault
from kit.firmware.acorn.workspace import Workspace

SECTOR_NOT_FOUND = 0x18
OWNER = 0x282  # the offset from the catalogue in RAM to the number of its drive


class FilingSystem:
    def __init__(self, workspace: Workspace, drive: Drive, catalogue_at: int | None) -> None:
        self.workspace, self.drive = workspace, drive
        # *TAPE gives the catalogue's pages to the program.
        self.catalogue_at = None if workspace["tape_selected"] else catalogue_at

    def name(self, text: str, in_library: bool = False) -> Name:
        workspace, place = self.workspace, "library" if in_library else "directory"
        word = command_arguments.first_word(text)[0]
        return command_arguments.file_name(word, workspace[f"{place}_drive"], chr(workspace[place]))

    def catalogue(self, drive: int) -> Catalogue:
        """While the disc spins, DFS trusts its copy in RAM, even if that has been overwritten."""
        workspace, at = self.workspace, self.catalogue_at
        self.drive.spin(workspace, drive)
        workspace["last_drive"] = drive
        if at and drive == workspace["catalogue_drive"] == workspace.model.peek(at + OWNER):
            return Catalogue.unpack(workspace.read(at, CATALOGUE))
        data = self._read(drive, 0, CATALOGUE)
        self._keep_in_ram(drive, data)
        return Catalogue.unpack(data)

    def write_catalogue(self, drive: int, catalogue: Catalogue) -> None:
        tens, units = divmod(catalogue.cycle, 16)
        catalogue.cycle = int(str((10 * tens + units + 1) % 100), 16)
        self.drive.write(self.workspace, drive, 0, catalogue.pack())
        self._keep_in_ram(drive, catalogue.pack())

    def _keep_in_ram(self, drive: int, data: bytes) -> None:
        if self.catalogue_at:
            self.workspace.store(self.catalogue_at, data, "the catalogue")
            self.workspace.store(self.catalogue_at + OWNER, bytes([drive]), "the catalogue")
            self.workspace["catalogue_drive"] = drive

    def look_up(self, name: Name) -> tuple[Catalogue, Entry | None]:
        catalogue = self.catalogue(name.drive)
        return catalogue, next(filter(name.matches, catalogue.entries), None)

    def find(self, name: Name, fault: Fault = Fault.NOT_FOUND) -> tuple[Catalogue, Entry]:
        catalogue, entry = self.look_up(name)
        if entry is None:
            raise CallError(fault, self.why_missing(name))
        return catalogue, entry

    def why_missing(self, name: Name) -> str:
        entries = Catalogue.unpack(self._read(name.drive, 0, CATALOGUE)).entries
        if self.catalogue_at and any(map(name.matches, entries)):
            return (
                f"{str(name)!r} is on the disc, but not in the catalogue at "
                f"${self.catalogue_at:04X}, which has been overwritten while the disc still spins"
            )
        hint = suggestion(str(name), [entry.path.removeprefix("$.") for entry in entries])
        return f"the disc has no file called {str(name)!r}{hint}"

    def load(self, name: Name, address: int | None = None) -> Entry:
        entry = self.find(name)[1]
        start = entry.load if address is None else address
        self.workspace.store_data(
            start, self.contents(name.drive, entry), f"the file {str(name)!r}"
        )
        return entry

    def contents(self, drive: int, entry: Entry) -> bytes:
        return self._read(drive, entry.sector, entry.length)

    def save(self, name: Name, start: int, end: int, load: int, execute: int) -> Entry:
        entry = self.create(name, (end - start) & 0x3FFFF, load, execute)
        data = self.workspace.read_data(start, entry.length)
        self.drive.write(self.workspace, name.drive, entry.sector, data)
        return entry

    def create(self, name: Name, length: int, load: int, execute: int) -> Entry:
        catalogue, old = self.look_up(name)
        if old:
            self.check_closed(name.drive, unlocked(old))
            catalogue.entries.remove(old)
        if len(catalogue.entries) == MAX_FILES:
            raise CallError(Fault.CATALOGUE_FULL, f"a disc holds only {MAX_FILES} files")
        entry = Entry(name.directory, name.name, load & 0x3FFFF, execute & 0x3FFFF, length, 0)
        if not catalogue.place(entry):
            raise CallError(Fault.DISC_FULL, f"no gap has {length:,} bytes for {str(name)!r}")
        self._check_sectors(name.drive, entry.sector, length)
        self.write_catalogue(name.drive, catalogue)
        return entry

    def delete(self, name: Name) -> None:
        catalogue, entry = self.find(name)
        self.check_closed(name.drive, unlocked(entry))
        catalogue.entries.remove(entry)
        self.write_catalogue(name.drive, catalogue)

    def check_closed(self, drive: int, entry: Entry, unless_read: bool = False) -> None:
        allowed = Access.INPUT if unless_read else Access.CLOSED
        for channel in all_channels(self.workspace):
            if channel.access > allowed and (channel.drive, channel.name) == (drive, entry.path):
                raise CallError(Fault.OPEN, f"the file {entry.path!r} is open")

    def _read(self, drive: int, sector: int, length: int) -> bytes:
        self._check_sectors(drive, sector, length)
        return self.drive.read(self.workspace, drive, sector * SECTOR, length)

    def _check_sectors(self, drive: int, first: int, length: int) -> None:
        size = self.drive.sectors(drive)
        if length and first * SECTOR + length > size * SECTOR:
            track, sector = divmod(max(first, size), TRACK_SECTORS)
            place = f"{SECTOR_NOT_FOUND:02X} at {track:02X}/{sector:02X}"
            raise CallError(Fault.DISC_FAULT, f"drive {drive} has {size} sectors", place)


def unlocked(entry: Entry) -> Entry:
    if entry.locked:
        raise CallError(Fault.LOCKED, f"the file {entry.path!r} is locked")
    return entry


def full_address(address: int) -> int:
    """The catalogue keeps two bits of an address's top half, both set for the main processor."""
    return address | 0xFFFF0000 if address >> 16 == 3 else address
