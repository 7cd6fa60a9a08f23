"""The timing of the 800XL's bus: when the chips wake, WSYNC, and the interrupt lines."""

from beamkit_emu import loop_skipping
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips import pia6520
from beamkit_emu.chips.antic import registers as antic
from beamkit_emu.chips.antic.state import DLI, LINE_CYCLES
from beamkit_emu.chips.pokey import registers as pokey
from beamkit_emu.chips.pokey import timers
from beamkit_emu.clock import sleep_until
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.mos6502.bus import poll
from beamkit_emu.cpu.mos6502.fast_path import NOWHERE
from beamkit_emu.cpu.mos6502.registers import IRQ, NMI
from beamkit_emu.events import Kind, Logging, StallCause
from beamkit_emu.machines.atari import (
    loop_recording,
    memory_map,
    serial_bus,
    stalls,
    video,
    write_guards,
)
from beamkit_emu.machines.atari.board import ANTIC, PIA, POKEY, Board
from beamkit_emu.machines.atari.memory_map import is_among, is_hardware
from beamkit_emu.state import NEVER
from beamkit_emu.tracing.log import change_requests, log_at, log_read, log_repeats, log_stall

# In `System.requests`, POKEY has the low eight bits.
PIA_SOURCE, VBI_SOURCE, DLI_SOURCE = 8, 9, 10
IRQ_SOURCES = (1 << VBI_SOURCE) - 1


def read(m: Board, address: int) -> int:
    m.clock += 1
    if m.clock >= m.next_event or is_hardware(address):
        return slow_read(m, address)
    return byte_at(m.memory, address)


def write(m: Board, address: int, value: int) -> None:
    loop_skipping.note_write(m, address)
    m.clock += 1
    if m.clock >= m.next_event or is_among(m.guarded, address):
        slow_write(m, address, value)
    else:
        set_byte(m.memory, address, value)


def read_index(m: Board, address: int) -> int:
    return NOWHERE if is_hardware(address) else address


def write_index(m: Board, address: int) -> int:
    return NOWHERE if is_among(m.guarded, address) else address


@hot
def acknowledge(m: Board) -> None:
    if m.requests & ~IRQ_SOURCES and not m.cpu.inputs & NMI:
        change_requests(m, m.requests & IRQ_SOURCES, m.clock)


@cold
def slow_read(m: Board, address: int) -> int:
    begin_access(m)
    if antic.holds_ready_low(m.antic, m.clock):
        wait_for_sync(m, address)
    value = memory_map.load(m, address) if is_hardware(address) else byte_at(m.memory, address)
    log_read(m, address, value)
    end_access(m, address, value, False)
    return value


@cold
def slow_write(m: Board, address: int, value: int) -> None:
    """RDY does not stop a write."""
    begin_access(m)
    if m.trace.logging >= Logging.BUS:
        log_at(Logging.BUS, m, Kind.WRITE, address, value, 1 if video.is_in_blank(m) else 0)
    memory_map.store(m, address, value)
    must_wake_sooner = m.lines_to_cross != 0 and (m.quiet_lines == 0 or has_possible_tear(m))
    end_access(m, address, value, address >= ANTIC or must_wake_sooner)


@hot
def begin_access(m: Board) -> None:
    """Bring the chips up to the next cycle that the CPU gets."""
    stalls.sync_clock(m)
    if m.clock >= m.next_event:
        wake(m)
        while stalls.wait_for_free_cycle(m):
            wake(m)


@hot
def end_access(m: Board, address: int, value: int, may_move_events: bool) -> None:
    """Show the video chips the byte on the bus, and work out again when the chips must wake."""
    video.note_bus_value(m, value)
    may_interrupt = POKEY <= address < PIA + 0x100
    if may_interrupt:
        change_irq(m, m.clock)
    if may_interrupt or may_move_events or m.clock >= m.next_event:
        if m.loop_recording.is_on:
            loop_recording.add(m, value)
        schedule_wake(m)


