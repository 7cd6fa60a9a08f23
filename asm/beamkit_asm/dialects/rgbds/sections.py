"""Sections, and the constraints on where they may be placed."""

from dataclasses import dataclass

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.source import Origin

LARGEST = 0x10000


@dataclass(frozen=True)
class Region:
    name: str
    start: int
    size: int
    banks: range
    is_rom: bool = False

    @property
    def end(self) -> int:
        return self.start + self.size


@dataclass(eq=False)
class Section:
    """`address` and `bank` are None while they are left to the linker."""

    name: str
    region: Region
    origin: Origin | None
    modifier: str = ""
    address: int | None = None
    bank: int | None = None
    alignment: int = 1
    alignment_offset: int = 0
    size: int = 0

    def offset_of_part(self, part: "Section") -> int:
        """Where another section of the same name goes in this one."""
        if not part.modifier or (self.modifier, self.region) != (part.modifier, part.region):
            message = f"section '{self.name}' is already defined, at {self.origin}"
            if self.region == part.region and not (self.modifier or part.modifier):
                message += "; to add to it, as old RGBDS did, write SECTION FRAGMENT in each place"
            raise StatementError(message)
        return self.size if self.modifier == "FRAGMENT" else 0

    def join(self, part: "Section") -> int:
        """Take in another file's part of this section, and give its offset."""
        offset = self.offset_of_part(part)
        self.size = max(self.size, offset + part.size)
        if part.address is not None:
            self.fix(offset, part.address)
        self.align(offset, part.alignment, part.alignment_offset)
        if part.bank is not None:
            self.put_in_bank(part.bank)
        return offset

    def put_in_bank(self, bank: int, column: int = 0) -> None:
        if self.bank not in (None, bank):
            raise StatementError(f"'{self.name}' is already in bank {self.bank}", column)
        self.bank = bank

    def fix(self, offset: int, address: int) -> None:
        """Require the byte at `offset` to have this address."""
        start = address - offset
        if self.address not in (None, start) or start % self.alignment != self.alignment_offset:
            raise StatementError(f"${address:04X} conflicts with where '{self.name}' must be")
        self.address = start

    def align(self, offset: int, alignment: int, remainder: int) -> None:
        """Require the byte at `offset` to be `remainder` past a multiple of `alignment`."""
        wanted = (remainder - offset) % alignment
        if self.address is not None:
            conflicts = self.address % alignment != wanted
        else:
            conflicts = (wanted - self.alignment_offset) % min(alignment, self.alignment) != 0
        if conflicts:
            raise StatementError(f"this alignment conflicts with where '{self.name}' must be")
        if alignment > self.alignment:
            self.alignment, self.alignment_offset = alignment, wanted
        if alignment > 0xFFFF:  # only one address will do
            self.address = wanted
