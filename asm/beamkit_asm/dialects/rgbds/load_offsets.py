"""Reproduces a bug of rgblink 1.0.3, so that the bytes are the ones that it would write.

To find where a statement in a LOAD block runs, rgblink adds the offset of the part that stores the
block, in place of the block's own. The two differ only if either is a later FRAGMENT.
"""

from collections.abc import Mapping
from dataclasses import replace
from operator import sub

from beamkit_asm.core.unit import Fixup, Fragment
from beamkit_asm.core.values import Number, Operation, Place, Reference
from beamkit_asm.dialects.rgbds.assembly import Position
from beamkit_asm.dialects.rgbds.symbols import Table
from beamkit_asm.dialects.rgbds.values import combined, without_purges
from beamkit_asm.isa.sm83 import Opcode


def misplaced(
    fragment: Fragment, fixup: Fixup, error: int, runs_at: Mapping[Fragment, Position], table: Table
) -> Number:
    """The fix-up's value if the statement is taken to be `error` bytes further on."""
    (part, start), piece = runs_at[fragment], fragment.pieces[fixup.piece]
    value = fixup.value if part.address is not None else _moved(fixup.value, error)
    if not (isinstance(piece.opcode, Opcode) and piece.opcode.immediate == "target"):
        return value
    label = isinstance(value, Reference) and table.get(without_purges(value.name))
    if label and label.kind == "label" and part.address is None:
        section, offset = runs_at[label.value.base]
        if section is part and offset + label.value.offset <= start + piece.address:
            return value  # rgbasm has made this jump itself
    return combined(sub, value, error)


def _moved(number: Number, distance: int) -> Number:
    """Labels are references, so any place is `@`."""
    if isinstance(number, Place):
        return Place(number.base, number.offset + distance)
    if isinstance(number, Operation):
        return replace(number, operands=tuple(_moved(each, distance) for each in number.operands))
    return number
