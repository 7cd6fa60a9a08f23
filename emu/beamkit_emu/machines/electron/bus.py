"""The timing of the Electron's bus: ROM at 2 MHz, all else at 1 MHz, and RAM shared with video."""

from beamkit_emu import loop_skipping
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips.electron_ula import beam, registers
from beamkit_emu.chips.electron_ula.state import (
    GRAPHICS_LINES,
    LINE_CLOCKS,
    PICTURE_CLOCKS,
    POWER_ON,
    clocks_per_byte,
    shows_line,
)
from beamkit_emu.clock import sleep_until
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.mos6502.fast_path import NOWHERE
from beamkit_emu.cpu.mos6502.registers import IRQ
from beamkit_emu.events import Kind, Logging, StallCause
from beamkit_emu.machines import page_table, sideways
from beamkit_emu.machines.electron import memory_map, video
from beamkit_emu.machines.electron.board import IO_END, IO_START, RAM_END, ULA, Board, Unemulated
from beamkit_emu.system import note_unemulated
from beamkit_emu.tracing.log import change_requests, log_at, log_read, log_repeats, log_stall


def read(m: Board, address: int) -> int:
    if address < RAM_END:
        take_slow_cycle(m)
        return byte_at(m.memory, address) if m.clock < m.ram_event else slow_read(m, address)
    place = page_table.read_index(m, address)
    if place < 0:
        return read_unmapped(m, address)
    m.clock += 1
    return byte_at(m.memory, place) if m.clock < m.next_event else slow_read(m, address)


@cold
def read_unmapped(m: Board, address: int) -> int:
    take_cycle(m, address)
    if m.clock < m.next_event and address < IO_START and not memory_map.is_keyboard(m, address):
        return sideways.load(m, address)
    return slow_read(m, address)


def write(m: Board, address: int, value: int) -> None:
    loop_skipping.note_write(m, address)
    take_cycle(m, address)
    if m.clock < m.ram_event and write_index(m, address) >= 0:
        set_byte(m.memory, address, value)
    else:
        slow_write(m, address, value)


def read_index(m: Board, address: int) -> int:
    """The fast path runs only in RAM, where every cycle takes two clocks."""
    return address if address < RAM_END else NOWHERE


@hot
def write_index(m: Board, address: int) -> int:
    return address if address < RAM_END and not video.is_ahead_of_beam(m, address) else NOWHERE


def cycle_budget(m: Board) -> int:
    return (min(m.ram_event, m.limits.deadline) - m.clock) >> 1


def add_cycles(m: Board, cycles: int) -> None:
    """Of some cycles in RAM, only the first may have to wait for a 1 MHz cycle to start."""
    take_slow_cycle(m)
    m.clock += 2 * (cycles - 1)
    m.trace.stalled += cycles - 1


@hot
def take_cycle(m: Board, address: int) -> None:
    if address < RAM_END or IO_START <= address < IO_END or memory_map.is_keyboard(m, address):
        take_slow_cycle(m)
    else:
        m.clock += 1


@hot
def take_slow_cycle(m: Board) -> None:
    """An access takes one whole 1 MHz cycle, and may have to wait for that to start."""
    stretch = 1 + (m.clock & 1)
    m.clock += 1 + stretch
    m.trace.stalled += stretch


@hot
def needs_all_of_ram(m: Board) -> bool:
    """RAM gives a byte in each clock, so modes 0 to 3 leave none for the CPU."""
    return shows_line(m.ula) and clocks_per_byte(m.ula) == 1


@hot
def begin_access(m: Board, address: int) -> None:
    """Wake the ULA, and wait for the end of the line's picture if it has all of RAM until then."""
    wake(m)
    wait = m.line_start + PICTURE_CLOCKS + 2 - m.clock
    if address < RAM_END and needs_all_of_ram(m) and 0 < wait <= PICTURE_CLOCKS:
        m.clock += wait
        log_stall(m, StallCause.DMA, wait)
        loop_skipping.cancel_skip(m)
        wake(m)


@cold
def wake(m: Board) -> None:
    """Show the CPU the IRQ line as it was, since it cannot sample a change on the same clock."""
    m.cpu.inputs = IRQ if m.requests else 0
    catch_up(m)


@hot
def catch_up(m: Board) -> None:
    while beam.next_event(m.ula) <= m.clock:
        now = beam.next_event(m.ula)
        video.take_event(m, now)
        update_requests(m, now)
        m.cpu.inputs |= IRQ if m.requests and now < m.clock else 0


@hot
def update_requests(m: Board, when: int) -> None:
    if m.ula.repeated:
        log_repeats(m, m.ula.repeated & m.ula.enabled)
        m.ula.repeated = 0
    if registers.requests(m.ula) != m.requests:
        change_requests(m, registers.requests(m.ula), when)


@hot
def next_event(m: Board) -> int:
    """When the ULA must wake: to take RAM, to interrupt, or to fetch another row of characters."""
    if (m.cpu.inputs != 0) != (m.requests != 0):
        return m.clock + 1
    if clocks_per_byte(m.ula) == 1 and m.ula.line < GRAPHICS_LINES:
        return beam.next_event(m.ula)
    due = beam.next_field_event(m.ula)
    return min(due, beam.row_end(m.ula)) if video.is_fetching(m) else due


@cold
def schedule_wake(m: Board) -> None:
    update_requests(m, m.clock)
    sleep_until(m, next_event(m))
    m.fetch_start, m.fetch_end = video.row_in_ram(m) if video.is_fetching(m) else (0, 0)
    is_contended = needs_all_of_ram(m) and m.clock < m.line_start + PICTURE_CLOCKS
    m.ram_event = 0 if is_contended else m.next_event


def sync_clock(m: Board) -> None:
    """Bring the line's number up to date for an event, without waking the ULA."""
    if m.line_start + LINE_CLOCKS <= m.clock < m.next_event:
        lines = (m.clock - m.line_start) // LINE_CLOCKS
        m.line += lines
        m.line_start += lines * LINE_CLOCKS


@cold
def slow_read(m: Board, address: int) -> int:
    begin_access(m, address)
    value = memory_map.peek(m, address)
    if IO_START <= address < ULA:
        note_unemulated(m, Unemulated.ADD_ON.value)
    elif ULA <= address < IO_END and address & 15 == registers.INTERRUPTS:
        loop_skipping.note_read(m, 0 if m.ula.flags & POWER_ON else beam.next_field_event(m.ula))
        m.ula.flags &= ~POWER_ON
    log_read(m, address, value)
    schedule_wake(m)
    return value


@cold
def slow_write(m: Board, address: int, value: int) -> None:
    begin_access(m, address)
    log_at(Logging.BUS, m, Kind.WRITE, address, value, 0 if video.is_in_picture(m) else 1)
    page = m.rom_select
    memory_map.store(m, address, value)
    if m.rom_select != page:
        memory_map.map_slot(m)
    schedule_wake(m)
