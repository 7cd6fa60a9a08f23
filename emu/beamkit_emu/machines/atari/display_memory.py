"""The RAM that ANTIC reads, from following its display lists without drawing them."""

from collections.abc import Callable, Iterable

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
    """The address that a line loads is not part of the program, since it changes no timing."""
    shown, program = set(_block(antic.chbase << 8, FONT_SIZE)), set[int]()
    if antic.dmactl & (MISSILE_DMA | PLAYER_DMA):
        shown.update(_block(antic.pmbase << 8, OBJECTS_SIZE))
    for at in starts:
        scan = antic.scan
        for _ in range(2 * MOST_INSTRUCTIONS):  # it may start midway
            mode, loads, operand = peek(at) & MODE, peek(at) & LOAD_SCAN, (_on(at, 1), _on(at, 2))
            word = peek(operand[0]) | peek(operand[1]) << 8
            program.update([at, *operand] if mode == JUMP else [at])
            if mode not in (BLANK, JUMP):
                scan = word if loads else scan
                size = 2 * LINE_BUFFER_SIZE // int(PERIODS[mode])  # on a wide screen
                shown.update(scan & 0xF000 | each & 0x0FFF for each in range(scan, scan + size))
                shown.update(operand if loads else ())
                scan += size
            at = word if mode == JUMP else _on(at, 3 if loads and mode != BLANK else 1)
    return DisplayMemory(shown, program)


def _on(address: int, bytes_on: int) -> int:
    """A list wraps within its kilobyte."""
    return address & 0xFC00 | (address + bytes_on) & 0x03FF


def _block(address: int, size: int) -> range:
    return range(address & -size, (address & -size) + size)
