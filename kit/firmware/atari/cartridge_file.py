"""Reads a cartridge: a .car, whose header numbers its kind, or a bare dump of its ROM."""

import struct

from beamkit_asm.errors import KitError
from beamkit_emu.machines.atari.cartridge_kinds import HALF, KIB, KINDS, Cartridge

SIGNATURE = b"CART"

_HEADER = struct.Struct(">4sII4x")  # the signature, the kind and the sum of the bytes
_REFUSED = {
    "the Atari 5200's": (4, 6, 7, 16, 19, 20, 71, 72, 73, 74, 159),
    "Bounty Bob Strikes Back": (18,),
    "right-slot": (21, 59),
    "Blizzard 4 or 32 KiB": (46, 60),
    "AST": (47,),
    "scrambled Atrax": (48, 49, 68),
    "Ultracart": (52,),
    "low-bank": (53,),
    "The!Cart": (62, 65, 66),
    "Flash MegaCart": (63,),
    "XEGS with banks 8 to 15": (67,),
    "aDawliah": (69, 70),
    "SIC+": (83,),
    "Corina": (84, 85),
    "XE Multicart": range(86, 94),
    "Ram-Cart": range(94, 103),
    "SiDiCar": (103,),
    "J(atari)Cart": range(104, 112),
    "DCart": (112,),
}


def read(image: bytes) -> Cartridge:
    if not image.startswith(SIGNATURE) or len(image) % KIB == 0:
        return _guess(image)
    if len(image) < _HEADER.size:
        raise KitError("the .car ends inside its header")
    number, rom = _HEADER.unpack_from(image)[1], image[_HEADER.size :]
    if number not in KINDS:
        name = next((f" ({name})" for name, each in _REFUSED.items() if number in each), "")
        raise KitError(f"cartridges of type {number}{name} are not supported")
    size = KINDS[number][1]
    if len(rom) != size:
        raise KitError(
            f"a cartridge of type {number} has {size:,} bytes, and this has {len(rom):,}"
        )
    return Cartridge(number, _padded(rom))


def _guess(rom: bytes) -> Cartridge:
    for number, (kind, size) in KINDS.items():
        if size == len(rom) and Cartridge(number, _padded(rom)).starts:
            return Cartridge(number, _padded(rom), is_guessed=kind.register_count > 0)
    if any(size == len(rom) for _, size in KINDS.values()):
        raise KitError(
            "this is not an Atari cartridge, which ends with a zero at $BFFC and an address"
        )
    raise KitError(f"this is not an Atari cartridge: none has {len(rom):,} bytes")


def _padded(rom: bytes) -> bytes:
    """A cartridge of under 8 KiB sits at the top of its window."""
    return rom.rjust(HALF, b"\xff")
