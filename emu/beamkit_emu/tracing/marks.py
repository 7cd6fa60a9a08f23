"""What is known of each byte of memory, and what the program's source claims of each address."""

from beamkit_asm.location import ANY_OVERLAY, FIRST_OVERLAY
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.banking import mark_index
from beamkit_emu.compiler import cold, hot
from beamkit_emu.idling import disturb
from beamkit_emu.system import System

# Values of `System.marks`.
SYSTEM_CODE = 0  # or anything at all, in a machine that has no program
WRITTEN = 1  # by the CPU
UNWRITTEN = 2
LOADED = 3  # from a file, or by Python
PADDING = 4  # filler that the CPU may slide through
# The rest are stamps, which say whose the byte is. One lasts until the byte is written.
FIRST_STAMP, IS_DATA = 6, 1
LAST_OVERLAY = (0xFF - FIRST_STAMP) // 2

# Bits of `TraceState.claims`.
HAS_PIECE = 0x01
HAS_ENTRY = 0x02  # an opcode or a label
IN_SMALL_OVERLAY = 0x04  # it is in an overlay so small that a patch may turn it into another
IS_SYSTEM = 0x08
IS_ANNOTATED = 0x10
IS_STAND_IN = 0x20  # a real ROM has something else here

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
    disturb(m)
    mark = byte_at(m.marks, index)
    if mark >= FIRST_OWN and byte_at(m.trace.claims, address) & IN_SMALL_OVERLAY:
        for near in range(max(index - LONGEST_SMALL_OVERLAY, 0), index + LONGEST_SMALL_OVERLAY):
            if near < len(m.marks) and byte_at(m.marks, near) == mark & ~IS_DATA:
                set_byte(m.marks, near, WRITTEN)
    set_byte(m.marks, index, WRITTEN)
