"""The words, numbers and file names of a star command."""

import re
from typing import NamedTuple

from beamkit_asm.formats.dfs import NAME_LENGTH, Entry
from kit.firmware.acorn.errors import CallError, Fault

HEX = "([0-9A-Fa-f]+)"
SPAN = rf"{HEX}(?: *(\+) *| +){HEX}"  # a start, and then an end or +length


class Name(NamedTuple):
    drive: int
    directory: str
    name: str

    def __str__(self) -> str:
        return f"{self.directory}.{self.name}".removeprefix("$.")

    def matches(self, entry: Entry, wild: bool = False) -> bool:
        pattern = re.escape(f"{self.directory}.{self.name}")
        if wild:
            pattern = pattern.replace(r"\*", ".*").replace(r"\#", ".")
        return bool(re.fullmatch(pattern, entry.path, re.IGNORECASE))


def first_word(text: str) -> tuple[str, str]:
    """A word, which may be in quotes, and what follows it."""
    text = text.lstrip(" ")
    is_quoted = text.startswith('"')
    word, end, rest = text[is_quoted:].partition('"' if is_quoted else " ")
    if is_quoted and not end:
        raise CallError(Fault.BAD_STRING, f"{text!r} has no closing quote")
    return word, rest.strip(" ")


def drive(text: str) -> int:
    if not re.fullmatch(":?[0-3]", text):
        raise CallError(Fault.BAD_DRIVE, f"a drive is 0 to 3, not {text!r}")
    return int(text[-1])


def file_name(text: str, default_drive: int, directory: str) -> Name:
    """Parse a name such as NAME, D.NAME or :2.D.NAME."""
    name = text.strip(" ")
    if name.startswith(":"):
        default_drive, name = drive(name[:2]), name[3:] if name[2:3] == "." else ""
    if name[1:2] == ".":
        directory, name = name[0], name[2:]
    if not re.fullmatch(f"[ -~][ -~]{{1,{NAME_LENGTH}}}", directory + name):
        reason = f"a file's name is 1 to {NAME_LENGTH} ASCII characters, not {text!r}"
        raise CallError(Fault.BAD_NAME, reason)
    return Name(default_drive, directory, name)


def directory(text: str, default_drive: int, default: str) -> tuple[int, str]:
    """Parse a directory such as D, :2 or :2.D, and return its drive and its letter."""
    name = text
    if name.startswith(":"):
        default_drive, name = drive(name[:2]), name[2:].removeprefix(".")
    if not re.fullmatch("[!-~]?", name):
        raise CallError(Fault.BAD_DIRECTORY, f"a directory is one character, not {text!r}")
    return default_drive, name or default


def small_numbers(text: str, most: int) -> list[int]:
    """Parse up to `most` bytes in decimal. Any that are left out are zero."""
    words = re.split("[ ,]+", text) if text else []
    is_valid = all(re.fullmatch("[0-9]+", word) and int(word) < 256 for word in words)
    if len(words) > most or not is_valid:
        raise CallError(Fault.BAD_COMMAND, f"{text!r} is not up to {most} numbers below 256")
    return [*map(int, words), *[0] * most][:most]


def address(text: str) -> int:
    if not re.fullmatch(HEX, text):
        raise CallError(Fault.BAD_ADDRESS, f"{text!r} is not an address in hexadecimal")
    return int(text, 16)
