"""Reads a BASIC program from a text file, as if its lines were typed in."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from beamkit_asm.diagnostics import AssemblyError, Diagnostic
from beamkit_asm.errors import KitError
from beamkit_asm.source import Origin, SourceFile

HIGHEST_LINE = 63999
ATASCII_LINE_END = "\x9b"
TYPED_AROUND = "", "NEW", "RUN", "LIST", "\x1a"  # lines that are typed around a listing
CURLY_QUOTES = "\u201c\u201d\u201e\u2033\u2018\u2019\u2032"
WINDOWS_QUOTES = "\x91\x92\x93\x94"

_NUMBERED = re.compile(r"(?s)\s*([0-9]*)(.*)")
_QUOTED = re.compile(r'("[^"]*"?)')
_REMARK = re.compile(r'(?i)(?:"[^"]*"|[^"])*?(?:^|:|THEN|ELSE)\s*(?:REM|\\|\*\|)')
_TEXT = re.compile(r'(?i)"[^"]*"?|(?:REM|DATA).*')
_STATEMENT = r"(?im)(?:^|:|THEN) *(?:%s)(?: +[A-Z]| *[0-9$#(]*(?:[-+,:]|$))"
_SIGNS = {
    "atari": _STATEMENT % r"GRAPHICS|GR\.|SETCOLOR|SE\.|POSITION|DRAWTO|TRAP" + r"|=USR\(ADR\(",
    "x16": _STATEMENT % "B?VLOAD|BLOAD|VPOKE|SYS|SCREEN|BANK|LOCATE",
    "": _STATEMENT % "POKE",
}


class ListedLine(NamedTuple):
    text: str  # after its number
    origin: Origin

    def error(self, message: str, index: int = 0) -> AssemblyError:
        origin = self.origin._replace(column=self.origin.column + index)
        return AssemblyError([Diagnostic("error", message, origin)])


Listing = dict[int, ListedLine]  # in the order of their numbers


def is_text(data: bytes) -> bool:
    """Tokenised programs start with their address, or with a line's header."""
    return not (data.startswith((b"\0\0", b"\x01\x08")) or re.match(rb"(?s)\r.*\r\xff", data))


def machine_for(name: str, data: bytes) -> str:
    """Guesses a listing's machine, from a keyword that only that machine's BASIC has."""
    if name.lower().endswith(".lst"):
        return "atari"
    if not is_text(data):
        return {0: "atari", 1: "x16"}.get(data[0], "bbc")
    code = "\n".join(_TEXT.sub("", line.text) for line in read(name, data).values())
    machine = next((each for each in _SIGNS if re.search(_SIGNS[each], code)), "bbc")
    if not machine:
        raise KitError(f"{name} is for the Atari or the X16; say which with --machine")
    return machine


def read(name: str, data: bytes) -> Listing:
    """A repeated number replaces the earlier line. A file with no numbers at all is given them."""
    source = SourceFile(name, _lines(data))
    parts = [_NUMBERED.findall(text)[0] for text in source.lines]
    has_numbers, listing = any(digits for digits, _ in parts), {}
    for index, (digits, text) in enumerate(parts, 1):
        line = ListedLine(text, Origin(source, index, len(source.lines[index - 1]) - len(text)))
        if not digits and text.strip().upper() in TYPED_AROUND[: None if has_numbers else 1]:
            continue
        if has_numbers and not digits:
            raise line.error("this line has no number, and others have")
        number = int(digits.lstrip("0")[:6] or 0) if digits else index
        if number > HIGHEST_LINE:
            raise line.error("this line's number is too high", -len(digits))
        listing[number] = line._replace(text=_plain(line))
    listing = {number: line for number, line in sorted(listing.items()) if line.text.strip()}
    if not listing:
        raise KitError(f"{name} has no lines of BASIC")
    return listing


@contextmanager
def blaming(line: ListedLine) -> Iterator[None]:
    """Turns a tokeniser's ValueError into an error at a line of the listing."""
    try:
        yield
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        message = f"the machine has no character {_named(character)}"
        raise line.error(message, line.text.find(character)) from None
    except ValueError as error:
        raise line.error(str(error)) from None


def _lines(data: bytes) -> list[str]:
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.removeprefix(b"\xef\xbb\xbf").decode("latin-1")
    if text.rstrip("\r\n\x1a").endswith(ATASCII_LINE_END) or not re.search("[\r\n]", text):
        return text.split(ATASCII_LINE_END)  # in ATASCII, CR and LF are only graphics
    return re.split("\r\n|\n\r|\r|\n", text)


def _plain(line: ListedLine) -> str:
    """With ordinary spaces, and with nothing in a remark that a machine could not hold."""
    remark = _REMARK.match(line.text)
    end = remark.end() if remark else len(line.text)
    parts = _QUOTED.split(line.text[:end])
    parts[::2] = [re.sub("[\t\xa0]", " ", part) for part in parts[::2]]
    for index, part in enumerate(parts):
        is_code = not index % 2 and "DATA" not in "".join(parts[: index + 1 : 2])
        if curly := re.search(f"[{CURLY_QUOTES}{WINDOWS_QUOTES * is_code}]", part):
            character = (
                curly[0] if curly[0] > "\xff" else curly[0].encode("latin-1").decode("cp1252")
            )
            message = f"{_named(character)} is a curly quote; BASIC needs straight ones, \" and '"
            raise line.error(message, len("".join(parts[:index])) + curly.start())
    return "".join(parts) + re.sub("[^\0-\xff]", "?", line.text[end:])


def _named(character: str) -> str:
    return f"{character} (U+{ord(character):04X}, {unicodedata.name(character, 'unnamed').lower()})"
