"""What one file puts into one segment."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from beamkit_asm.isa.mos6502 import Opcode
from beamkit_asm.source import Origin

Encoded = tuple[bytes, int]  # with an instruction's operand
Encoder = Callable[[int], Encoded]  # is given the address


class Fragment(NamedTuple):
    """One statement's bytes."""

    section: "Section"
    offset: int
    length: int
    data: bytes | Encoder | None  # None leaves them to the linker's fill value
    origin: Origin
    fixed_address: int | None  # after .org
    opcode: Opcode | None = None
    label: str = ""


@dataclass(eq=False)
class Section:
    segment: str
    size: int  # the address size of its labels
    origin: Origin | None = None
    length: int = 0
    alignment: int = 1
    fixed_address: int | None = None  # for .feature org_per_seg
    # The linker sets the rest.
    address: int | None = None
    bank: int | None = None
    fill: int = 0
    data: bytearray = field(default_factory=bytearray)
