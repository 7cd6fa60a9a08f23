"""What is known about each byte of memory, and about each address.

A *mark* belongs to a byte. It says whether the byte has been written, or whose code it is. The
*claims* belong to an address. They say what the program's source has assembled there.
"""

from beamkit_asm.location import ANY_OVERLAY, FIRST_OVERLAY
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.banking import mark_index
from beamkit_emu.compiler import cold, hot
from beamkit_emu.loop_skipping import cancel_skip
from beamkit_emu.system import System

# Values of `System.marks`.
SYSTEM_CODE = 0  # or anything at all, in a machine that has no program
WRITTEN = 1  # by the CPU
UNWRITTEN = 2
LOADED = 3  # from a file, or by Python
PADDING = 4  # filler that the CPU may slide through
# The higher marks are *stamps*, which name the overlay that a byte belongs to. A stamp lasts until
# the byte is written. Its lowest bit is set for data.
FIRST_STAMP, IS_DATA = 6, 1
LAST_OVERLAY = (0xFF - FIRST_STAMP) // 2

# Bits of `TraceState.claims`.
HAS_PIECE = 0x01  # the source assembles a byte here
HAS_ENTRY = 0x02  # an opcode or a label
IN_SMALL_OVERLAY = 0x04  # it is in an overlay so small that a patch may turn it into another
IS_SYSTEM = 0x08  # the operating system's
IS_ANNOTATED = 0x10
IS_STAND_IN = 0x20  # the built-in system's byte here is not the one that the real ROM has

LONGEST_SMALL_OVERLAY = 256


@hot
def stamp_of(overlay: int) -> int:
    return FIRST_STAMP + 2 * overlay


@hot
def overlay_of(mark: int) -> int:
    return max(mark - FIRST_STAMP, 0) >> 1


STORED_CODE = stamp_of(ANY_OVERLAY)  # an image's, or what a program has made for itself
FIRST_OWN = stamp_of(FIRST_OVERLAY)  # from here up, a byte has a line of source


@hot
def note_write(m: System, address: int) -> None:
    note_write_to(m, address, mark_index(m, address))


@hot
def note_write_to(m: System, address: int, index: int) -> None:
    if byte_at(m.marks, index) != WRITTEN:
        replace_mark(m, address, index)


@cold
def replace_mark(m: System, address: int, index: int) -> None:
    """Mark a byte as written. A small overlay loses all its stamps, so it is identified afresh."""
    cancel_skip(m)
    mark = byte_at(m.marks, index)
    if mark >= FIRST_OWN and byte_at(m.trace.claims, address) & IN_SMALL_OVERLAY:
        for near in range(max(index - LONGEST_SMALL_OVERLAY, 0), index + LONGEST_SMALL_OVERLAY):
            if near < len(m.marks) and byte_at(m.marks, near) == mark & ~IS_DATA:
                set_byte(m.marks, near, WRITTEN)
    set_byte(m.marks, index, WRITTEN)
