"""What one file puts into one segment."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from beamkit_asm.source import Origin


class Size(IntEnum):
    """An address size."""

    UNKNOWN = 0
    ZERO_PAGE = 1
    ABSOLUTE = 2
    FAR = 3
    LONG = 4  # ca65 then picks an instruction's shortest form


@dataclass(eq=False)
class Section:
    segment: str
    size: Size  # of its labels
    origin: Origin | None = None
    length: int = 0
    alignment: int = 1
    fixed_address: int | None = None  # for .feature org_per_seg


class Position(NamedTuple):
    """Where a fragment is in its section."""

    section: Section
    offset: int
    fixed_address: int | None  # after .org