@cold
def wait_for_sync(m: Board, address: int) -> None:
    """Under RDY the CPU repeats its read, and goes on watching for interrupts."""
    start = m.clock
    loop_skipping.cancel_skip(m)
    while m.clock < m.antic.wait_until:
        video.note_bus_value(m, byte_at(m.memory, address))
        poll(m)
        m.clock = m.synced_to = max(m.clock + 1, min(m.antic.wait_until, chips_due(m), line_end(m)))
        wake(m)
    log_stall(m, StallCause.WSYNC, m.clock - start)
    while stalls.wait_for_free_cycle(m):
        wake(m)


@cold
def wake(m: Board) -> None:
    if m.clock >= line_end(m):
        acknowledge(m)  # an NMI that the CPU missed
        video.next_line(m)
    video.take_phantom_players(m)
    antic.flag_interrupt(m.antic, m.clock)
    if m.clock >= m.antic.nmi_at:
        source = DLI_SOURCE if m.antic.cause == DLI else VBI_SOURCE
        change_requests(m, m.requests | 1 << source, m.antic.nmi_at)
        m.cpu.inputs |= NMI
        m.antic.nmi_at = NEVER
    while m.clock >= m.pokey_due:
        when = m.pokey_due
        timers.catch_up(m.pokey, m.sound_log, when)
        if when >= m.serial_bus.due:
            serial_bus.wake(m)
        change_irq(m, when)
    if m.clock > m.irq_changed_at:
        m.cpu.inputs = m.cpu.inputs & NMI | (IRQ if m.requests & IRQ_SOURCES else 0)
        m.irq_changed_at = NEVER


@cold
def change_irq(m: Board, when: int) -> None:
    """The CPU sees a change on the IRQ line a cycle later."""
    if m.pokey.repeated:
        log_repeats(m, m.pokey.repeated)
        m.pokey.repeated = 0
    pia = pia6520.is_requesting(m.pia[0]) or pia6520.is_requesting(m.pia[1])
    requests = m.requests & ~IRQ_SOURCES | pia << PIA_SOURCE | pokey.requests(m.pokey)
    if requests != m.requests:
        change_requests(m, requests, when)
        m.irq_changed_at = min(m.irq_changed_at, when)
    m.pokey_due = min(pokey.next_event(m.pokey), m.serial_bus.due)


@hot
def interrupts_due(m: Board) -> int:
    return min(antic.next_event(m.antic), m.pokey_due, m.irq_changed_at + 1)


@hot
def chips_due(m: Board) -> int:
    """When a chip must next wake, apart from at the end of the line."""
    return min(interrupts_due(m), video.watches_bus_from(m, m.synced_to + 1))


@hot
def wait_due(m: Board) -> int:
    """When WSYNC stops the CPU, if it is going to."""
    return m.antic.wait_from if m.clock < m.antic.wait_until else NEVER


@hot
def next_event(m: Board) -> int:
    return min(chips_due(m), wait_due(m))


@hot
def line_end(m: Board) -> int:
    return m.line_start + LINE_CYCLES


@hot
def has_possible_tear(m: Board) -> bool:
    return m.trace.possible_tear_count != 0


@hot
def may_cross_lines(m: Board) -> bool:
    """Whether lines may be started late.

    Not if the end of a line would log something, since that must name the instruction that is
    running.
    """
    is_pending = has_possible_tear(m) or m.requests & ~IRQ_SOURCES != 0
    return not is_pending and not write_guards.lacks_font(m)


@hot
def schedule_wake(m: Board) -> None:
    due = 0 if m.loop_recording.is_on else min(next_event(m), m.limits.deadline)
    m.lines_to_cross = 0
    if m.quiet_lines and due > line_end(m) and may_cross_lines(m):
        m.lines_to_cross = min(m.quiet_lines, (due - line_end(m)) // LINE_CYCLES)
    sleep_until(m, stalls.lagging_clock(m, min(due, line_end(m))))
