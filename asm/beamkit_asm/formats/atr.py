"""An Atari disk image: a header of 16 bytes, and then the sectors, which count from 1."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from beamkit_asm.errors import KitError

SIGNATURE = b"\x96\x02"
SINGLE_DENSITY, DOUBLE_DENSITY = 128, 256
BOOT_SECTORS = 3  # a drive sends 128 bytes of each of these, whatever the density
PARAGRAPH = 16

# The signature, the low word of the length in paragraphs, the sector size, the length's high byte.
_HEADER = struct.Struct("<2sHHB9x")


class Disk(NamedTuple):
    sector_size: int
    sectors: Sequence[bytes]


def read(image: bytes) -> Disk:
    if not image.startswith(SIGNATURE):
        raise KitError("this is not an .atr, which starts with the bytes $96 $02")
    if len(image) < _HEADER.size:
        raise KitError("the .atr ends inside its header")
    _, low, size, high = _HEADER.unpack_from(image)
    length = (high << 16 | low) * PARAGRAPH
    body = image[_HEADER.size : _HEADER.size + length]
    if size not in (SINGLE_DENSITY, DOUBLE_DENSITY):
        raise KitError(f"the .atr has sectors of {size} bytes; only 128 and 256 are supported")
    if len(body) < length:
        raise KitError(f"the .atr is cut short: it has {len(body):,} of its {length:,} bytes")
    if not body or length % SINGLE_DENSITY:
        raise KitError(f"the .atr's {length:,} bytes are not one or more whole sectors")
    return Disk(size, _sectors(body, size))


def _sectors(body: bytes, size: int) -> list[bytes]:
    """Some double-density images give the boot sectors room for 256 bytes each.

    They then either pad each one, or keep the three together and pad after them.
    """
    packed = BOOT_SECTORS * SINGLE_DENSITY
    room = BOOT_SECTORS * size if len(body) % size == 0 else packed
    step = size if any(body[packed:room]) else SINGLE_DENSITY
    boot = [body[at : at + SINGLE_DENSITY] for at in range(0, len(body), step)[:BOOT_SECTORS]]
    return boot + [body[at : at + size] for at in range(room, len(body), size)]
