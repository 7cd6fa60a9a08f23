"""ANTIC as the CPU sees it: its registers, RDY and NMI. Most writes have a deadline in the line."""

from beamkit_emu.chips.antic import display_list, plans
from beamkit_emu.chips.antic.state import (
    DLI,
    LINE_CYCLES,
    MISSILE_DMA,
    PLAYER_DMA,
    VBI,
    Antic,
    KnownPlans,
    is_displaying,
)
from beamkit_emu.compiler import hot
from beamkit_emu.state import NEVER

NAMES = (
    "DMACTL CHACTL DLISTL DLISTH HSCROL VSCROL - PMBASE - CHBASE WSYNC VCOUNT PENH PENV NMIEN"
    " NMIRES/NMIST"
)
DMACTL, CHACTL, DLISTL, DLISTH, HSCROL, VSCROL, PMBASE = 0, 1, 2, 3, 4, 5, 7
CHBASE, WSYNC, VCOUNT, PENH, PENV, NMIEN, NMIRES = range(9, 16)
NMIST = NMIRES

WRITE_DELAY = 2  # cycles before a write affects DMA or RDY
STATUS_CYCLE, NMI_CYCLE, READY_CYCLE, COUNT_CYCLE = 7, 8, 105, 111
LAST_SCROLL_FOR_DLI, LAST_SCROLL_FOR_HEIGHT = 5, 108


@hot
def read(antic: Antic, register: int, clock: int) -> int:
    if register == VCOUNT:
        cycle = clock - antic.line_start
        line = antic.line + (cycle >= COUNT_CYCLE)
        # The count is past the end of the frame for a cycle before it is reset.
        return 0 if line == antic.lines and cycle > COUNT_CYCLE else line >> 1
    if register == NMIST:
        return antic.nmist | 0x1F
    return 0 if register == PENH else 0xFF


@hot
def steady_until(antic: Antic, register: int, clock: int) -> int:
    """The first clock at which `read` may give something else."""
    if register == NMIST:
        return antic.line_start + STATUS_CYCLE + (0 if antic.interrupt else LINE_CYCLES)
    if register != VCOUNT:
        return NEVER
    is_counted = clock - antic.line_start >= COUNT_CYCLE
    line = antic.line + is_counted
    if line == antic.lines:
        return 0
    return antic.line_start + COUNT_CYCLE + LINE_CYCLES * ((line | 1) - antic.line)


@hot
def write(antic: Antic, known: KnownPlans, register: int, value: int, clock: int) -> None:
    cycle = clock - antic.line_start
    if register == DMACTL:
        antic.dmactl = value
        if cycle + WRITE_DELAY <= LINE_CYCLES:
            antic.fetches_missiles = value & (MISSILE_DMA | PLAYER_DMA) != 0
    elif register == CHACTL:
        antic.chactl = value
    elif register == DLISTL:
        antic.display_list = antic.display_list & 0xFF00 | value
    elif register == DLISTH:
        antic.display_list = antic.display_list & 0x00FF | value << 8
    elif register == HSCROL:
        antic.hscrol = value & 15
    elif register == VSCROL:
        write_vscrol(antic, value & 15, cycle)
    elif register == PMBASE:
        antic.pmbase = value
    elif register == CHBASE:
        antic.chbase = value
    elif register == WSYNC:
        wait_for_sync(antic, clock)
    elif register == NMIEN:
        write_nmien(antic, value, clock)
    elif register == NMIRES and not (cycle == STATUS_CYCLE and antic.cause):
        antic.nmist = 0
    if (register == DMACTL or register == HSCROL) and cycle + WRITE_DELAY < LINE_CYCLES:
        plans.change_plan(antic, known, cycle + WRITE_DELAY)


@hot
def write_vscrol(antic: Antic, value: int, cycle: int) -> None:
    antic.vscrol = value
    if not is_displaying(antic):
        return
    if cycle == 0 and antic.is_first_row and antic.starts_scrolled_region:
        antic.row = value
    if cycle <= LAST_SCROLL_FOR_HEIGHT:
        antic.is_last_row = antic.row == display_list.last_row(antic)
    if cycle <= LAST_SCROLL_FOR_DLI:
        display_list.decide_interrupt(antic)


@hot
def wait_for_sync(antic: Antic, clock: int) -> None:
    start, until = clock + WRITE_DELAY, antic.line_start + READY_CYCLE
    until += LINE_CYCLES if start > until else 0
    if until != antic.wait_until:  # the second write of an INC changes nothing
        antic.wait_from, antic.wait_until = start, until


@hot
def holds_ready_low(antic: Antic, clock: int) -> bool:
    return antic.wait_from <= clock < antic.wait_until


@hot
def write_nmien(antic: Antic, value: int, clock: int) -> None:
    """Enabled on the very cycle that it shows in NMIST, an interrupt comes a cycle late."""
    if clock - antic.line_start == STATUS_CYCLE and value & ~antic.nmien & antic.cause:
        antic.nmi_at = antic.line_start + NMI_CYCLE + 1
    antic.nmien = value & (VBI | DLI)


@hot
def flag_interrupt(antic: Antic, clock: int) -> None:
    """DLI and VBI each clear the other in NMIST, whether or not they are enabled."""
    if antic.interrupt and clock >= antic.line_start + STATUS_CYCLE:
        antic.nmist = antic.cause = antic.interrupt
        antic.interrupt = 0
        if antic.nmien & antic.cause:
            antic.nmi_at = antic.line_start + NMI_CYCLE


@hot
def next_event(antic: Antic) -> int:
    """When this line's interrupt next needs ANTIC to wake, or NEVER."""
    return min(antic.nmi_at, antic.line_start + STATUS_CYCLE if antic.interrupt else NEVER)
