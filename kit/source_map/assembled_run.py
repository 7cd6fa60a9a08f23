"""The bytes of one run (a block of unbroken addresses) as assembled, to compare with memory."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.overlays import Run
from beamkit_asm.piece import Piece
from beamkit_emu.model import Model
from beamkit_emu.model.memory import Region
from beamkit_emu.tracing.trail import LONGEST_INSTRUCTION

Addresses = NDArray[np.int64]

# How many bytes on each side of an address are looked at. Operands and data may have changed, so
# opcodes are the better evidence.
OPCODES_COMPARED, BYTES_COMPARED = 4, 16


class AssembledRun:
    def __init__(self, run: Run, pieces: Sequence[Piece], model: Model[Any]) -> None:
        self.run, self.start = run, run.addresses.start
        self.data = np.frombuffer(run.data, np.uint8)
        own = [piece for piece in pieces[run.indexes.start : run.indexes.stop] if piece.data]
        self.opcodes: Addresses = np.array([each.address for each in own if each.opcode], np.int64)
        self.is_opcode, self.is_data = np.zeros((2, len(self.data)), np.bool_)
        self.is_opcode[self.opcodes - self.start] = True
        for group, is_code in _groups_of_bytes(own, model):
            first, end = group[0].address - self.start, group[-1].address - self.start
            (self.is_opcode if is_code else self.is_data)[first : end + len(group[-1].data)] = True
        is_distinctive = (self.is_opcode | self.is_data) & (self.data != 0)
        self.distinctive: Addresses = np.flatnonzero(is_distinctive) + self.start

    def has_opcode_at(self, address: int) -> bool:
        return address in self.run.addresses and bool(self.is_opcode[address - self.start])

    def is_in(self, region: Region, address: int, *, by_opcodes: bool = False) -> bool:
        """Whether most of what is around an address, or all that follows it, is as assembled."""
        if len(self.opcodes) and (by_opcodes or self.has_opcode_at(address)):
            near = _around(self.opcodes, address, OPCODES_COMPARED, region)
        else:
            near = _around(self.distinctive, address, BYTES_COMPARED, region)
        matches = self.matches(region, near)
        following = matches[near >= address]
        return bool(2 * matches.sum() > len(near) or (len(following) > 1 and following.all()))

    def extra_matches(self, other: "AssembledRun", region: Region, address: int) -> int:
        """How many more bytes match this run than another, where the two differ near an address."""
        start = max(self.start, other.start)
        own, candidate = self.data[start - self.start :], other.data[start - other.start :]
        length = min(len(own), len(candidate))
        differences = np.flatnonzero(own[:length] != candidate[:length]) + start
        near = _around(differences, address, BYTES_COMPARED, region)
        return int(self.matches(region, near).sum()) - int(other.matches(region, near).sum())

    def matches(self, region: Region, addresses: Addresses) -> NDArray[np.bool_]:
        found = region.data[addresses - region.addresses.start]
        return np.equal(found, self.data[addresses - self.start])


def _around(addresses: Addresses, address: int, reach: int, region: Region) -> Addresses:
    first, middle, end = addresses.searchsorted(
        [region.addresses.start, address, region.addresses.stop]
    )
    return addresses[max(first, middle - reach) : min(end, middle + reach)]


def _groups_of_bytes(
    pieces: Sequence[Piece], model: Model[Any]
) -> Iterator[tuple[list[Piece], bool]]:
    """The pieces between instructions, and whether each group is code all the same."""
    for is_code, members in groupby(pieces, lambda piece: piece.opcode is not None):
        if not is_code:
            group = list(members)
            yield group, group[-1] is not pieces[-1] and _spells_instructions(group, model)


def _spells_instructions(group: list[Piece], model: Model[Any]) -> bool:
    """People write opcodes as bytes to pad, to skip an instruction, or if a dialect lacks one."""
    data = b"".join(piece.data for piece in group)
    first = model.cpu.mnemonic_of(data[0])
    is_padding = first == "NOP" and data.count(data[0]) == len(data)
    is_whole = (len(piece.data) == model.cpu.instruction_size(piece.data[0]) for piece in group)
    return first != "BRK" and (is_padding or len(data) <= LONGEST_INSTRUCTION or all(is_whole))
