"""Opening, reading, writing and closing files. Their bytes go straight to and from the disc."""

from beamkit_asm.formats.dfs import SECTOR, Catalogue, Entry, sectors_for
from kit.firmware.acorn.channels import HANDLES, Access, Channel, all_channels
from kit.firmware.acorn.command_arguments import Name
from kit.firmware.acorn.errors import CallError, Fault
from kit.firmware.acorn.filing_system import FilingSystem, unlocked

EXEC_HANDLE, SPOOL_HANDLE = 0x0256, 0x0257  # the system's variables, which are 0 for none
NEW_FILE_LENGTH = 0x4000  # the room that a file is given when it is opened for output


class OpenFiles:
    def __init__(self, files: FilingSystem) -> None:
        self.files, self.workspace = files, files.workspace

    def __getitem__(self, handle: int) -> Channel:
        if handle not in HANDLES or not (channel := Channel.read(self.workspace, handle)).access:
            raise CallError(Fault.CHANNEL, f"no file is open with the handle {handle}")
        return channel

    def open(self, name: Name, access: Access) -> int:
        """Return the file's handle, or 0 if there is no such file."""
        files = self.files
        entry = files.look_up(name)[1]
        if entry is None and access is not Access.OUTPUT:
            return 0
        free = [each.handle for each in all_channels(self.workspace) if not each.access]
        if not free:
            raise CallError(Fault.TOO_MANY_OPEN, f"only {len(HANDLES)} files can be open at once")
        if entry and access is not Access.INPUT:
            files.check_closed(name.drive, unlocked(entry))
        elif entry:
            files.check_closed(name.drive, entry, unless_read=True)
        if entry is None or access is Access.OUTPUT:
            entry = files.create(name, NEW_FILE_LENGTH, 0, 0)
        length = 0 if access is Access.OUTPUT else entry.length
        channel = Channel(free[0], access, name.drive, entry.path.encode(), entry.sector, length)
        channel.write(self.workspace)
        return channel.handle

    def close(self, handle: int) -> None:
        self.flush(self[handle])
        Channel(handle).write(self.workspace)

    def close_all(self) -> None:
        for variable in EXEC_HANDLE, SPOOL_HANDLE:
            self.workspace.model.write_block(variable, b"\0")
        for channel in all_channels(self.workspace):
            if channel.access:
                self.close(channel.handle)

    def flush(self, channel: Channel) -> None:
        if channel.access > Access.INPUT:
            catalogue, entry = self._entry(channel)
            if entry.length != channel.length:
                entry.length = channel.length
                self.files.write_catalogue(channel.drive, catalogue)

    def get(self, handle: int, count: int) -> bytes:
        """Read `count` bytes, or fewer at the file's end."""
        channel = self[handle]
        found = min(count, channel.length - channel.position)
        start = channel.sector * SECTOR + channel.position
        channel.position, channel.has_ended = channel.position + found, found < count
        channel.write(self.workspace)
        return self.files.drive.read(self.workspace, channel.drive, start, found)

    def get_byte(self, handle: int) -> int | None:
        """Return None at the file's end. Reading again after that is an error."""
        if self[handle].has_ended:
            raise CallError(Fault.END_OF_FILE, f"{self[handle].name} has no more bytes")
        return next(iter(self.get(handle, 1)), None)

    def put(self, handle: int, data: bytes) -> None:
        channel = self[handle]
        if channel.access == Access.INPUT:
            raise CallError(Fault.READ_ONLY, f"{channel.name} is open only for reading")
        start, end = channel.position, channel.position + len(data)
        if sectors_for(end) > sectors_for(channel.length):
            self._make_room(channel, end)
        self.files.drive.patch(self.workspace, channel.drive, channel.sector * SECTOR + start, data)
        channel.position, channel.length, channel.has_ended = end, max(end, channel.length), False
        channel.write(self.workspace)

    def seek(self, handle: int, position: int) -> None:
        """Seeking past the end extends the file with zeros."""
        channel = self[handle]
        channel.position, channel.has_ended = min(position, channel.length), False
        channel.write(self.workspace)
        if position > channel.length:
            self.put(handle, bytes(position - channel.length))

    def resize(self, handle: int, length: int) -> None:
        position = self[handle].position
        self.seek(handle, length)
        self.put(handle, b"")  # raises an error if the file is open only for reading
        channel = self[handle]
        channel.length, channel.position = length, min(position, length)
        channel.write(self.workspace)

    def _make_room(self, channel: Channel, length: int) -> None:
        """Extend the file in the catalogue, so that no new file is put in its way."""
        catalogue, entry = self._entry(channel)
        later = [each.sector for each in catalogue.entries if each.sector > entry.sector]
        if entry.sector + sectors_for(length) > min(later, default=catalogue.sectors):
            raise CallError(Fault.CANNOT_EXTEND, f"the disc has no room after {channel.name}")
        if length > entry.length:
            entry.length = sectors_for(length) * SECTOR
            self.files.write_catalogue(channel.drive, catalogue)

    def _entry(self, channel: Channel) -> tuple[Catalogue, Entry]:
        return self.files.find(Name(channel.drive, channel.name[0], channel.name[2:]))

    def redirect(self, variable: int, name: Name | None, access: Access) -> None:
        """Open the file for *EXEC or *SPOOL, after closing any earlier one."""
        model = self.workspace.model
        if earlier := model.peek(variable):
            model.write_block(variable, b"\0")
            self.close(earlier)
        if name:
            handle = self.open(name, access)
            if not handle:
                raise CallError(Fault.NOTHING_TO_EXEC, self.files.why_missing(name))
            model.write_block(variable, bytes([handle]))

    @property
    def has_more_to_exec(self) -> bool:
        """Whether the *EXEC file has more left than the second byte of a CR LF."""
        handle = self.workspace.model.peek(EXEC_HANDLE)
        return bool(handle) and self[handle].length - self[handle].position > 1

    def exec_byte(self) -> int | None:
        """The next byte of the *EXEC file. At the end, close the file and return None."""
        handle = self.workspace.model.peek(EXEC_HANDLE)
        if handle and (data := self.get(handle, 1)):
            return data[0]
        self.redirect(EXEC_HANDLE, None, Access.INPUT)
        return None
