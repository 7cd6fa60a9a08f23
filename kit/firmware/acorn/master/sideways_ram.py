"""The commands and calls that move bytes into and out of sideways RAM."""

import re
import struct

from beamkit_asm.location import Location
from beamkit_emu.machines.sideways import ADDRESSES, RAM_BANKS
from kit.firmware.acorn.command_arguments import HEX, SPAN, Name
from kit.firmware.acorn.errors import CallError, Fault
from kit.firmware.acorn.filing_system import FilingSystem
from kit.firmware.errors import unsupported

LETTERS = "WXYZ"  # other names for the four banks
FIRST_LETTER = 0x10  # and their numbers in a call
TO_SIDEWAYS, AS_ONE_BLOCK = 0x80, 0x40
TRANSFER, FILE_TRANSFER = struct.Struct("<BIHBH"), struct.Struct("<BHBHH")

_UNBANKED = "sideways RAM as one block of 64 KiB, with no bank named"
_BANK = r"(?: +([0-9A-FW-Z]|1[0-5]))?[ QI]*"
MEMORY_FORM = re.compile(rf"{SPAN} +{HEX}{_BANK}", re.IGNORECASE)
SAVE_FORM = re.compile(SPAN + _BANK, re.IGNORECASE)
LOAD_FORM = re.compile(HEX + _BANK, re.IGNORECASE)


def arguments(form: re.Pattern[str], text: str) -> list[int]:
    """Parse a command's numbers, with the bank last. A span becomes a start and a length."""
    if not (match := form.fullmatch(text)):
        raise CallError(Fault.BAD_COMMAND, f"{text!r} is not the addresses and bank that it needs")
    *words, bank = match.groups()
    if bank is None:
        raise unsupported(_UNBANKED)
    numbers = [int(word, 16) & 0xFFFF for word in words if word not in ("+", None)]
    if None in words:
        numbers[1] = numbers[1] - numbers[0] & 0xFFFF
    if bank.upper() in LETTERS:
        return [*numbers, FIRST_LETTER + LETTERS.index(bank.upper())]
    return [*numbers, int(bank, 10 if bank.isdigit() else 16)]


def _place(address: int, length: int, bank: int) -> Location:
    bank += (RAM_BANKS.start - FIRST_LETTER) * (bank >= FIRST_LETTER)
    if bank not in RAM_BANKS:
        raise unsupported(f"a transfer with slot {bank}, since sideways RAM is in slots 4 to 7")
    if address not in ADDRESSES or address + length > ADDRESSES.stop:
        raise CallError(Fault.BAD_ADDRESS, f"{length:,} bytes at ${address:04X} are not in a bank")
    return Location(address, bank)


def write(files: FilingSystem, start: int, length: int, address: int, bank: int) -> None:
    files.workspace.model.write_at(
        _place(address, length, bank), files.workspace.read(start, length)
    )


def read(files: FilingSystem, start: int, length: int, address: int, bank: int) -> None:
    data = files.workspace.model.read_at(_place(address, length, bank), length)
    files.workspace.store(start, data, "the bytes from sideways RAM")


def load(files: FilingSystem, name: Name, address: int, bank: int) -> None:
    data = files.contents(name.drive, files.find(name)[1])
    files.workspace.model.write_at(_place(address, len(data), bank), data)


def save(files: FilingSystem, name: Name, address: int, length: int, bank: int) -> None:
    data = files.workspace.model.read_at(_place(address, length, bank), length)
    entry = files.create(name, length, address, address)
    files.drive.write(files.workspace, name.drive, entry.sector, data)


def transfer(files: FilingSystem, block: int) -> None:
    """OSWORD &42."""
    flags, start, length, bank, address = TRANSFER.unpack(
        files.workspace.read(block, TRANSFER.size)
    )
    (write if _is_to_sideways(flags) else read)(files, start, length, address, bank)


def transfer_file(files: FilingSystem, block: int) -> None:
    """OSWORD &43."""
    data = files.workspace.read(block, FILE_TRANSFER.size)
    flags, text, bank, address, length = FILE_TRANSFER.unpack(data)
    name = files.name(files.workspace.text_at(text))
    if _is_to_sideways(flags):
        load(files, name, address, bank)
    else:
        save(files, name, address, length, bank)


def _is_to_sideways(flags: int) -> bool:
    if flags & AS_ONE_BLOCK:
        raise unsupported(_UNBANKED)
    return bool(flags & TO_SIDEWAYS)
