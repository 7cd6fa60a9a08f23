"""The blocks of memory that go in an image, when the source saves no file."""

from collections.abc import Sequence

from beamkit_asm.errors import KitError
from beamkit_asm.program import Program


def blocks_of(program: Program) -> Sequence[tuple[int, bytes]]:
    if program.overlap is not None:
        raise KitError(
            f"the source makes two sets of bytes for ${program.overlap:04X}, as with banks, and no "
            "load headers, so an image would lose one set. Use -o FILE.bin to write all the bytes"
        )
    return program.blocks
