"""Each machine's image of a BASIC program, from its listing or from its tokenised bytes."""

import re

from beamkit_asm.errors import KitError
from beamkit_asm.formats import atari_basic, bbc_basic, commodore_basic, prg, ssd
from beamkit_asm.formats.dfs import Boot
from beamkit_asm.program import SavedFile
from kit.platforms.images.acorn_disc import BOOT_FILE
from kit.platforms.images.basic_listing import Listing, blaming

BASIC_NAME, BASIC_ADDRESSES = "PROGRAM", (0xFF1900, 0xFF8023)
LONGEST_X16_LINE = 250


def for_acorn(program: Listing | bytes) -> bytes:
    if not isinstance(program, bytes):
        program = b"".join(_acorn_line(number, program) for number in program) + bbc_basic.END
    elif not program.startswith(b"\r"):
        raise KitError("this is not BBC BASIC; name its machine with --machine")
    files = [
        SavedFile(BOOT_FILE, f'CHAIN "{BASIC_NAME}"\r'.encode(), 0, 0xFFFFFF),
        SavedFile(BASIC_NAME, program, *BASIC_ADDRESSES),
    ]
    return ssd.write(ssd.Disc(files, boot=Boot.EXEC))


def _acorn_line(number: int, listing: Listing) -> bytes:
    with blaming(line := listing[number]):
        body = bbc_basic.typed(line.text.rstrip(" ").replace("£", "`").encode("latin-1"))
        if number > bbc_basic.MAX_LINE_NUMBER:
            raise ValueError(f"a line's number is at most {bbc_basic.MAX_LINE_NUMBER}")
        if bbc_basic.HEADER + len(body) > bbc_basic.LONGEST_LINE:
            raise ValueError("this line is too long for BBC BASIC")
        return bbc_basic.numbered(number, body)


def for_atari(listed: Listing | bytes) -> bytes:
    """As SAVE would write it."""
    if isinstance(listed, bytes):
        if not listed.startswith(bytes(2)):
            raise KitError("this is not Atari BASIC; name its machine with --machine")
        return listed
    program = atari_basic.Program()
    for number, line in listed.items():
        with blaming(line):
            if number >= atari_basic.TYPED_LINE:
                raise ValueError(f"a line's number is at most {atari_basic.TYPED_LINE - 1}")
            program.add(number, line.text.rstrip(" "))
    return program.saved()


def for_x16(listed: Listing | bytes) -> bytes:
    if isinstance(listed, bytes):
        if prg.read(listed)[0] != prg.BASIC_START:
            raise KitError("this is not the X16's BASIC; name its machine with --machine")
        return listed
    lines = {}
    for number, line in listed.items():
        with blaming(line):
            lines[number] = commodore_basic.typed(_in_capitals(line.text.rstrip(" ")))
            if len(lines[number]) > LONGEST_X16_LINE or 0 in lines[number]:
                raise ValueError("this line is too long for the X16's BASIC, or has a zero byte")
    return prg.write(prg.BASIC_START, commodore_basic.linked(lines, prg.BASIC_START))


def _in_capitals(text: str) -> str:
    """Converts a line whose code is all in lower case to PETSCII, along with its strings."""
    parts = text.split('"')
    is_lower = "".join(parts[::2]).islower()
    return re.sub("[A-Za-z]", lambda each: _swapped(each[0]), text) if is_lower else text


def _swapped(letter: str) -> str:
    return letter.upper() if letter.islower() else chr(ord(letter) | 0x80)
