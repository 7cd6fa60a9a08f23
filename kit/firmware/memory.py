"""Reads and writes that the services of every 6502 system need."""

from collections.abc import Iterable
from typing import Any

from beamkit_emu.model import Model

STACK, ADDRESS_SPACE = 0x0100, 0x10000


def read_wrapping(model: Model[Any], address: int, length: int) -> bytes:
    """Read as the CPU would, going on from $FFFF to $0000."""
    start = address % ADDRESS_SPACE
    data = model.read_block(start, min(start + max(length, 0), ADDRESS_SPACE))
    return data + read_wrapping(model, 0, length - len(data)) if len(data) < length else data


def pushed_word(model: Model[Any], depth: int) -> int:
    """The word that is `depth` bytes above the stack pointer."""
    low, high = (model.peek(STACK | (model.state.cpu.s + depth + at) & 0xFF) for at in range(2))
    return high << 8 | low


def patch(model: Model[Any], address: int, data: bytes) -> None:
    """Write past the memory map, so as to change the ROM or RAM that the CPU cannot reach."""
    model.memory[address : address + len(data)] = memoryview(data)


def rom_image(blocks: Iterable[tuple[int, bytes]], addresses: range, filler: int = 0) -> bytes:
    """Lay out those blocks that start within `addresses`."""
    image = bytearray([filler]) * len(addresses)
    for address, data in blocks:
        if address in addresses:
            offset = address - addresses.start
            image[offset : offset + len(data)] = data
    return bytes(image)
