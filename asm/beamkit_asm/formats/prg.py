"""A Commodore program file: a load address, and then the bytes."""

import re

from beamkit_asm.errors import KitError

BASIC_START = 0x0801
SYS = b"\x9e"
ARITHMETIC = b"\xaa", b"\xab", b"\xac", b"\xad"

_FIRST_LINE = re.compile(rb"(?s).{4}[ :]*%s[ (]*(?:(\d+)|\$([0-9A-F]{1,4}))" % SYS)


def write(address: int, data: bytes) -> bytes:
    return address.to_bytes(2, "little") + data


def stub(entry: int) -> bytes:
    """A BASIC program of one line, `10 SYS entry`."""
    line = b"\x0a\0" + SYS + b"%d\0" % entry
    return (BASIC_START + 2 + len(line)).to_bytes(2, "little") + line + bytes(2)


def read(image: bytes) -> tuple[int, bytes]:
    if len(image) < 3:
        raise KitError("a .prg holds a load address and at least one byte")
    return int.from_bytes(image[:2], "little"), image[2:]


def entry_of(data: bytes) -> int | None:
    """The address in the SYS that a BASIC program starts with."""
    match = _FIRST_LINE.match(data)
    if match is None:
        return None
    return (int(match[1][:6]) if match[1] else int(match[2], 16)) & 0xFFFF


def has_more_basic(address: int, data: bytes) -> bool:
    """Whether BASIC must run it, since its first SYS is an expression or leads outside it."""
    match = _FIRST_LINE.match(data) if address == BASIC_START else None
    if match is None:
        return False
    is_inside = 0 <= (entry_of(data) or 0) - address < len(data)
    return not is_inside or data[match.end() :].lstrip(b" )").startswith(ARITHMETIC)
