"""OSWORD &7F: commands for the 8271 disc controller, which bypass the filing system."""

from beamkit_asm.formats.dfs import SECTOR, TRACK_SECTORS
from kit.firmware.acorn.filing_system import SECTOR_NOT_FOUND, FilingSystem
from kit.firmware.errors import unsupported

# The block holds a drive, an address, a parameter count, a command, the parameters and the result.
ADDRESS, COUNT, COMMAND, PARAMETERS = 1, 5, 6, 7
SAME_DRIVE = 0x80
COMMAND_BITS = 0x3F  # the others select a drive, and the filing system sets them
WRITE, READ, READ_DELETED_TOO, READ_IDS, VERIFY, SEEK = 0x0B, 0x13, 0x17, 0x1B, 0x1F, 0x29
SIZE_SHIFT, COUNT_BITS = 5, 0x1F  # in the last parameter of a transfer
SIZE_256 = 1
DONE = 0
READ_CYCLE, READ_SIZE, CONTROLLER_COMMAND = 0x7D, 0x7E, 0x7F  # the OSWORDs


def serve(files: FilingSystem, call: int, block: int) -> None:
    if call == CONTROLLER_COMMAND:
        _command(files, block)
        return
    catalogue = files.catalogue(files.workspace["directory_drive"])
    size = (catalogue.sectors * SECTOR).to_bytes(4, "little")
    answer = bytes([catalogue.cycle]) if call == READ_CYCLE else size
    files.workspace.store(block, answer, "OSWORD's answer")


def _command(files: FilingSystem, block: int) -> None:
    workspace = files.workspace
    data = workspace.read(block, PARAMETERS + 3)
    command = data[COMMAND] & COMMAND_BITS
    if command not in (WRITE, READ, READ_DELETED_TOO, READ_IDS, VERIFY, SEEK):
        raise unsupported(f"OSWORD &7F with the command &{data[COMMAND]:02X}")
    if not data[0] & SAME_DRIVE:
        workspace["last_drive"] = data[0] & 3
    files.drive.spin(workspace, workspace["last_drive"])
    address, result = workspace.number_at(block + ADDRESS, 4), DONE
    track, sector, amount = data[PARAMETERS:]
    if command != SEEK and track * TRACK_SECTORS >= files.drive.sectors(workspace["last_drive"]):
        result = SECTOR_NOT_FOUND
    elif command == READ_IDS:
        ids = (bytes([track, 0, index % TRACK_SECTORS, SIZE_256]) for index in range(amount))
        workspace.store_data(address, b"".join(ids), "the sectors' IDs")
    elif command != SEEK:
        result = _transfer(files, command, address, track, sector, amount)
    workspace.store(block + PARAMETERS + data[COUNT], bytes([result]), "OSWORD &7F's result")


def _transfer(
    files: FilingSystem, command: int, address: int, track: int, sector: int, amount: int
) -> int:
    """A transfer that runs off the end of its track moves the sectors that exist, then fails."""
    if amount >> SIZE_SHIFT != SIZE_256 or not amount & COUNT_BITS:
        raise unsupported(f"OSWORD &7F for other than 1 to 31 sectors of 256 bytes (&{amount:02X})")
    workspace, wanted = files.workspace, amount & COUNT_BITS
    found = max(0, min(wanted, TRACK_SECTORS - sector))
    drive, first = workspace["last_drive"], track * TRACK_SECTORS + sector
    if found and command == WRITE:
        files.drive.write(workspace, drive, first, workspace.read_data(address, found * SECTOR))
    elif found and command != VERIFY:
        data = files.drive.read(workspace, drive, first * SECTOR, found * SECTOR)
        workspace.store_data(address, data, "the sectors")
    return DONE if found == wanted else SECTOR_NOT_FOUND
