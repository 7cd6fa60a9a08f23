"""The 64 KiB that code is assembled into, with the checks that keep one piece off another."""

import re
from collections.abc import Iterable
from itertools import pairwise

from beamkit_asm.diagnostics import StatementError

SIZE = 0x10000


class MemoryImage:
    def __init__(self) -> None:
        self.data = bytearray(SIZE)
        self.used = bytearray(SIZE)
        self.guarded = bytearray(SIZE)
        self.is_first_pass = False

    @classmethod
    def loaded_with(cls, blocks: Iterable[tuple[int, bytes]]) -> "MemoryImage":
        """A later block may lie over an earlier one. What lies past the end is lost."""
        memory = cls()
        for start, block in blocks:
            data = block[: max(0, SIZE - start)]
            memory.data[start : start + len(data)] = data
            memory.used[start : start + len(data)] = b"\1" * len(data)
        return memory

    def start_pass(self, *, is_first: bool) -> None:
        """The bytes are kept, as in a two-pass assembler, so a gap in a saved file shows them."""
        self.is_first_pass = is_first
        self.used[:] = self.guarded[:] = bytes(SIZE)

    def put(self, start: int, data: bytes) -> None:
        end = start + len(data)
        self._check(start, end)
        if (clash := self.used.find(1, start, end)) >= 0:
            raise OverlapError(clash)
        self.data[start:end] = data
        self.used[start:end] = b"\1" * len(data)

    def guard(self, address: int) -> None:
        self.guarded[address] = 1

    def clear(self, start: int, end: int) -> None:
        self.data[start:end] = self.used[start:end] = self.guarded[start:end] = bytes(end - start)

    def move(self, start: int, end: int, destination: int) -> None:
        """Copy a block, and leave its old place free to be assembled into again."""
        destination_end = destination + end - start
        self._check(destination, destination_end)
        if self.is_first_pass or destination == start:  # BeebAsm copies only in its second
            return
        data, used = self.data[start:end], self.used[start:end]
        self.used[start:end] = self.guarded[start:end] = bytes(end - start)
        self.data[destination:destination_end] = data
        self.used[destination:destination_end] = used

    def blocks(self) -> list[tuple[int, bytes]]:
        """Each run of assembled bytes."""
        # `re` searches much faster for a pattern that starts with a literal than for `\1+`.
        spans = (run.span() for run in re.finditer(b"\1\1*", self.used))
        return [(start, bytes(self.data[start:end])) for start, end in spans]

    def _check(self, start: int, end: int) -> None:
        if end > SIZE:
            raise StatementError("this runs past $FFFF, the end of memory")
        if (guard := self.guarded.find(1, start, end)) >= 0:
            raise StatementError(f"this runs into the guard at ${guard:04X}")


class OverlapError(StatementError):
    def __init__(self, address: int) -> None:
        super().__init__(f"${address:04X} has already been assembled")
        self.address = address


def first_overlap(blocks: Iterable[tuple[int, bytes]]) -> int | None:
    spans = sorted((address, address + len(data)) for address, data in blocks if data)
    return next((start for (_, end), (start, _) in pairwise(spans) if start < end), None)
