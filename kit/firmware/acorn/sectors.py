"""OSWORD &7F: commands for the 8271 disc controller, which go past the filing system."""

from beamkit_asm.formats.dfs import SECTOR, TRACK_SECTORS
from kit.firmware.acorn.errors import lacks
from kit.firmware.acorn.filing import SECTOR_NOT_FOUND, FilingSystem

# The block holds a drive, an address, the number of parameters, a command, those, and the result.
ADDRESS, COUNT, COMMAND, PARAMETERS = 1, 5, 6, 7
SAME_DRIVE = 0x80
COMMAND_BITS = 0x3F  # the others select a drive, and the filing system sets them
WRITE, READ, READ_DELETED_TOO, READ_IDS, VERIFY, SEEK = 0x0B, 0x13, 0x17, 0x1B, 0x1F, 0x29
SIZE_SHIFT, COUNT_BITS = 5, 0x1F  # in the last parameter of a transfer
SIZE_256 = 1
DONE = 0


def serve(files: FilingSystem, block: int) -> None:
    caller = files.caller
    data = caller.read(block, PARAMETERS + 3)
    command = data[COMMAND] & COMMAND_BITS
    if command not in (WRITE, READ, READ_DELETED_TOO, READ_IDS, VERIFY, SEEK):
        raise lacks(f"OSWORD &7F with the command &{data[COMMAND]:02X}")
    if not data[0] & SAME_DRIVE:
        caller["last_drive"] = data[0] & 3
    files.drive.spin(caller, caller["last_drive"])
    address, result = caller.number_at(block + ADDRESS), DONE
    track, sector, amount = data[PARAMETERS:]
    if command != SEEK and track * TRACK_SECTORS >= files.drive.sectors(caller["last_drive"]):
        result = SECTOR_NOT_FOUND
    elif command == READ_IDS:
        ids = (bytes([track, 0, index % TRACK_SECTORS, SIZE_256]) for index in range(amount))
        caller.store(address, b"".join(ids), "the sectors' IDs")
    elif command != SEEK:
        result = _transfer(files, command, address, track, sector, amount)
    caller.store(block + PARAMETERS + data[COUNT], bytes([result]), "OSWORD &7F's result")


def _transfer(
    files: FilingSystem, command: int, address: int, track: int, sector: int, amount: int
) -> int:
    """One that runs off the end of its track moves the sectors that it finds, and then fails."""
    if amount >> SIZE_SHIFT != SIZE_256 or not amount & COUNT_BITS:
        raise lacks(f"OSWORD &7F for other than 1 to 31 sectors of 256 bytes (&{amount:02X})")
    caller, wanted = files.caller, amount & COUNT_BITS
    found = max(0, min(wanted, TRACK_SECTORS - sector))
    drive, first = caller["last_drive"], track * TRACK_SECTORS + sector
    if found and command == WRITE:
        files.drive.write(caller, drive, first, caller.read(address, found * SECTOR))
    elif found and command != VERIFY:
        data = files.drive.read(caller, drive, first * SECTOR, found * SECTOR)
        caller.store(address, data, "the sectors")
    return DONE if found == wanted else SECTOR_NOT_FOUND
