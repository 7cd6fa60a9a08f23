"""Decides whether a CPU that has reached a block of $00 or $FF bytes has crashed."""

from typing import Any

import numpy as np

from beamkit_asm.formats import gb
from beamkit_asm.location import Location
from beamkit_asm.program import Program
from beamkit_emu.model import Model
from beamkit_emu.state import Bytes
from beamkit_emu.tracing.marks import PADDING, STORED_CODE, UNWRITTEN
from beamkit_emu.tracing.trail import SHORTEST_FILLER
from kit.errors import RunError

# To an SM83, $00 is `nop`. These are the longest runs of it that may be deliberate.
LONGEST_DELAY_IN_RAM = 255  # over two lines of the screen
LONGEST_GAP = 32  # from its first interrupt vector to its last


def may_be_empty(data: Bytes) -> Any:
    return (data == 0) | (data == 0xFF)


def allow_or_crash(model: Model[Any], program: Program, location: Location) -> bool:
    """False if the bytes are not filler, and True if they are harmless NOPs. Otherwise raises."""
    start = model.read_at(location, SHORTEST_FILLER)
    if start.strip(start[:1]) or start[0] not in (0, 0xFF):
        return False
    addresses, data, marks = model.region_at(location)
    offset = location.address - addresses.start
    others = np.flatnonzero(data[offset:] != start[0])
    end = location.address + int(others[0]) if len(others) else addresses.stop
    is_in_rom = location.address in program.memory_map.cartridge
    slide = range(location.address, end)
    is_whole = bool(program.pieces) and not program.unsourced
    is_gap = is_in_rom and is_whole and not program.piece_at(location)
    if marks[offset] == UNWRITTEN:
        content = "RAM that nothing had written"
    elif (
        model.cpu.mnemonic_of(start[0]) != "NOP"
        or (end == addresses.stop and not _runs_into_next_bank(slide))
        or _is_too_long(slide, is_in_rom, is_gap)
    ):
        content = "empty"
    else:
        is_padding = is_gap or (is_in_rom and is_whole)
        marks[offset : end - addresses.start] = PADDING if is_padding else STORED_CODE
        return True
    where = "where nothing was assembled" if is_gap else f"which is {content}"
    if (piece := program.piece_at(location)) and piece.opcode:
        where += f"; the code of {piece.origin} has been overwritten, or was never loaded there"
    raise RunError(f"the program crashed: the CPU went on to {program.describe(location)}, {where}")


def _runs_into_next_bank(slide: range) -> bool:
    return slide.stop == gb.BANK_SIZE and len(slide) <= LONGEST_DELAY_IN_RAM


def _is_too_long(slide: range, is_in_rom: bool, is_gap: bool) -> bool:
    """Only its source can tell a delay in the middle of a ROM from a gap."""
    if not is_in_rom:
        return len(slide) > LONGEST_DELAY_IN_RAM
    return slide.start < gb.ENTRY <= slide.stop or (is_gap and len(slide) > LONGEST_GAP)
