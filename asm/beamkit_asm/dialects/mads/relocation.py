"""What a relocatable file must remember: each place that its loader or `.link` will fill in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from beamkit_asm.diagnostics import StatementError

FORMS = {1: "B", 2: "W", 3: "L", 4: "D"}  # how a file names each size
SIZES = {form: size for size, form in FORMS.items()}
AFTER_RESERVED = "in a relocatable block, nothing else can follow .ds"


class Target(NamedTuple):
    """The start of a block, a name from `.extrn`, or one of SpartaDOS X's from `smb`."""

    kind: Literal["block", "external", "system"]
    number: int


class Reference(NamedTuple):
    target: Target
    offset: int  # of the bytes to be changed, in their block
    block: int
    form: str  # a size, or "<" or ">" for one byte of an address
    low: int  # the low byte, whose carry ">" needs


class External(NamedTuple):
    name: str
    size: int


@dataclass
class Module:
    format: Literal["", "mads", "sparta"] = ""  # from `.reloc`, or from `blk`
    base: int = 0  # the address at which the block is assembled
    block: int = 0  # SpartaDOS X numbers those that it may move from 1
    memory: int = 0  # the kind that the block asks for
    form: str = "B"  # of the last reference, which MADS uses again if one does not say
    reserved: range = range(0)  # by .ds, after the block's bytes
    references: list[Reference] = field(default_factory=list)
    externals: list[External] = field(default_factory=list)
    system_names: list[bytes] = field(default_factory=list)  # from smb
    publics: list[str] = field(default_factory=list)
    new_system_names: list[str] = field(default_factory=list)  # from .symbol
    updated: set[str] = field(default_factory=set)  # the kinds of `blk update` that are written

    @property
    def target(self) -> Target | None:
        """The target of a label that is defined at this point."""
        return Target("block", self.block) if self.block or self.format == "mads" else None

    def refer(
        self, targets: Sequence[Target], address: int, value: int, form: str, low: int
    ) -> int:
        """Note that these bytes depend on a target, and return the value that they hold."""
        if len(targets) > 1:
            raise StatementError("a value that has two relocatable names cannot be relocated")
        offset = address - self.base
        self.references.append(Reference(targets[0], offset, self.block, form, low & 0xFF))
        return value - self.base if self.format == "mads" and targets[0].kind == "block" else value
