"""Finds each row's bytes in the file that MADS wrote. A listing shows only the first six."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import NamedTuple

from beamkit_asm.debug_files.file_finder import FileFinder
from beamkit_asm.debug_files.mads_listing.rows import Row
from beamkit_asm.formats.xex import HEADER_LENGTH
from beamkit_asm.location import ADDRESS_BITS

ROWS_SOUGHT = 16
RUNS_ELSEWHERE = re.compile(
    r"^[^;]*(?:\borg\s+r:|(?:\borg|\.proc|\.local)\s[^;(/]*,)", re.IGNORECASE
)


class Placed(NamedTuple):
    row: Row | None  # None for bytes that were not listed
    address: int
    data: bytes
    segment: int


@dataclass(slots=True)
class _Found:
    row: Row
    address: int
    offset: int
    end: int  # of its segment in the file
    has_load_address: bool  # as the first row after `org RUN,LOAD` does


def place(rows: Sequence[Row], output: bytes, finder: FileFinder) -> list[Placed]:
    found: list[_Found] = []
    runs_elsewhere = False
    for index, row in enumerate(rows):
        runs_elsewhere = runs_elsewhere or bool(RUNS_ELSEWHERE.search(row.text))
        if row.shown and row.address is not None and row.address <= ADDRESS_BITS:
            own = _find(rows, index, found[-1] if found else None, output)
            if own is None and not row.is_value:
                raise finder.stale(f"it has other bytes for ${row.address:04X}")
            if own:
                own.has_load_address, runs_elsewhere = runs_elsewhere and bool(row.last), False
                found.append(own)
    placed = []
    for own, following in pairwise([*found, None]):
        if own:
            placed += _with_bytes(own, following, output)
    return placed


def _find(rows: Sequence[Row], index: int, before: _Found | None, output: bytes) -> _Found | None:
    row, address = rows[index], rows[index].address or 0
    start = before.offset + len(before.row.shown) if before else 0
    if row.last is not None:
        header = address.to_bytes(2, "little") + row.last.to_bytes(2, "little")
        is_after = before and before.end < len(output)
        at = output.find(header + row.shown[:1], before.end if before and is_after else start)
        offset = at + HEADER_LENGTH
        if at < 0 or not output.startswith(row.shown, offset):
            return None
        return _Found(row, address, offset, offset + row.last + 1 - address, False)
    offset = before.offset + address - before.address if before else -1
    if offset < start or not output.startswith(row.shown, offset):
        follows_on = before and offset == start and not before.has_load_address
        offset = (
            -1 if follows_on else output.find(_unbroken(rows[index : index + ROWS_SOUGHT]), start)
        )
    end = before.end if before and offset < before.end else len(output)
    return _Found(row, address, offset, end, False) if offset >= 0 else None


def _unbroken(rows: Sequence[Row]) -> bytes:
    """The bytes of rows at unbroken addresses. One row's alone could match anywhere."""
    first, *rest = (row for row in rows if row.shown)
    data = first.shown
    for row in takewhile(lambda row: row.last is None, rest):
        if row.address != (first.address or 0) + len(data):
            break
        data += row.shown
    return data


def _with_bytes(own: _Found, following: _Found | None, output: bytes) -> list[Placed]:
    """The row, and any bytes between it and the next."""
    row, address, end = own.row, own.address, own.end
    if following and following.offset < end:
        end = following.offset - (0 if following.row.last is None else HEADER_LENGTH)
        if own.has_load_address:
            address = max(following.address - (end - own.offset), 0)
    data = output[own.offset : end][: ADDRESS_BITS + 1 - address]
    length = len(data) if row.has_more else len(row.shown)
    listed = Placed(row, address, data[:length], own.end)
    return [
        each
        for each in (listed, Placed(None, address + length, data[length:], own.end))
        if each.data
    ]
