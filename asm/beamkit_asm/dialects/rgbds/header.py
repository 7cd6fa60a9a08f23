"""What rgbfix does to a ROM. It changes only what its flags name."""

import re
from collections.abc import Iterator
from functools import reduce
from operator import or_

from beamkit_asm.core.flags import Flags
from beamkit_asm.core.job import FlagError
from beamkit_asm.dialects.rgbds.values import byte_flag, integer_of
from beamkit_asm.formats import gb
from beamkit_asm.source import bytes_of

_GAME_ID, _NEW_LICENSEE = 0x13F, 0x144
_NUMBERS = {"-r": gb.RAM_SIZE, "-l": 0x14B, "-n": 0x14C}
_SWITCHES = {"-s": (0x146, 0x03), "-j": (0x14A, 0x01)}
_TPP1 = re.compile(r"\s*TPP1[ _]*1\.(\d{1,3})(\s*(?:\+.*)?)", re.IGNORECASE)
_TPP1_FEATURES = {"RAM": 0, "RUMBLE": 1, "MULTIRUMBLE": 3, "TIMER": 4, "BATTERY": 8}
_TPP1_END = 0x154
_TYPE_NAMES = """ROM=00 ROM_ONLY=00 MBC1=01 MBC1+RAM=02 MBC1+RAM+BATTERY=03 MBC2=05 MBC2+BATTERY=06
    ROM+RAM=08 ROM+RAM+BATTERY=09 MMM01=0B MMM01+RAM=0C MMM01+RAM+BATTERY=0D MBC3+TIMER+BATTERY=0F
    MBC3+TIMER+RAM+BATTERY=10 MBC3=11 MBC3+RAM=12 MBC3+RAM+BATTERY=13 MBC5=19 MBC5+RAM=1A
    MBC5+RAM+BATTERY=1B MBC5+RUMBLE=1C MBC5+RUMBLE+RAM=1D MBC5+RUMBLE+RAM+BATTERY=1E MBC6=20
    MBC7+SENSOR+RUMBLE+RAM+BATTERY=22 POCKET_CAMERA=FC BANDAI_TAMA5=FD TAMA5=FD HUC3=FE
    HUC1+RAM+BATTERY=FF MBC3+TIMER=0F MBC3+TIMER+RAM=10"""


def fixed(linked: bytes, flags: Flags, picture: bytes | None) -> bytes:
    """`picture` is the file that -L names."""
    least = _TPP1_END if _tpp1(flags) else gb.HEADER_END
    if len(linked) < least:
        raise FlagError(f"rgbfix needs a ROM of {least} bytes or more, not {len(linked)}")
    logo = gb.LOGO if picture is None else _logo_of(picture, flags)
    rom, masks, padding = bytearray(linked), _masks(flags), byte_flag(flags, "-p")
    for address, data in _fields(flags):
        rom[address : address + len(data)] = data
    if "l" in masks:
        rom[gb.LOGO_AT : gb.TITLE] = bytes(byte ^ masks["l"] for byte in logo)
    if padding is not None:
        gb.pad(rom, padding)
    if "h" in masks:
        rom[gb.HEADER_CHECKSUM] = gb.header_checksum(rom) ^ masks["h"]
    if "g" in masks:
        rom[gb.ROM_CHECKSUM : gb.HEADER_END] = (byte ^ masks["g"] for byte in gb.checksum(rom))
    return bytes(rom)


def first_overwritten(linked: bytes, rom: bytes) -> int | None:
    """The address of a byte that the source gave and the flags replaced."""
    header = linked[gb.LOGO_AT : gb.HEADER_END]
    if len(set(header)) == 1:  # It is only a filler.
        return None
    changed = (at for at, byte in enumerate(header, gb.LOGO_AT) if byte not in (0, rom[at]))
    return next(changed, None)


def _logo_of(picture: bytes, flags: Flags) -> bytes:
    """From six tiles of one bit a pixel, to the header's two rows of blocks of 4 by 4."""
    if len(picture) != len(gb.LOGO):
        raise flags.error("-L", f"needs a file of {len(gb.LOGO)} bytes, not {len(picture)}")
    return bytes(
        (picture[row] >> shift & 0xF) << 4 | picture[row + 1] >> shift & 0xF
        for half in (0, 4)
        for tile in range(0, len(picture), 8)
        for shift in (4, 0)
        for row in (tile + half, tile + half + 2)
    )


def _masks(flags: Flags) -> dict[str, int]:
    """For the logo and each checksum that is to be written. A capital inverts it."""
    wanted = flags.values("-f", "-v")
    letters = (wanted[-1] or "lhg") if wanted else ""
    if set(letters) - set("lhgLHG"):
        raise flags.error("-f", f"takes the letters l, h and g, not '{letters}'")
    return {letter.lower(): 0xFF * letter.isupper() for letter in letters}


def _fields(flags: Flags) -> Iterator[tuple[int, bytes]]:
    title_length = 11 if flags.has("-i") else 15 if flags.has("-c", "-C") else 16
    texts = ("-t", gb.TITLE, title_length), ("-i", _GAME_ID, 4), ("-k", _NEW_LICENSEE, 2)
    for name, address, length in texts:
        yield address, bytes_of(flags.last(name) or "")[:length]
    tpp1 = _tpp1(flags)
    for name, *_ in flags.given:
        if name in ("-c", "-C"):
            yield gb.COLOR_FLAG, bytes([gb.COLOR_ONLY if name == "-C" else 0x80])
        elif tpp1 and name in ("-j", "-r", "-m"):
            yield from _tpp1_fields(tpp1, flags)
        elif name in _SWITCHES:
            yield _SWITCHES[name][0], bytes([_SWITCHES[name][1]])
        elif name in _NUMBERS:
            yield _NUMBERS[name], bytes([byte_flag(flags, name) or 0])
        elif name == "-m":
            yield gb.TYPE, bytes([_cartridge_type(flags)])


def _tpp1(flags: Flags) -> re.Match[str] | None:
    return _TPP1.fullmatch(flags.last("-m") or "")


def _tpp1_fields(written: re.Match[str], flags: Flags) -> Iterator[tuple[int, bytes]]:
    """TPP1 puts its signature where the RAM size and destination go, and has more fields."""
    revision, features = int(written[1]), _parts(written[2]) - {""}
    if revision > 0xFF or features - _TPP1_FEATURES.keys():
        raise flags.error("-m", f"does not support the cartridge type '{written[0]}'")
    yield gb.TYPE, b"\xbc"
    yield gb.RAM_SIZE, b"\xc1\x65"
    yield gb.HEADER_END, bytes([1, revision])
    if (ram_size := byte_flag(flags, "-r")) is not None:
        yield gb.HEADER_END + 2, bytes([ram_size])
    yield gb.HEADER_END + 3, bytes([reduce(or_, map(_TPP1_FEATURES.__getitem__, features), 0)])


def _cartridge_type(flags: Flags) -> int:
    written = flags.last("-m") or ""
    if integer_of(written) is not None:
        return byte_flag(flags, "-m") or 0
    for entry in _TYPE_NAMES.split():
        name, _, code = entry.partition("=")
        if _parts(name) == _parts(written):
            return int(code, 16)
    raise flags.error("-m", f"does not support the cartridge type '{written}'")


def _parts(name: str) -> set[str]:
    return {part.strip().replace(" ", "_") for part in name.upper().split("+")}
