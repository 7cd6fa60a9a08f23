"""ANTIC's registers, and the tables of its modes."""

from typing import Annotated

import numpy as np

from beamkit_emu.compiler import hot
from beamkit_emu.compiler.vectors import LANES
from beamkit_emu.state import Bytes

LINE_CYCLES = 114
COLOUR_CLOCKS = 2 * LINE_CYCLES
FIRST_LINE, VERTICAL_BLANK = 8, 248
LINE_BUFFER_SIZE, FONT_SIZE, OBJECTS_SIZE = 48, 0x400, 0x800
TABLE_SIZE = 128  # room for a line's cycles, and for the fetches that are due after its end
PLAN_SLOTS, PLAN_PROBES = 509, 4

# Bits of DMACTL.
WIDTH, MISSILE_DMA, PLAYER_DMA, SINGLE_LINE, DISPLAY_LIST_DMA = 0x03, 0x04, 0x08, 0x10, 0x20
NARROW, NORMAL, WIDE = 1, 2, 3

# Bits of a display list instruction. On a jump, LOAD_SCAN means: wait for the vertical blank.
MODE, SCROLL_ACROSS, SCROLL_DOWN, LOAD_SCAN, INTERRUPT = 0x0F, 0x10, 0x20, 0x40, 0x80
BLANK, JUMP, FIRST_BITMAP_MODE = 0, 1, 8

# Bits of NMIEN and NMIST.
VBI, DLI = 0x40, 0x80

# What a cycle is taken for.
LIST_OR_OBJECT, PLAYFIELD, REFRESH = 1, 2, 3

# For each mode: its scan lines, and the cycles from one byte's fetch to the next.
HEIGHTS = np.array([1, 1, 8, 10, 8, 16, 8, 16, 8, 4, 4, 2, 1, 2, 1, 1], np.uint8)
PERIODS = np.array([0, 0, 2, 2, 2, 2, 4, 4, 8, 8, 4, 4, 4, 2, 2, 2], np.uint8)


class Plan:
    """What ANTIC does on each cycle of a line."""

    settings: int  # everything that it was made from. See `plans`.
    period: int  # cycles from one tick of the DMA clock to the next, or 0
    last_period: int  # that of the line before
    tick_count: int
    ticks_evenly: bool  # once in each period, from the first tick to the last
    served_ticks: int  # how many ticks come before the first whose fetch does not get the bus
    reads_bus_from: int  # the first cycle whose fetch takes the CPU's data and shows it
    reads_bus_until: int  # the last cycle whose fetch takes the CPU's data
    # The DMA clock before each cycle. Bit n is set if it ticked n + 1 cycles earlier.
    clocks: Annotated[Bytes, TABLE_SIZE]
    ticks: Annotated[Bytes, TABLE_SIZE]  # the cycles on which the DMA clock ticks
    uses: Annotated[Bytes, TABLE_SIZE]  # what each cycle is taken for, or 0
    free_cycles: Annotated[Bytes, TABLE_SIZE]  # those that the CPU gets, and then the line's end
    free_before: Annotated[Bytes, TABLE_SIZE]  # for each cycle, how many of those are earlier


class KnownPlans:
    """A hash table of plans by their settings. It only saves time, so no snapshot need have it."""

    plans: Annotated[list[Plan], PLAN_SLOTS + PLAN_PROBES]


class Antic:
    dmactl: int
    chactl: int
    hscrol: int
    vscrol: int
    pmbase: int
    chbase: int
    nmien: int
    nmist: int
    display_list: int
    scan: int  # the memory scan counter
    lines: int  # in a frame
    line: int
    line_start: int
    instruction: int
    row: int  # of the mode line
    is_first_row: bool
    is_last_row: bool
    in_scrolled_region: bool
    starts_scrolled_region: bool
    ends_scrolled_region: bool
    waits_for_blank: bool
    fetches_missiles: bool
    early_fetches: int  # a bit for each of cycles 0 to 7 that this line takes
    interrupt: int  # VBI or DLI, until this line's is in NMIST
    cause: int  # the same, from then until the line ends
    nmi_at: int
    wait_from: int  # WSYNC holds RDY low from this clock
    wait_until: int
    plan: Plan
    # How far `playfield` has got: in ticks of the DMA clock, and in colour clocks.
    buffered: int
    shifted: int
    sent: int
    line_buffer: Annotated[Bytes, 64 + LANES]
    characters: Annotated[Bytes, TABLE_SIZE + LANES]  # for each tick, this row of its character
    bus: Annotated[Bytes, LINE_CYCLES + 4]  # the data bus on each cycle, where it matters
    signal: Annotated[Bytes, 0x100 + LANES]  # AN0-2 for each colour clock


@hot
def is_displaying(antic: Antic) -> bool:
    return FIRST_LINE <= antic.line < VERTICAL_BLANK


@hot
def is_high_resolution(antic: Antic) -> bool:
    mode = antic.instruction & MODE
    return mode == 2 or mode == 3 or mode == 15


@hot
def scroll_across(antic: Antic) -> int:
    return antic.hscrol if antic.instruction & SCROLL_ACROSS else 0
