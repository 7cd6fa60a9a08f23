"""The system's strings, in which `|` starts a control code, and the soft keys that hold them."""

import re

from beamkit_asm.location import Location
from kit.firmware.acorn.errors import CallError, Fault
from kit.firmware.acorn.workspace import Workspace

STRING, STRING_FLAGS = 0xF2, 0xE4  # GSINIT's and GSREAD's pointer and flags
IS_QUOTED, GOES_PAST_SPACES = 0x80, 0x40

KEYS, KEY_PAGE = 16, 256  # the page starts with an offset for each key, and one for the end
_CHARACTER = re.compile(r'((?:\|!)*)(\|[ -~]|""|[^|])')


def _decode(text: str, is_quoted: bool) -> tuple[int, int]:
    """Return the first character's code, and the length of text that spells it."""
    match = _CHARACTER.match(text)
    if match is None or text < " ":
        raise CallError(Fault.BAD_STRING, f"{text!r} does not start with a character")
    top, first, rest = match[1], match[2][0], match[2][1:]
    code, length = ord(first), match.end() - (first == '"' and bool(rest) and not is_quoted)
    if first == "|":
        code = ord(rest)
        code = 0x7F if rest == "?" else code if rest == "|" or code < 0x40 else code & 0x1F
    return code | 0x80 * bool(top), length


def _has_ended(text: str, flags: int) -> bool:
    if flags & IS_QUOTED and not text:
        raise CallError(Fault.BAD_STRING, "a string has no closing quote")
    if flags & IS_QUOTED:
        return text.startswith('"') and not text.startswith('""')
    return not text or (text[0] == " " and not flags & GOES_PAST_SPACES)


def decoded(text: str) -> bytes:
    flags = GOES_PAST_SPACES | IS_QUOTED * text.startswith('"')
    text, codes = text.removeprefix('"'), bytearray()
    while not _has_ended(text, flags):
        code, length = _decode(text, bool(flags & IS_QUOTED))
        text = text[length:]
        codes.append(code)
    return bytes(codes)


def _rest(workspace: Workspace) -> str:
    return workspace.text_at(workspace.number_at(STRING) + workspace.cpu.y)


def _skip(workspace: Workspace, length: int) -> None:
    """Skip `length` characters and then any spaces. Leave the next character in A."""
    text = _rest(workspace)
    workspace.cpu.y = workspace.cpu.y + len(text) - len(text[length:].lstrip(" ")) & 0xFF
    workspace.cpu.a = ord(_rest(workspace)[:1] or "\r")


def start(workspace: Workspace) -> None:
    """GSINIT."""
    _skip(workspace, 0)
    is_quoted = workspace.cpu.a == ord('"')
    flags = GOES_PAST_SPACES * workspace.carry | IS_QUOTED * is_quoted
    workspace.store(STRING_FLAGS, bytes([flags]), "the string's flags")
    workspace.cpu.y = workspace.cpu.y + is_quoted & 0xFF


def read(workspace: Workspace) -> None:
    """GSREAD, which sets C at the end."""
    text, flags = _rest(workspace), workspace.model.peek(STRING_FLAGS)
    workspace.carry = _has_ended(text, flags)
    if workspace.carry:
        _skip(workspace, bool(flags & IS_QUOTED))
    else:
        workspace.cpu.a, length = _decode(text, bool(flags & IS_QUOTED))
        workspace.cpu.y = workspace.cpu.y + length & 0xFF


class SoftKeys:
    """The *KEY texts. Their page has the Model B's layout, since some programs load it whole."""

    def __init__(self, workspace: Workspace, page: Location) -> None:
        self.model, self.page = workspace.model, page

    def __getitem__(self, key: int) -> bytes:
        page = self.model.read_at(self.page, KEY_PAGE)
        start = page[key]
        end = min((each for each in page[: KEYS + 1] if each > start), default=start)
        return page[start + 1 : end + 1]

    def __setitem__(self, key: int, text: bytes) -> None:
        self._write([text if each == key else self[each] for each in range(KEYS)])

    def clear(self) -> None:
        self.model.write_at(self.page, bytes([KEYS]) * KEY_PAGE)

    def _write(self, texts: list[bytes]) -> None:
        end = KEYS + sum(map(len, texts))
        if end >= KEY_PAGE:
            raise CallError(Fault.BAD_KEY, "the soft keys have no room for so much text")
        starts = (
            KEYS + sum(map(len, texts[:key])) if text else end for key, text in enumerate(texts)
        )
        self.model.write_at(self.page, bytes([*starts, end]) + b"".join(texts))
