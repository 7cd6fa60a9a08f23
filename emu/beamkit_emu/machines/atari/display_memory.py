"""The RAM that ANTIC reads, from following its display lists without drawing them."""

from collections.abc import Callable, Iterable

from beamkit_emu.chips.antic.display_list import list_address
from beamkit_emu.chips.antic.playfield import scanned
from beamkit_emu.chips.antic.state import (
    BLANK,
    FONT_SIZE,
    JUMP,
    LINE_BUFFER_SIZE,
    LOAD_SCAN,
    MISSILE_DMA,
    MODE,
    OBJECTS_SIZE,
    PERIODS,
    PLAYER_DMA,
    Antic,
)
from beamkit_emu.model.interrupts import DisplayMemory

MOST_INSTRUCTIONS = 240  # one for each line


def of_lists(antic: Antic, peek: Callable[[int], int], starts: Iterable[int]) -> DisplayMemory:
    """The RAM that the lists at some addresses show, and the RAM that sets their timing.

    The address that a line loads is counted as shown, since it changes no timing.
    """
    shown, program = set(_block(antic.chbase << 8, FONT_SIZE)), set[int]()
    if antic.dmactl & (MISSILE_DMA | PLAYER_DMA):
        shown.update(_block(antic.pmbase << 8, OBJECTS_SIZE))
    for at in starts:
        scan = antic.scan
        for _ in range(2 * MOST_INSTRUCTIONS):  # it may start midway
            mode, loads = peek(at) & MODE, peek(at) & LOAD_SCAN
            operand = list_address(at, 1), list_address(at, 2)
            word = peek(operand[0]) | peek(operand[1]) << 8
            program.update([at, *operand] if mode == JUMP else [at])
            if mode not in (BLANK, JUMP):
                scan = word if loads else scan
                size = 2 * LINE_BUFFER_SIZE // int(PERIODS[mode])  # on a wide screen
                shown.update(scanned(scan, offset) for offset in range(size))
                shown.update(operand if loads else ())
                scan += size
            at = word if mode == JUMP else list_address(at, 3 if loads and mode != BLANK else 1)
    return DisplayMemory(shown, program)


def _block(address: int, size: int) -> range:
    return range(address & -size, (address & -size) + size)
