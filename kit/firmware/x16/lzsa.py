"""Unpacks a raw LZSA2 block, as `lzsa -r -f2` makes them."""

from collections.abc import Iterator

from kit.errors import RunError

LONGEST = 0x20000  # which is all of VRAM
LONG_LITERALS, LONG_MATCH, END = 239, 233, 232


class _Reader:
    def __init__(self, source: Iterator[int]) -> None:
        self.source, self.nibbles = source, list[int]()

    def byte(self) -> int:
        if (value := next(self.source, None)) is None:
            raise _broken()
        return value

    def nibble(self) -> int:
        self.nibbles = self.nibbles or list(divmod(self.byte(), 16))
        return self.nibbles.pop(0)

    def length(self, short: int, most: int, long: int) -> int | None:
        """Read a length. A field that is full continues in a nibble, then a byte, then a word."""
        if short < most:
            return short
        if (nibble := self.nibble()) < 15:
            return most + nibble
        byte = self.byte()
        if byte == long:
            return (self.byte() | self.byte() << 8) - 2 * (long == LONG_MATCH)
        return None if (long, byte) == (LONG_MATCH, END) else most + 15 + byte

    def offset(self, kind: int, last: int) -> int:
        """Read a match's offset, which is negative. Bit 0 of `kind` is one bit, inverted."""
        bit = ~kind & 1
        if kind < 2:
            return -0x20 | self.nibble() << 1 | bit
        if kind < 4:
            return -0x200 | bit << 8 | self.byte()
        if kind < 6:
            return (-0x2000 | self.nibble() << 9 | bit << 8 | self.byte()) - 0x200
        return -0x10000 | self.byte() << 8 | self.byte() if bit else last


def unpack(source: Iterator[int]) -> bytes:
    reader, out, offset = _Reader(source), bytearray(), 0
    while len(out) <= LONGEST:
        token = reader.byte()
        out += bytes(
            reader.byte() for _ in range(reader.length(token >> 3 & 3, 3, LONG_LITERALS) or 0)
        )
        offset = reader.offset(token >> 5, offset)
        if (length := reader.length(token & 7, 7, LONG_MATCH)) is None:
            return bytes(out)
        if not -len(out) <= offset < 0:
            break
        pattern = out[offset:][: length + 2]
        out += (pattern * ((length + 2) // len(pattern) + 1))[: length + 2]
    raise _broken()


def _broken() -> RunError:
    return RunError("memory_decompress was given data that is not a raw LZSA2 block")
