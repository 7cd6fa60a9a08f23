"""A folder's listing, which comes as a BASIC program with a size for each line's number."""

import re

from kit.firmware.project_files import Listing
from kit.firmware.x16.drive import names
from kit.firmware.x16.drive.volume import DosError, Reply, Volume, codes_in

BLOCK, MOST_BLOCKS, NAME_WIDTH = 256, 0xFFFF, 16
LABEL, FREE_MEBIBYTES = "X16 DISK", 1024
HEADING, PARTITIONS = f'\x12"{LABEL:{NAME_WIDTH}}" FAT32', '\x12"CMDR-DOS SD CARD"  MBR '
TIME = "2025-01-01 00:00:00"  # of every file, so that a run can be repeated
FOLDER_ATTRIBUTE, FILE_ATTRIBUTE = 0x10, 0x20
_REQUEST = re.compile(r"(?s)(?:=(?P<style>[A-Z])[^:/]*)?(?P<name>[^=]*)(?:=(?P<kind>.?).*)?")


def of(volume: Volume, text: str) -> bytes:
    """`text` is what follows the `$`, such as `=T:*.PRG=P`."""
    request = _REQUEST.fullmatch(text)
    if request is None:
        raise DosError(Reply.BAD_NAME)
    if request["style"] == "P":
        return _program([_line(0xFF, PARTITIONS), _line(1, f'   "{LABEL}"         FAT32')])
    style, here = request["style"], codes_in(volume.state.folder).decode()
    if style == "C":
        parents = [*filter(None, reversed(here.split("/"))), "/"]
        lines = [_entry(name, None, None) for name in parents]
    else:
        entries = _entries(volume, request["name"], request["kind"])
        lines = [_entry(name, size, style) for name, size in entries.items()]
    return _program([_line(0, HEADING), *lines, _line(FREE_MEBIBYTES, "MB FREE.")])


def _program(lines: list[bytes]) -> bytes:
    return b"".join([b"\x01\x08", *lines, bytes(2)])


def _entries(volume: Volume, name: str, kind: str | None) -> Listing:
    place, has_colon, pattern = name.rpartition(":")
    folder = volume.path_of(f"{place if has_colon else ''}:")
    if (found := volume.listing(folder)) is None:
        raise DosError(Reply.NOT_FOUND)
    dots: Listing = {".": None, "..": None} if folder else {}
    return {
        name: size
        for name, size in (dots | found).items()
        if names.matches(name, pattern or "*") and kind != ("P" if size is None else "D")
    }


def _entry(name: str, size: int | None, style: str | None) -> bytes:
    quoted, kind, size = f'"{name}"', "DIR" if size is None else "PRG", size or 0
    count, unit, text = -(-size // BLOCK), "", f"{quoted:{NAME_WIDTH + 2}} {kind} "
    if style in ("T", "L"):
        text += f" {TIME} "
    if style == "L":
        count, unit = (size >> 20, "MB") if size >> 20 else (size >> 10, "KB")
        text += f"{FOLDER_ATTRIBUTE if kind == 'DIR' else FILE_ATTRIBUTE:02X} {size:08X} "
    return _line(min(count, MOST_BLOCKS), unit + " " * (4 - len(str(count))) + text)


def _line(number: int, text: str) -> bytes:
    return b"\x01\x01" + number.to_bytes(2, "little") + text.encode("iso8859_15", "replace") + b"\0"
