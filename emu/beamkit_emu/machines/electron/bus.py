"""The Electron's bus: ROM at 2 MHz, and all else at 1 MHz, with RAM shared with the display."""

from beamkit_asm.location import NO_BANK
from beamkit_emu import idling
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips.electron_ula import beam, registers, tone
from beamkit_emu.chips.electron_ula.state import (
    GRAPHICS_LINES,
    LINE_CLOCKS,
    MOTOR,
    PICTURE_CLOCKS,
    POWER_ON,
    clocks_per_byte,
    shows_line,
)
from beamkit_emu.clock import sleep_until
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.mos6502.registers import IRQ
from beamkit_emu.events import Kind, Logging, StallCause
from beamkit_emu.machines import sideways
from beamkit_emu.machines.electron import video
from beamkit_emu.machines.electron.board import (
    IO_END,
    IO_START,
    KEY_COLUMNS,
    OS_ROM,
    RAM_END,
    ULA,
    Board,
    Unemulated,
)
from beamkit_emu.machines.page_table import NOWHERE, map_pages, place_to_read
from beamkit_emu.system import note_unemulated
from beamkit_emu.tracing.checks import report_tear
from beamkit_emu.tracing.log import change_requests, log_at, log_repeats, log_stall


def read(m: Board, address: int) -> int:
    if address < RAM_END:
        take_slow_cycle(m)
        return byte_at(m.memory, address) if m.clock < m.ram_event else slow_read(m, address)
    place = place_to_read(m, address)
    if place < 0:
        return read_unmapped(m, address)
    m.clock += 1
    return byte_at(m.memory, place) if m.clock < m.next_event else slow_read(m, address)


@cold
def read_unmapped(m: Board, address: int) -> int:
    take_cycle(m, address)
    if m.clock < m.next_event and address < IO_START and not is_keyboard(m, address):
        return sideways.load(m, address)
    return slow_read(m, address)


def write(m: Board, address: int, value: int) -> None:
    idling.note_write(m, address)
    take_cycle(m, address)
    if m.clock < m.ram_event and address < RAM_END and not video.is_ahead_of_beam(m, address):
        set_byte(m.memory, address, value)
    else:
        slow_write(m, address, value)


@hot
def is_keyboard(m: Board, address: int) -> bool:
    return RAM_END <= address < OS_ROM and registers.keyboard_is_paged(m.ula)


@hot
def map_slot(m: Board) -> None:
    if registers.keyboard_is_paged(m.ula):
        map_pages(m, RAM_END, OS_ROM, NOWHERE, NO_BANK)
    else:
        sideways.map_slot(m)


@hot
def take_cycle(m: Board, address: int) -> None:
    if address < RAM_END or IO_START <= address < IO_END or is_keyboard(m, address):
        take_slow_cycle(m)
    else:
        m.clock += 1


@hot
def take_slow_cycle(m: Board) -> None:
    """It takes one whole 1 MHz cycle, and may have to wait for the next to start."""
    stretch = 1 + (m.clock & 1)
    m.clock += 1 + stretch
    m.trace.stalled += stretch


@hot
def needs_all_of_ram(m: Board) -> bool:
    """RAM gives a byte in each clock, so modes 0 to 3 leave none for the CPU."""
    return shows_line(m.ula) and clocks_per_byte(m.ula) == 1


@hot
def reach(m: Board, address: int) -> None:
    wake(m)
    wait = m.line_start + PICTURE_CLOCKS + 2 - m.clock
    if address < RAM_END and needs_all_of_ram(m) and 0 < wait <= PICTURE_CLOCKS:
        m.clock += wait
        log_stall(m, StallCause.DMA, wait)
        idling.disturb(m)
        wake(m)


@cold
def wake(m: Board) -> None:
    """A change on the IRQ line comes too late for the CPU to sample it on the same clock."""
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
def quiet_until(m: Board) -> int:
    """For how long the CPU could not tell that the ULA was asleep."""
    if (m.cpu.inputs != 0) != (m.requests != 0):
        return m.clock + 1
    if clocks_per_byte(m.ula) == 1 and m.ula.line < GRAPHICS_LINES:
        return beam.next_event(m.ula)
    due = beam.next_field_event(m.ula)
    return min(due, beam.row_end(m.ula)) if video.is_fetching(m) else due


@cold
def schedule_wake(m: Board) -> None:
    update_requests(m, m.clock)
    sleep_until(m, quiet_until(m))
    m.fetch_start, m.fetch_end = video.row_in_ram(m) if video.is_fetching(m) else (0, 0)
    is_contended = needs_all_of_ram(m) and m.clock < m.line_start + PICTURE_CLOCKS
    m.ram_event = 0 if is_contended else m.next_event


def settle(m: Board) -> None:
    """Each event in the log says which line it was on, though the ULA may be asleep."""
    if m.line_start + LINE_CLOCKS <= m.clock < m.next_event:
        lines = (m.clock - m.line_start) // LINE_CLOCKS
        m.line += lines
        m.line_start += lines * LINE_CLOCKS


@cold
def slow_read(m: Board, address: int) -> int:
    reach(m, address)
    value = peek(m, address)
    if IO_START <= address < ULA:
        note_unemulated(m, Unemulated.ADD_ON.value)
    elif ULA <= address < IO_END and address & 15 == registers.INTERRUPTS:
        idling.note_read(m, 0 if m.ula.flags & POWER_ON else beam.next_field_event(m.ula))
        m.ula.flags &= ~POWER_ON
    if m.trace.logging >= Logging.BUS:
        log_at(Logging.BUS, m, Kind.READ, address, value, 0)
    schedule_wake(m)
    return value


@cold
def slow_write(m: Board, address: int, value: int) -> None:
    reach(m, address)
    log_at(Logging.BUS, m, Kind.WRITE, address, value, 0 if video.is_in_picture(m) else 1)
    page = m.rom_select
    store(m, address, value)
    if m.rom_select != page:
        map_slot(m)
    schedule_wake(m)


@hot
def peek(m: Board, address: int) -> int:
    """Where nothing answers, the bus still holds the address's high byte."""
    if is_keyboard(m, address):
        rows = 0
        for column in range(KEY_COLUMNS):
            rows |= 0 if address >> column & 1 else byte_at(m.keys, column)
        return rows
    if not IO_START <= address < IO_END:
        return sideways.load(m, address)
    is_status = address >= ULA and address & 15 == registers.INTERRUPTS
    return registers.status(m.ula) if is_status else address >> 8


@cold
def store(m: Board, address: int, value: int) -> None:
    video.draw_up_to(m, m.clock)
    if address < RAM_END:
        set_byte(m.memory, address, value)
    elif ULA <= address < IO_END:
        write_ula(m, address, value)
    elif IO_START <= address < ULA:
        note_unemulated(m, Unemulated.ADD_ON.value)
    else:
        sideways.store(m, address, value)


@hot
def write_ula(m: Board, address: int, value: int) -> None:
    register = address & 15
    can_tear = registers.changes_pixels(m.ula, register, value) and video.can_tear(m)
    before = video.rest_of_line(m) if can_tear else 0
    if register == registers.COUNTER or register == registers.CONTROL:
        tone.catch_up(m.ula, m.sound_log, m.clock)
    registers.write(m.ula, register, value)
    m.rom_select = m.ula.page
    if can_tear and video.rest_of_line(m) != before:
        report_tear(m, address)
    if register == registers.CASSETTE or (register == registers.CONTROL and value & MOTOR):
        note_unemulated(m, Unemulated.CASSETTE.value)
