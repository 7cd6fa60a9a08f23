"""The rows of a MADS listing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from beamkit_asm.source import Origin

TEXT_COLUMN = 32

_HEADING = re.compile(r"Source: (.*)|Macro: (\S+) \[Source: (.*)\]")
_ROW = re.compile(
    r"(?=[ \d]{5}\d) *(\d+)(?: |$)(= )?(?:FFFF> )?(?:[0-9A-F]{2},)?(?:FFFF> )?"
    r"(?:([0-9A-F]{4,8})(?:-([0-9A-F]{4})>)?((?: [0-9A-F]{2}\b){0,6})( \+)?)?"
)


class Heading(NamedTuple):
    file: str
    macro: str = ""


@dataclass(slots=True)
class Row:
    number: int
    text: str
    address: int | None
    is_value: bool  # then `address` is what a name stands for
    last: int | None  # the address at which a segment ends, if one starts here
    shown: bytes
    has_more: bool  # than is shown
    origin: Origin | None = None
    file: object = None  # what it was listed under
    is_repeated: bool = False  # by a macro or a loop, which has its own labels


def rows_of(text: str) -> Iterator[Row | Heading]:
    for line in text.split("\n"):
        if match := _ROW.match(line):
            number, is_value, address, last, shown, has_more = match.groups()
            start = max(TEXT_COLUMN, match.end() + 1)
            yield Row(
                int(number),
                line.expandtabs()[start:],
                int(address, 16) if address else None,
                bool(is_value),
                int(last, 16) if last else None,
                bytes.fromhex(shown or ""),
                bool(has_more),
            )
        elif match := _HEADING.fullmatch(line):
            yield Heading(match[1]) if match[1] is not None else Heading(match[3], match[2])
